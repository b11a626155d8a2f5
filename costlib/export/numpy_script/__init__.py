"""A run as a Python script that needs only NumPy."""
