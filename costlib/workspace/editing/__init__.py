"""A user's edits, each of which turns one workspace into another."""
