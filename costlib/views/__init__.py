"""Results to scenes: Plotly figures for what stands still, and layers for what moves."""
