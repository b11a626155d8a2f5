"""Changes to a table that has been read, and the way back to its file."""
