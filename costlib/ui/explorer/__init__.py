"""The explorer page's parts."""
