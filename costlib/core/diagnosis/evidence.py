"""What the ground is like where a run ends, for a cost that need not be one bowl.

It is measured within small boxes around the last point, so no search can leap to another valley.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.limits import MAX_WORK
from costlib.core.minimum.nonlinear import Chart, bottom

#: The boxes' half widths, in a `Chart`'s units.
_NEAR, _FAR = 0.003, 0.03
# As shares of the height still to lose: a run at rest, a box that is level, and mere rounding.
_AT_REST, _LEVEL, _DUST = 0.03, 3e-3, 1e-13
_MOST_COORDINATES, _PASSES = 40, 1_000


@dataclass(frozen=True, eq=False)
class Evidence:
    ground: Literal["slope", "minimum", "saddle", "peak", "plateau"] = "slope"
    #: From a saddle or a peak, a move that leads downhill.
    way_down: Array | None = None


def survey(run: Run) -> Evidence:
    """Anything that no test proves is a slope."""
    problem, verdict, height = run.objective.problem, run.verdict, float(run.costs[-1])
    if problem.is_convex or problem.family.has_many_minima or run.status != "out_of_steps":
        return Evidence()
    scale = verdict.span if verdict.is_astray else verdict.gap
    if verdict.best.is_unbounded:
        scale = max(abs(run.objective.constant_cost - height), abs(run.costs[0] - height)) or 1.0
    is_at_rest = np.ptp(run.costs[-(len(run.costs) // 20 + 1) :]) <= _AT_REST * scale
    if not is_at_rest or problem.size > _MOST_COORDINATES or _PASSES * problem.work > MAX_WORK:
        return Evidence()
    with np.errstate(all="ignore"):
        chart = Chart.around(problem, run.params[-1])
        return _Site(run, chart, height, scale).evidence() if len(chart.axes) else Evidence()


@dataclass(frozen=True, eq=False)
class _Site:
    run: Run
    chart: Chart
    height: float
    scale: float

    def evidence(self) -> Evidence:
        dust = _DUST * max(abs(self.height), self.scale)
        for radius in (_NEAR, _FAR):
            lowest, drop = self._lowest_within(radius)
            rim = self.chart.value(lowest + radius / 2 * self._ways()) - (self.height - drop)
            if np.abs(lowest).max() < 0.9 * radius and (rim > dust).all():
                return Evidence("minimum" if self._is_in_another_valley(drop) else "slope")
        level = self._level_point()
        if level is not None and self.chart.value(level) - (self.height - drop) > dust:
            rises = self.chart.value(level + _FAR * self._ways()) - self.chart.value(level)
            return Evidence("peak" if (rises < 0).all() else "saddle", lowest @ self.chart.axes)
        return Evidence("plateau" if self._is_a_plateau(drop) else "slope")

    def _ways(self) -> Array:
        """Both ways along each axis, and some by chance."""
        axes = np.eye(len(self.chart.axes))
        chance = np.random.default_rng(0).normal(size=(16, len(axes)))
        return np.vstack([axes, -axes, chance / np.abs(chance).max(axis=1, keepdims=True)])

    def _lowest_within(self, radius: float) -> tuple[Array, float]:
        """The lowest point in the box, and how far below the run's end it lies. A valley may curve
        away between any straight probes, so searches also start from beside the centre."""
        ways = self._ways()
        rises = np.nan_to_num(self.chart.value(radius * ways) - self.height, nan=np.inf)
        unit = np.abs(rises[np.isfinite(rises)]).max(initial=0) or 1.0

        def rise(place: Array) -> tuple[float, Array]:
            value, gradient = self.chart.value_and_gradient(radius * place)
            if not np.isfinite(value + gradient.sum()):
                return 1e6, 0 * place
            return float(value - self.height) / unit, gradient * radius / unit

        options = {"maxfun": 80, "ftol": 1e-15, "gtol": 1e-12}
        box, starts = [(-1, 1)] * ways.shape[1], [0 * ways[0], *ways[np.argsort(rises)[:3]] / 2]
        found = min(
            (
                scipy.optimize.minimize(rise, start, jac=True, bounds=box, options=options)  # type: ignore[call-overload]
                for start in starts
            ),
            key=lambda each: each.fun,
        )
        return radius * found.x, -found.fun * unit

    def _is_in_another_valley(self, drop: float) -> bool:
        """Whether the run is at the bottom of its valley, and a lower point lies elsewhere."""
        problem, verdict, floor = self.chart.problem, self.run.verdict, self.height - drop
        if drop > _AT_REST * self.scale or floor <= verdict.best.cost + verdict.tolerance:
            return False
        # Among the corners of many rows the search in the box may have stalled.
        is_sure = problem.has_hessian or not problem.family.uses_data
        return is_sure or floor - bottom(problem, self.chart.origin).value < _AT_REST * self.scale

    def _level_point(self) -> Array | None:
        """The point with no slope to which Newton's method leads, if it stays within the box."""
        nudges = 1e-5 * np.eye(len(self.chart.axes))
        place, step = np.zeros(len(nudges)), np.zeros(len(nudges))
        for _ in range(20):
            slope = self.chart.value_and_gradient(place)[1]
            ahead, behind = (self.chart.value_and_gradient(place + s * nudges)[1] for s in (1, -1))
            if not np.isfinite(bends := (ahead - behind) / 2e-5).all():
                return None
            step = np.linalg.lstsq(bends, slope, rcond=1e-15)[0]
            if np.abs(place := place - step).max() > _FAR:
                return None
        slopes = self.chart.value_and_gradient(np.vstack([place, place + _FAR * self._ways()]))[1]
        return place if np.abs(slopes[0]).max() <= 1e-4 * np.nanmax(np.abs(slopes)) else None

    def _is_a_plateau(self, drop: float) -> bool:
        """Level ground is no plateau if its slope, kept up, would lead down to the best point."""
        best, end = self.run.verdict.best, self.chart.origin
        promised = self.chart.problem.value_and_gradient(end)[1] @ (end - best.params)
        is_level = drop <= _LEVEL * self.scale and promised < 0.2 * self.scale
        return bool(is_level and not best.is_unbounded)
