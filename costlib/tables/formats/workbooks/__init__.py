"""Spreadsheets, which one engine reads, and what must be known of each before it runs."""
