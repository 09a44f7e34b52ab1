"""The bundled grammar: the EASy constituents of French."""
