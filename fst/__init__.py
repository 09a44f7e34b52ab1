"""Automata over integer labels. Knows no words and no corpus formats."""
