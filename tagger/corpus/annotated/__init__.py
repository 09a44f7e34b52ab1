"""Formats whose text is already split into words, and perhaps tagged."""
