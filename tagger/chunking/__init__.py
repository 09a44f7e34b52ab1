"""Chunking: a finite-state grammar over the tagger's output, and the formats of chunked text."""
