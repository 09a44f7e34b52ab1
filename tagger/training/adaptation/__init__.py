"""Adapt a trained model to a few corrected sentences, without the corpora that it came from."""
