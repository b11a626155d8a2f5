"""What a workspace comes to: its examples, runs, landscapes and findings."""
