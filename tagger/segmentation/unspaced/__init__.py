"""Tokens in text that is written without spaces."""
