"""Uploads, and the Data page's parts."""
