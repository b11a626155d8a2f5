"""The optimisers, the loop that runs them, and the verdict on a run."""
