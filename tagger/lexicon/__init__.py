"""From words to a weighted lattice of their possible tags."""
