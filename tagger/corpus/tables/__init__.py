"""Tables and JSON records, with a text in each row."""
