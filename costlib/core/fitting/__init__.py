"""A cost, a family of models and a penalty, joined to rows of data."""
