"""The small language in which a user writes mathematics. Text is parsed, and never executed."""
