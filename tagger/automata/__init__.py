"""A model's automata in OpenFst's terms."""
