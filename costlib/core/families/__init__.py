"""Families of models: parameters to scores, and slopes to a gradient. They know no loss."""
