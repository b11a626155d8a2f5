"""Handles uploads, and draws the parts of the Data page."""
