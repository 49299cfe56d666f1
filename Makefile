PYTHON ?= python3
BIN := .venv/bin
CLONES ?= ../indexwhen-clones
LOWEST_TESTS := tests/pipelines/delivery tests/server tests/setup tests/lastmod/test_stamp.py

.PHONY: demo test lowest lint bench drill accuracy

demo: .venv/ready
	$(BIN)/indexwhen demo

test: .venv/ready
	$(BIN)/pytest -q -n auto --dist worksteal

# The main job, delivery and the server, on the lowest versions that pyproject.toml allows.
lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) .ci/lowest.py > build/lowest/requirements.txt
	build/lowest/bin/pip install --quiet --requirement build/lowest/requirements.txt --editable . \
		hypothesis pytest pytest-xdist pyyaml trustme
	build/lowest/bin/pytest -q -n auto $(LOWEST_TESTS)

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
