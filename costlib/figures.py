"""A run as plain Plotly figures."""
