"""Figures that stand alone, for notebooks."""
