"""What a model learns from: corpora, silver text, dictionaries and plain text."""
