"""Costscape."""
