"""Metrics, comparing, tuning, data checks, word tests and clustering."""
