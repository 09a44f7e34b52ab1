"""Search tagged text with patterns in CQL, for a concordance or a frequency list."""
