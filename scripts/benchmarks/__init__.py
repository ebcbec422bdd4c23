"""Benchmark suites. Each module has `run()`; start them with scripts/benchmark."""
