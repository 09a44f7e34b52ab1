"""Tagging whole files: as a stream, on several cores, into a folder, or on a cluster."""
