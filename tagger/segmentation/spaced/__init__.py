"""Tokens and sentences in text that is written with spaces."""
