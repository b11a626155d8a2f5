"""The seeds of the tests that draw their cases at random."""

import os

ALL_SEEDS = os.environ.get("ALL_SEEDS") == "1"


def seeds(n, few=3):
    """Returns the first `few` seeds, or all `n` where `ALL_SEEDS=1`, as in `make test-seeds`.

    Where the seed also picks a kind of case, as in `seed % 4`, `few` must reach every kind. Name
    the test's parameter `seed`, because `make test-seeds` finds the test by that name.
    """
    return range(n if ALL_SEEDS else min(n, few))
