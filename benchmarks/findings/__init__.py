"""The parts of `benchmarks.rule_length`: what is measured, its tables and its figures."""
