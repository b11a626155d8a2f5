"""What ties a visit to a browser tab: its edits, its copy there, and the server it lives on."""
