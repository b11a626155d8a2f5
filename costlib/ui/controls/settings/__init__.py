"""The fields and menus that change a run's settings."""
