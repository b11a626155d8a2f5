"""What a cost is: a loss, its slope, and what may be assumed of them.

`y` is the truth and `p` the prediction. Derivatives are with respect to the score, and logarithms
are natural: another base only rescales them. Each property's default assumes nothing, so a cost
that declares less is slower to solve, and never wrong.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import scipy

from costlib.core.arrays import Array
from costlib.core.costs.links import Identity, Prediction

Task = Literal["regression", "binary", "multiclass"]


class Corner(NamedTuple):
    """Two straight lines that meet at the score `at`, with these slopes before and after it."""

    at: Array
    before: Array | float
    after: Array | float


@dataclass(frozen=True)
class Cost:
    name: ClassVar[str]
    #: The same loss as a user would type it. The formula on screen, the exported script and the
    #: browser's preview all derive from this.
    expression: ClassVar[str] = ""
    #: What `newton_curvature` is, where that is not the expression's second derivative.
    newton_expression: ClassVar[str] = ""
    task: ClassVar[Task] = "regression"
    link: ClassVar[type[Prediction]] = Identity
    #: The constants that it takes as fields, each with its least and its greatest value.
    ranges: ClassVar[Mapping[str, tuple[float, float]]] = {}
    #: Whether a user wrote it, so that it may have any fault.
    is_typed: ClassVar[bool] = False
    #: Passes over the rows that its loss and slope take.
    operations: ClassVar[int] = 10
    #: Whether the log base sets its unit.
    logarithmic: ClassVar[bool] = False
    #: Whether it is convex in the score. Only then can a minimum be certain.
    convex: ClassVar[bool] = False
    #: Whether it has a `curvature` everywhere, and a bound on that, if there is one.
    smooth: ClassVar[bool] = False
    max_curvature: ClassVar[float | None] = None
    #: Whether it is a multiple of (score − y)². It must then be `smooth`, with a `max_curvature`.
    quadratic: ClassVar[bool] = False
    #: Whether it is its `corner` and nothing else.
    piecewise_linear: ClassVar[bool] = False
    nonnegative: ClassVar[bool] = False
    #: A constant factor that sets this cost apart from its plain form.
    factor: ClassVar[float] = 1.0
    #: Costs to suggest where a few rows dominate this one, and where it has no slope to follow.
    robust_alternatives: ClassVar[tuple[str, ...]] = ()
    steeper_alternatives: ClassVar[tuple[str, ...]] = ()

    def loss(self, y: Array, p: Prediction) -> Array:
        raise NotImplementedError

    def slope(self, y: Array, p: Prediction) -> Array:
        raise NotImplementedError

    def loss_and_slope(self, y: Array, p: Prediction) -> tuple[Array, Array]:
        return self.loss(y, p), self.slope(y, p)

    def curvature(self, y: Array, p: Prediction) -> Array:
        """The second derivative. Only a `smooth` cost is asked for it."""
        raise NotImplementedError

    def couplings(self, y: Array, p: Prediction) -> list[tuple[Array, Array]]:
        """With several outputs, each (c, v) adds c·vvᵀ to the diagonal that `curvature` gives."""
        return []

    def newton_curvature(self, y: Array, p: Prediction) -> Array:
        """The curvature that Newton's method divides by."""
        return self.curvature(y, p)

    def corner(self, y: Array) -> Corner | None:
        """The lines that the loss follows far from its lowest point, if it does."""
        return None

    def check_targets(self, y: Array, column: str) -> None:
        """Raises `InputError` for targets on which the loss is not defined."""

    def suited_to(self, y: Array) -> "Cost":
        """This cost with constants on the scale of these targets, for a user who gave none."""
        return self

    def best_constant(self, y: Array) -> Array:
        """The one score, for each output, that costs least on all of `y`."""

        def mean_loss(score: float) -> float:
            mean = self.loss(y, self.link(np.full(y.shape, score))).mean()
            return np.inf if np.isnan(mean) else float(mean)

        def mean_slope(score: float) -> float:
            return float(self.slope(y, self.link(np.full(y.shape, score))).mean())

        with np.errstate(all="ignore"):
            shares = np.linspace(0, 1, 3 if self.convex else 41)
            known = self.link.scores_for(np.append(np.quantile(y, shares), y.mean()))
            known = (
                np.unique(known[np.isfinite(known)]) if np.isfinite(known).any() else np.zeros(1)
            )
            reach = np.ptp(known) + (0 if self.in_target_units else 30)
            scores = [known[0] - reach, *known, known[-1] + reach]
            best = min(range(len(scores)), key=lambda at: mean_loss(scores[at]))
            low, high = scores[max(best - 1, 0)], scores[min(best + 1, len(scores) - 1)]
            found = [scores[best]]
            if mean_slope(low) < 0 < mean_slope(high):
                # The slope may be undefined somewhere between.
                with suppress(ValueError):
                    finest = 1e-14 * (high - low)
                    found.append(
                        scipy.optimize.brentq(mean_slope, low, high, xtol=finest, disp=False)
                    )
            return np.array([min(found, key=mean_loss)])

    @property
    def constants(self) -> dict[str, float]:
        """The constants' values, by their names in the expression."""
        return {}

    @property
    def corner_width(self) -> float:
        """How far from its `corner` the loss is still rounded."""
        return 0.0

    @property
    def takes_base(self) -> bool:
        return self.logarithmic

    @property
    def gives_probabilities(self) -> bool:
        return self.task != "regression" and self.link.saturates

    @property
    def in_target_units(self) -> bool:
        """Whether a score is a prediction of the target's value. Otherwise a score of 1 is much."""
        return self.task == "regression" and self.link is Identity
