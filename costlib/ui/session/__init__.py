"""Holds a visitor's state, applies their edits, and configures the server process."""
