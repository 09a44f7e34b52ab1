"""Evaluation in use of several rule lengths, trained and scored on the same sentences."""
