"""Learning the weights of the lexicon and of the rules."""
