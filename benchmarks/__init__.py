"""Measurements of tagchain, each run as `python -m benchmarks.NAME`."""
