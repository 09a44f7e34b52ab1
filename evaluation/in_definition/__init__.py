"""Evaluation in definition: what a corpus's rules generate, before any text is tagged."""
