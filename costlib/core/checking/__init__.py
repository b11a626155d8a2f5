"""Marks a student's own numbers, and says why a wrong one differs."""
