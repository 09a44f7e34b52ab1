"""TreeTagger's tags, and a stand-in for its programs."""
