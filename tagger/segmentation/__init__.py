"""From text to tokens and sentences, and from tokens to a graph of words."""
