"""The controls for sharing links, saving workspace files and exporting results."""
