"""Lemmas from forms and tags."""
