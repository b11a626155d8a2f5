"""The objective over a plane of parameters."""
