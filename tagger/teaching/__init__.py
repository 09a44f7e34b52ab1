"""A transformer that labels plain text for the tagger to learn from. It needs torch."""
