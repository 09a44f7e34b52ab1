"""Scoring chunks by the PEAS protocol: project, realign, then count by constituent and genre."""
