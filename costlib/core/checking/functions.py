"""Checks a student's own Python functions, in their own script. The app never calls this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from costlib.core.arrays import Array
from costlib.core.checking.paper import Pass
from costlib.core.checking.reporting import Findings, named, verdict_only
from costlib.core.checking.search import Reason, Search
from costlib.core.checking.ways import RIGHT, Steps, Way
from costlib.core.descent.descend import descend
from costlib.core.errors import InputError
from costlib.core.objective import Objective
from costlib.text import Message
from costlib.text.translator import Tuple

_POINTS, _TOLERANCE = 5, 2e-5
# The slips that show in a cost or a gradient alone, with no descent.
_OF_FUNCTIONS = {
    *("sum", "half", "log_base", "scaling", "swapped", "sign", "no_feature", "no_sigmoid"),
    *("penalised_intercept", "broadcast", "integer", "subgradient", "no_penalty"),
}


class _Failure(Exception):
    def __init__(self, kind: str, **values: object) -> None:
        self.findings = verdict_only(kind, Message(f"marked.code.{kind}", values))


@dataclass(frozen=True)
class _Theirs:
    name: str
    function: Callable[[Array], Any]
    size: int
    rows: int

    def __call__(self, params: Array) -> Array:
        where = {"name": self.name, "at": Tuple(params[:6].tolist())}
        try:
            with np.errstate(all="ignore"):
                returned = self.function(params.copy())
            result = _flat(returned)
        except Exception as error:
            raise _Failure("exception", error=f"{type(error).__name__}: {error}", **where) from None
        if returned is None or result.size != self.size:
            shape = "None" if returned is None else str(result.shape)
            is_spread = result.ndim > 1 and result.shape[-1] == self.rows > 1
            hint = Message("marked.code.shape_hint" if is_spread else "marked.code.no_hint")
            raise _Failure("shape", shape=shape, size=self.size, hint=hint, name=self.name)
        if not np.isfinite(result).all():
            raise _Failure("not_finite", **where)
        return result.ravel()


def check_code(
    objective: Objective,
    cost: Callable[[Array], Any] | None = None,
    gradient: Callable[[Array], Any] | None = None,
) -> Findings:
    """Tries your functions, each of the parameter vector, at several points.

    The findings are `right` alone, `unknown` alone, or every slip that fits. A function that fails
    gives `exception`, `shape` or `not_finite`.
    """
    search = Search(descend(objective, learning_rate=1.0, steps=0))
    given = {"cost": (cost, 1), "gradient": (gradient, objective.problem.size)}
    theirs = {
        n: _Theirs(n, f, size, len(objective.data))
        for n, (f, size) in given.items()
        if f is not None
    }
    if not theirs or not all(callable(each.function) for each in theirs.values()):
        raise InputError("marked.error.no_functions")
    points = _points(objective)
    try:
        results = {name: np.array([*map(own, points)]) for name, own in theirs.items()}
        agreement = _agreement(theirs, points) if len(theirs) == 2 else None
    except _Failure as failure:
        return failure.findings
    trial = _Trial(search, points, results)
    # A gradient may hold L1's slope, or leave it to a proximal step.
    wrong = [n for n in theirs if not any(trial.fits(way, n) for way in (RIGHT, _WITH_L1))]
    if not wrong:
        return verdict_only("right", Message("marked.code.right", {"count": len(points)}))
    reasons = trial.reasons(list(theirs)) or [r for name in wrong for r in trial.reasons([name])]
    if reasons:
        return named(reasons, agreement)
    return verdict_only("unknown", *map(trial.first_difference, wrong), agreement)


_WITH_L1 = Way(Steps(subgradient=True))


@dataclass(frozen=True, eq=False)
class _Trial:
    search: Search
    points: Array
    results: dict[str, Array]

    def ours(self, way: Way, name: str, point: Array) -> Array:
        order = self.search.paper.intercept_first
        params = point[np.argsort(order)] if way.reading.swapped else point
        here = Pass(self.search.paper, way.steps, params)
        with np.errstate(all="ignore"):
            if name == "cost":
                return np.array([way.reading.cost(here.bare_cost, here.penalty)])
            gradient = np.trunc(here.gradient) if way.steps.integer else here.gradient
        return gradient[order] if way.reading.swapped else gradient

    def differing(self, way: Way, name: str, place: int) -> Array:
        ours, theirs = self.ours(way, name, self.points[place]), self.results[name][place]
        allowed = _TOLERANCE * (np.abs(ours) + 1e-3 * np.abs(self.results[name]).max(axis=0))
        is_free = self.search.paper.problem.is_free if name == "gradient" else True
        return np.asarray(~(np.abs(ours - theirs) <= allowed + 1e-12) & is_free)

    def fits(self, way: Way, name: str) -> bool:
        return not any(self.differing(way, name, at).any() for at in range(len(self.points)))

    def reasons(self, names: list[str]) -> list[Reason]:
        is_small = self.search.paper.problem.rows.work < 1e6
        for tier in self.search.singles, self.search.pairs if is_small else []:
            tried = (reason for reason in tier if reason.kinds <= _OF_FUNCTIONS)
            if found := [r for r in tried if all(self.fits(r.way, name) for name in names)]:
                return found
        return []

    def first_difference(self, name: str) -> Message:
        wrong = np.array([self.differing(RIGHT, name, at) for at in range(len(self.points))])
        at, part = np.argwhere(wrong)[0].tolist()
        values = {
            "at": Tuple(self.points[at, :6].tolist()),
            "theirs": self.results[name][at, part],
            "ours": self.ours(RIGHT, name, self.points[at])[part],
            "part": part,
            "parts": np.flatnonzero(wrong.any(axis=0)).tolist(),
        }
        return Message(f"marked.code.{name}_differs", values)


def _flat(returned: Any) -> Array:
    """A gradient may come in parts, as in (dj_dw, dj_db)."""
    if isinstance(returned, tuple | list):
        return np.concatenate([np.ravel(part) for part in returned]).astype(float)
    return np.asarray(returned, float)


def _points(objective: Objective) -> Array:
    """Points at which the scores are modest, so that no sigmoid or logarithm overflows."""
    problem = objective.problem
    nudges = np.random.default_rng(0).uniform(0.2, 1, (4 * _POINTS, problem.size))
    nudges *= np.random.default_rng(1).choice([-1, 1], nudges.shape)
    if not problem.family.is_linear:
        points = problem.start() * (1 + nudges / 3) + nudges / 10
    elif problem.cost.in_target_units and not problem.is_classifier:
        # Beside prices, small parameters would change nothing, and no error would change its sign.
        sizes = np.abs(problem.rows.design[: problem.size]).max(axis=1)
        spread = float(problem.rows.targets.std() or np.abs(problem.rows.targets).max() or 1)
        reaches = np.resize([1, 0.2, -1, 3], (len(nudges), 1)) * spread
        points = objective.minimum().params + reaches * nudges / np.where(sizes, sizes, 1)
        points[_POINTS - 1] = nudges[_POINTS - 1]
    else:
        sizes = np.abs(np.hstack([problem.rows.design, objective.data.design])).max(axis=1)
        sizes = np.tile(sizes[: problem.linear.width].clip(1), problem.family.outputs)
        points = 2 * nudges / sizes / problem.size**0.5
    points = problem.pinned(np.array([[float(f"{x:.3g}") for x in point] for point in points]))
    with np.errstate(all="ignore"):
        return np.vstack([points[np.isfinite(problem.value(points))], problem.start()])[:_POINTS]


def _agreement(theirs: dict[str, _Theirs], points: Array) -> Message:
    """Whether their gradient is the slope of their own cost, by central differences."""
    cost, gradient, point = theirs["cost"], theirs["gradient"], points[0]
    nudges = np.diag(1e-4 * np.where(point, np.abs(point), 1.0))[:20]
    slopes = np.array([(cost(point + h) - cost(point - h))[0] / (2 * h.sum()) for h in nudges])
    agrees = np.allclose(slopes, gradient(point)[:20], 1e-3, 1e-5 * np.abs(slopes).max())
    return Message("marked.code.agrees" if agrees else "marked.code.disagrees")
