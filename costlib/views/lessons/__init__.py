"""The lessons' scenes, worked formulas and questions."""
