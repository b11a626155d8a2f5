"""A run, taken away: as a page, a script or a table."""
