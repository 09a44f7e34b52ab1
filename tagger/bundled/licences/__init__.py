"""The licence of each source of the bundled models."""
