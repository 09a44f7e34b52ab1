"""Universal Dependencies treebanks, fetched into a cache."""
