PYTHON ?= python3
BIN := .venv/bin
CLONES ?= ../indexwhen-clones

.PHONY: demo test lint bench drill accuracy

demo: .venv/ready
	$(BIN)/indexwhen demo

test: .venv/ready
	$(BIN)/pytest -q -n auto --dist worksteal

bench: .venv/ready
	$(BIN)/python -m tests.bench

accuracy: .venv/ready
	$(BIN)/python -m tests.accuracy "$(CLONES)"

drill: .venv/ready
	$(BIN)/python -m tests.drill

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
