"""Benchmarks of whole processes. Each runs as `python -m tests.bench[.NAME]` on Linux, and prints a Markdown table."""
