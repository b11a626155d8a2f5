"""Links, workspace files and exports."""
