"""The components of a model, put together."""
