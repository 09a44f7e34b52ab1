"""Tokens that may stand for several words, such as French `du` or English `don't`."""
