"""Searches for a curve's best fit with no start to go by, whatever its names and its units.

Parameters that the curve is linear in are solved for. The others are drawn from sizes that the data
suggests: a place along x, a width, a rate, a frequency. The best draws are polished, and varied.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from costlib.core.arrays import Array, lazy
from costlib.core.expressions.tree import names_in, parts
from costlib.core.families.formulas import Formula
from costlib.core.fitting import compressed_rows
from costlib.core.fitting.problem import Problem
from costlib.core.progress import report

_ROWS, _DRAWS, _ROUNDS = 100, 900, 4
_POLISHED, _POLISHING_STEPS, _PARENTS = 24, 16, 8
_HUGE = 1e100


@dataclass(frozen=True, eq=False)
class CurveSearch:
    """Least squares on a sample of the rows. Every method takes many sets of parameters at once."""

    curve: Formula
    x: Array
    #: The scores that would fit each row best.
    y: Array
    #: The square roots of the rows' weights.
    roots: Array

    @classmethod
    def of(cls, problem: Problem) -> "CurveSearch":
        assert isinstance(problem.family, Formula)
        rows = compressed_rows.sampled(problem.rows, _ROWS, problem.is_classifier)
        y = rows.targets[0].astype(float)
        if not problem.cost.in_target_units:
            y = 4 * y - 2 if problem.is_classifier else np.log(np.maximum(y, 0) + 0.5)
        return cls(problem.family, rows.design[0], y, np.sqrt(rows.weights))

    def fits(self, near: Array | None = None) -> Array:
        """Good fits, the best first. Part of the search is spent `near` a start, if given."""
        generator = np.random.default_rng(0)
        best = np.empty((0, self.curve.size)) if near is None else near[None]
        for done in range(_ROUNDS):
            report("minimum", done / _ROUNDS)
            drawn = self._with_linear_ones_solved(self._varied(best[:_PARENTS], generator))
            promising = drawn[np.argsort(self.costs(drawn))[:_POLISHED]]
            tried = self.polished(np.vstack([best[:_PARENTS], promising]), _POLISHING_STEPS)
            # Copies of one fit would crowd out the others.
            order = np.unique(np.log(self.costs(tried) + self._dust).round(3), return_index=True)[1]
            best = tried[order]
            if self._is_linear.all():
                break
        return self._simplest_first(self.polished(np.vstack([best[:_PARENTS], tried]), 25))

    def costs(self, params: Array) -> Array:
        errors = (self.curve.scores(params, self.x[None])[..., 0, :] - self.y) * self.roots
        return np.asarray(np.nan_to_num((errors**2).sum(axis=-1), nan=np.inf, posinf=np.inf))

    def linearised(self, params: Array) -> tuple[Array, Array, Array]:
        """The errors, each parameter's slopes scaled to length 1, and those slopes' lengths."""
        scores, slopes = self.curve.with_jacobian(params, self.x[None])
        errors, slopes = (
            np.where(np.abs(each) < _HUGE, each, _HUGE) * self.roots
            for each in (scores - self.y, slopes)
        )
        lengths = np.linalg.norm(slopes, axis=-1) + 1e-150
        return errors, slopes / lengths[..., None], lengths

    def step(self, params: Array, damping: Array | float, moving: Array | float = 1.0) -> Array:
        """Levenberg and Marquardt's step, in the parameters for which `moving` is 1."""
        errors, slopes, lengths = self.linearised(params)
        slopes = slopes * np.reshape(moving, (-1, 1))
        bends = slopes @ slopes.mT + np.reshape(damping, (-1, 1, 1)) * np.eye(self.curve.size)
        return np.asarray(-np.linalg.solve(bends, slopes @ errors.mT)[..., 0] / lengths)

    def polished(self, params: Array, steps: int) -> Array:
        costs, damping = self.costs(params), np.full(len(params), 1e-3)
        for _ in range(steps):
            moved = self._with_linear_ones_solved(params + self.step(params, damping))
            is_better = (there := self.costs(moved)) < costs
            params, costs = np.where(is_better[:, None], moved, params), np.fmin(there, costs)
            damping = np.maximum(damping * np.where(is_better, 1 / 30, 8), 1e-14)
        return params

    @lazy
    def _is_linear(self) -> Array:
        linear: list[str] = []
        for name, slope in zip(self.curve.names, self.curve.slopes, strict=True):
            if {name, *linear}.isdisjoint(names_in(slope)):
                linear.append(name)
        return np.isin(self.curve.names, linear)

    @lazy
    def _dust(self) -> float:
        return 1e-18 * float(np.sum((self.y * self.roots) ** 2)) + 1e-300

    def _with_linear_ones_solved(self, params: Array) -> Array:
        if not self._is_linear.any():
            return params
        zeroed = np.where(self._is_linear, 0.0, params)
        return zeroed + self.step(zeroed, 1e-14, self._is_linear)

    def _varied(self, parents: Array, generator: np.random.Generator) -> Array:
        """Fresh draws, of which two in three keep some of a parent's parameters."""
        waves = (part for part in parts(self.curve.tree) if part.op in ("sin", "cos", "tan"))
        periodic = {name for wave in waves for name in names_in(wave)}
        drawn = np.column_stack([self._draw(n in periodic, generator) for n in self.curve.names])
        if len(parents):
            inherited = parents[generator.integers(len(parents), size=_DRAWS)]
            keeps = generator.random(drawn.shape) > 1.2 / max(np.sum(~self._is_linear), 2)
            keeps[::3] = False
            nudged = inherited * np.exp(generator.normal(size=drawn.shape))
            drawn[1::6] = nudged[1::6]
            drawn = np.where(keeps, inherited, drawn)
        # In exp(a + b x) or A exp(k x), one parameter makes up for where another puts x.
        offsets = generator.permuted(drawn, axis=1) * generator.choice(self.x, drawn.shape)
        tied = np.choose(
            generator.integers(4, size=drawn.shape),
            [offsets, -offsets, np.exp(offsets), np.exp(-offsets)],
        )
        return np.where(generator.random(drawn.shape) < 0.12, tied, drawn)

    def _draw(self, is_periodic: bool, generator: np.random.Generator) -> Array:
        uniform, extent = partial(generator.uniform, size=_DRAWS), np.ptp(self.x) or 1.0
        sign, place = np.sign(uniform(-1, 1)), np.quantile(self.x, uniform(0, 1))
        if is_periodic:
            # Fewer than two rows to a cycle could not show the wave.
            cycles = uniform(0, 1) ** 2 * min(len(np.unique(self.x)) / 2, 40) / extent
            kinds = [
                2 * np.pi * cycles,
                2 * np.pi * cycles,
                cycles,
                1 / cycles,
                uniform(-4, 4),
                place,
            ]
        else:
            width, size = extent * 10 ** uniform(-1.7, 0.7), np.abs(self.y).max() or 1.0
            kinds = [place, sign * place, width, sign / width, sign / width, np.exp(sign / width)]
            kinds += [width ** (2 * sign), sign * uniform(0, 3), sign * 10 ** uniform(-5, 5)]
            kinds += [(size * 10 ** uniform(-1, 0.5)) ** sign]
        return np.asarray(np.choose(generator.integers(len(kinds), size=_DRAWS), kinds))

    def _simplest_first(self, fits: Array) -> Array:
        """Of equally good fits, the one that wiggles least between the rows comes first, and then
        the one with the fewest minus signs."""
        costs, between = self.costs(fits), np.linspace(self.x.min(), self.x.max(), 997)
        costs = np.maximum(costs, costs.min() * (1 + 1e-6) + self._dust)
        wiggles = np.abs(np.diff(self.curve.scores(fits, between[None])[:, 0])).sum(axis=1)
        wiggles = np.maximum(wiggles, 1.01 * wiggles[costs == costs.min()].min())
        sizes = np.abs(np.log(np.abs(fits) + 1e-300)).sum(axis=1)
        return fits[np.lexsort([sizes, (fits < 0).sum(axis=1), wiggles, costs])]
