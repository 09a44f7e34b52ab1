"""The models that come with tagchain. CREDITS.md names their sources."""
