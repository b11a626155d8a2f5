"""A start for a curve, taken from the data: far enough from the best fit to leave something to
watch, and near enough to arrive."""

import re
from dataclasses import replace

import numpy as np

from costlib.core.arrays import Array
from costlib.core.errors import InputError
from costlib.core.fitting.problem import Problem
from costlib.core.limits import LARGEST_VALUE
from costlib.core.minimum.curve_search import CurveSearch

# Each parameter is moved so far that it alone would move the curve by a share of the data's spread.
_SHARES, _SIGN_PATTERNS = (0.7, 0.35, 0.15), 8
# Newton's method squares this condition number, and must keep a few digits.
_WORST_CONDITION = 3e6


def start_from_data(problem: Problem) -> Array:
    """Raises `InputError` where the formula cannot be fitted as it is written."""
    search = CurveSearch.of(problem)
    with np.errstate(all="ignore"):
        best = search.fits()[0]
        _check_that_it_can_work(search, best)
        starts = _around(search, best)
        least, firsts = search.costs(best), search.costs(starts)
        ends = starts
        for _ in range(60):
            ends = ends + 0.15 * search.step(ends, 1e-14)
        spread = _spread(search) ** 2
        arrives = search.costs(ends) - least <= 1e-4 * spread + 1e-3 * least
    is_worth_watching = (firsts - least > 0.05 * spread) & (firsts - least < 5 * spread)
    ranks = 4 * np.isfinite(firsts) + 2 * arrives + is_worth_watching
    return np.asarray(np.clip(starts[ranks.argmax()], -LARGEST_VALUE, LARGEST_VALUE))


def _spread(search: CurveSearch) -> float:
    return float(search.y.std() or np.abs(search.y).max() or 1.0)


def _around(search: CurveSearch, best: Array) -> Array:
    """Starts in round numbers, the farthest first. No parameter changes its sign, if it has one."""
    reach = _spread(search) / search.linearised(best)[2]
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_SIGN_PATTERNS, len(best)))
    signs[0] = -np.sign(best)
    # A parameter that is about 0 may go either way.
    is_about_zero = (np.abs(best) < 0.1 * reach) & (reach < 1e3 * (1 + np.abs(best).max()))
    moves = np.where(is_about_zero, reach / 2, np.minimum(reach, 0.7 * np.abs(best)))
    return np.array(
        [
            list(map(_rounded, best + share * own * moves, share * moves / 3))
            for share in _SHARES
            for own in signs
        ]
    )


def _rounded(value: float, error: float) -> float:
    is_usable = np.isfinite(value) and 0 < error < np.inf
    return round(float(value), -int(np.floor(np.log10(error)))) if is_usable else 1.0


def _check_that_it_can_work(search: CurveSearch, best: Array) -> None:
    """Far from x = 0, a formula such as a·exp(b·x) needs numbers that no computer holds."""
    first = float(search.x.min())
    if abs(first) > np.ptp(search.x) and not _is_workable(search, best):
        formula = search.curve.formula
        # A power of x stays the same curve if x is divided, and an exponential if x is moved.
        is_a_power = re.search(r"(?<![^\W\d])x\s*(\^|\*\*)\s*[^\d\s]", formula)
        moved = replace(search, x=search.x / first if is_a_power else search.x - first)
        if _is_workable(moved, moved.fits()[0]):
            divided = _in_place_of_x(formula, f"(x/{first:.6g})")
            rewritten = divided if is_a_power else counted_from(formula, first)
            raise InputError("error.count_x_from", formula=rewritten)
    if not np.isfinite(search.costs(best)):
        raise InputError("error.curve_undefined", low=search.x.min(), high=search.x.max())


def _is_workable(search: CurveSearch, best: Array) -> bool:
    _, slopes, lengths = search.linearised(best)
    is_in_range = lengths.max() < 1e60 and lengths.min() > 1e-60 and np.isfinite(search.costs(best))
    return bool(is_in_range and np.linalg.cond(slopes) < _WORST_CONDITION)


def counted_from(formula: str, first: float) -> str:
    """The formula with (x − first) in the place of x."""
    moved = f"(x {'-' if first > 0 else '+'} {abs(float(f'{first:.6g}')):.12g})"
    return _in_place_of_x(formula, moved)


def _in_place_of_x(formula: str, other: str) -> str:
    return re.sub(r"(?<![^\W\d])x(?!\w)", other, formula)
