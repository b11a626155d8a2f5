"""The true minimum, found without descent."""
