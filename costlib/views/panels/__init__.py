"""The stage's panels."""
