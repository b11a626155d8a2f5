"""Names, formulas and equations, in words."""
