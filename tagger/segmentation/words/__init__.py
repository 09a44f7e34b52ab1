"""The words within tokens: contractions and clitics."""
