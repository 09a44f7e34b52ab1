"""Morphological dictionaries: read from tables, and compiled into a minimal acyclic transducer."""
