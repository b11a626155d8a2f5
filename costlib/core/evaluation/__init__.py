"""How good a model is, on the rows that it was fitted to or on others."""
