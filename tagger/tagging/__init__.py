"""The one pipeline from a batch of tokens to its tags: restrict, score, search, fill columns."""
