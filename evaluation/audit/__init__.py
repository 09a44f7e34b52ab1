"""Find the labels of a corpus that are most likely to be wrong."""
