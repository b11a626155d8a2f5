"""The small parts of the core that the lessons brought."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from costlib.core.costs.distributions import divergence, entropy, normalised, with_share
from costlib.core.costs.losses import best_prediction
from costlib.core.landscape.landscape import in_fixed_window
from costlib.text import ENGLISH
from costlib.views.lessons.data import SCATTER, objective_of

WEIGHTS = st.lists(st.integers(0, 100), min_size=2, max_size=6)
X, Y = np.array([SCATTER.x, SCATTER.y], dtype=float)


@settings(deadline=None)
@given(WEIGHTS, st.data())
def test_entropy_and_divergence_match_scipy(weights, data):
    y, p = normalised(weights), normalised(data.draw(st.permutations(weights)))
    assert entropy(y) == pytest.approx(stats.entropy(y))
    assert divergence(y, p) == pytest.approx(stats.entropy(y, p), abs=1e-12)


@settings(deadline=None)
@given(WEIGHTS, st.integers(0, 5), st.floats(0, 1))
def test_an_edited_distribution_is_still_one(weights, place, share):
    index = place % len(weights)
    p = with_share(normalised(weights), index, share)
    assert (len(p), sum(p)) == (len(weights), pytest.approx(1, abs=1e-12))
    assert min(p) >= 0
    assert p[index] == share


def test_typing_from_left_to_right_keeps_what_was_typed():
    assert with_share(with_share((0.75, 0.2, 0.05), 0, 0.2), 1, 0.3) == (0.2, 0.3, 0.5)


def test_the_other_shares_stay_short_and_are_never_rounded_to_zero():
    assert with_share((0.75, 0.2, 0.05), 0, 0.00004) == (0.00004, 0.79996, 0.2)
    assert with_share((0.75, 0.2, 0.05), 0, 0.99999) == (0.99999, 0.000008, 0.000002)


def test_the_best_constants_are_the_mean_and_the_median():
    assert [best_prediction(cost, [9, 1, 40, 2, 3]) for cost in ("mse", "mae")] == [11, 3]


def test_a_in_fixed_window_holds_the_cost_at_each_node():
    land = in_fixed_window(objective_of(SCATTER, "mae", ENGLISH), (-1, 2), (0, 5), 7)
    expected = [
        [np.abs(w * X + b - Y).mean() for w in np.linspace(-1, 2, 7)] for b in np.linspace(0, 5, 7)
    ]
    assert land.costs == pytest.approx(np.array(expected))
