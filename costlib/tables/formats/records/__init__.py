"""Formats that state their own column names, and say which values are numbers."""
