"""Evaluation in definition and in use, chunk scoring, statistics and reports."""
