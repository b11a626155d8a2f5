"""The examples to fit."""
