"""The question that a table's owner most likely means to ask of it."""
