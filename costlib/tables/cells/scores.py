"""Tells scores, such as `7 / 10`, from dates and blood pressures."""

import re
from typing import Literal

import numpy as np

from costlib.tables.arrays import Floats, Mask, Strings, matches

Verdict = Literal["scores", "scores or dates", "other"]

_DATE_NAME = re.compile(r"(?<![^\W_])(date|data|dt|day|dia|month|m[eê]s|week|semana)(?![^\W_])")
_USUAL_TOTALS = (5, 10, 20, 100)


def judge_fractions(name: str, cells: Strings, marks: Floats, totals: Floats) -> Verdict:
    """Each of `cells` is one of `marks` over one of `totals`."""
    # A few marks may pass their total, as extra credit does.
    if (marks > totals).mean() > 0.1 or _between(totals, 1900, 2100).any():
        return "other"
    day_first = _between(marks, 1, 31) & _between(totals, 1, 12)
    month_first = _between(marks, 1, 12) & _between(totals, 1, 99)
    if not (matches(cells, r"\d\d?/\d\d?").all() and (day_first.all() or month_first.all())):
        return "scores"
    padded = matches(cells, r"0.*|.*/0.*").any()
    if padded or (marks > totals).any() or _DATE_NAME.search(name.lower()):
        return "other"
    if (totals != totals[0]).any():
        return "scores" if np.isin(totals, _USUAL_TOTALS).all() else "other"
    return "scores or dates" if (np.diff(marks) >= 0).all() else "scores"


def _between(values: Floats, low: int, high: int) -> Mask:
    return (values >= low) & (values <= high)
