"""Cells to a header and a body."""
