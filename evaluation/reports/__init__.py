"""Results laid out for people: tables, charts and self-contained pages."""
