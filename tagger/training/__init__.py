"""From tagged corpora to a model."""
