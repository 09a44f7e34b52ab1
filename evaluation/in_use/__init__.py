"""Evaluation in use: how well a tagger's output agrees with a gold corpus."""
