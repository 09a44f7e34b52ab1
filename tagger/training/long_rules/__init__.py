"""Long rules, learned from plain text with the labels that a dictionary gives for free."""
