"""tagchain in the shapes that scikit-learn, spaCy and NLTK expect. Each module imports its own."""
