"""The model file: its container, its checked sections, and the migrations between its formats."""
