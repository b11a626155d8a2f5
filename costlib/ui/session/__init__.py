"""A visit, its edits, and the server that it lives on."""
