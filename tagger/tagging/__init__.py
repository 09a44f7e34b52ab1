"""From a model and words to tags."""
