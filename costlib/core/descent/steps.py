"""The one loop behind every descent."""

from collections.abc import Callable, Collection, Iterator
from itertools import count, repeat

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.pseudo_inverse import PseudoInverse
from costlib.core.fitting.penalty import soft_threshold
from costlib.core.fitting.problem import Problem
from costlib.core.optimizers import Slope, State
from costlib.core.settings import Settings

#: A gradient's entry below this share of its largest is what rounding left of a zero.
DUST = 1e-13
_RATES_AT_ONCE = 256


def batches(settings: Settings, rows: int) -> Iterator[Array | None]:
    """Each step's rows. An epoch may be shuffled anew, and its last batch may be short."""
    if settings.batch_size is None:
        yield from repeat(None)
        return
    generator = np.random.default_rng(settings.seed)
    while True:
        order = generator.permutation(rows) if settings.shuffle else np.arange(rows)
        for first in range(0, rows, settings.batch_size):
            yield order[first : first + settings.batch_size]


def rate_at(
    step: int | Array, settings: Settings, rate: float | Array, decay: float | Array
) -> Array:
    """`decay` is the share of the rate that is left at the last step."""
    if formula := settings.rate_formula:
        return formula.rates(np.asarray(step, float), np.asarray(rate))
    return np.asarray(rate * decay ** (step / max(settings.steps, 1)))


def _rates(
    settings: Settings, rate: float | Array, decay: float | Array
) -> Iterator[float | Array]:
    if np.all(decay == 1) and not settings.schedule:
        yield from repeat(rate)
    for first in count(0, _RATES_AT_ONCE):
        steps = first + np.arange(_RATES_AT_ONCE).reshape(-1, *[1] * np.ndim(rate))
        yield from rate_at(steps, settings, rate, decay)


def take_steps(
    problem: Problem, settings: Settings, rate: float | Array, decay: float | Array
) -> Iterator[tuple[Array, Array, Array]]:
    """Parameters, cost and gradient at each step. Columns of rates descend side by side."""
    params = settings.start_of(problem.family) + np.zeros_like(rate)
    update = _updater(problem, settings)
    proximal, is_plain = is_proximal(problem, settings), settings.rule.is_plain
    rows, rates = batches(settings, len(problem.rows)), _rates(settings, rate, decay)
    for step, batch, now in zip(range(settings.steps + 1), rows, rates, strict=False):
        cost, gradient = problem.value_and_gradient(params, batch)
        if proximal:
            gradient -= problem.corners * np.sign(params)
        elif problem.penalty.l1:
            # Rounding must not push a weight off zero, where L1 would then pull with full force.
            gradient[np.abs(gradient) < DUST * np.abs(gradient).max(axis=-1, keepdims=True)] = 0
        yield params, cost if batch is None else problem.value(params), gradient
        direction = gradient if is_plain else update(step, params, gradient, batch)[1]
        params = params - now * direction
        if proximal:
            params = soft_threshold(params, now * problem.corners)


def is_proximal(problem: Problem, settings: Settings) -> bool:
    """Plain descent leaves L1 out of its gradient, and shrinks the weights after each step. The
    other optimisers follow L1's slope, so their weights hover about zero."""
    return bool(problem.penalty.l1) and settings.rule.is_plain


def whole_pull(problem: Problem, settings: Settings, params: Array, gradient: Array) -> Array:
    """The gradient with a proximal L1 put back. A corner cancels as much of it as it can."""
    if not is_proximal(problem, settings):
        return gradient
    at_a_corner = soft_threshold(gradient, problem.corners)
    return np.where(params == 0, at_a_corner, gradient + problem.corners * np.sign(params))


class Tolerance:
    """Follows a descent, or several side by side, and says when it is to stop."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem, self._settings = problem, settings
        self._before: Array | float = np.nan

    def is_met(self, params: Array, cost: Array, gradient: Array) -> Array:
        settings = self._settings
        if settings.tolerance is None:
            return np.zeros(np.shape(cost), bool)
        if settings.stop_on == "gradient":
            change = whole_pull(self._problem, settings, params, gradient)
        else:
            now = np.asarray(cost)[..., None] if settings.stop_on == "cost" else params
            change, self._before = now - self._before, now
        return np.asarray(np.sqrt((change * change).sum(axis=-1)) <= settings.tolerance)


def replay_updates(
    problem: Problem, settings: Settings, path: Array, gradients: Array, wanted: Collection[int]
) -> Iterator[tuple[int, Array | None, State, tuple[Slope, Array, State]]]:
    """For each wanted step of a recorded descent: its batch, the optimiser's memory before it,
    and then what the optimiser saw, its direction and its new memory."""
    update = _updater(problem, settings)
    memory = tuple(np.zeros(problem.size) for _ in settings.rule.memory)
    for step, batch in zip(
        range(max(wanted) + 1), batches(settings, len(problem.rows)), strict=False
    ):
        # An optimiser that remembers nothing need not go through the steps before.
        if memory or step in wanted:
            before, updated = memory, update(step, path[step], gradients[step], batch)
            memory = updated[2]
            if step in wanted:
                yield step, batch, before, updated


def _updater(
    problem: Problem, settings: Settings
) -> Callable[[int, Array, Array, Array | None], tuple[Slope, Array, State]]:
    optimizer = settings.rule
    inverse = PseudoInverse.of(problem, settings) if optimizer.needs_hessian else None
    state: State = ()

    def update(
        step: int, params: Array, gradient: Array, batch: Array | None
    ) -> tuple[Slope, Array, State]:
        nonlocal state
        newton = inverse.at(params, gradient, batch) if inverse else (None, None)
        here = Slope(gradient, step + 1, problem.unit, *newton)
        state = state or tuple(np.zeros_like(params) for _ in optimizer.memory)
        direction, state = optimizer.direction(here, state)
        return here, direction, state

    return update
