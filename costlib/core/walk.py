"""The one loop behind every descent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import repeat

import numpy as np

from costlib.core.arrays import Array
from costlib.core.inversion import Inversion
from costlib.core.optimizers import Optimizer, Slope, State
from costlib.core.problem import Problem


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything about a descent but its rate."""

    optimizer: Optimizer
    start: Array
    steps: int
    batch_size: int | None
    seed: int

    def batches(self, rows: int) -> Iterator[Array | None]:
        """Each step's rows. Every epoch is shuffled anew, and its last batch may be short."""
        if self.batch_size is None:
            yield from repeat(None)
            return
        generator = np.random.default_rng(self.seed)
        while True:
            order = generator.permutation(rows)
            for first in range(0, rows, self.batch_size):
                yield order[first : first + self.batch_size]


def rate_at(step: int | Array, steps: int, rate: float | Array, decay: float | Array) -> Array:
    """`decay` is the share of the rate that is left at the last step."""
    return np.asarray(rate * decay ** (step / max(steps, 1)))


def walk(
    problem: Problem, plan: Plan, rate: float | Array, decay: float | Array
) -> Iterator[tuple[Array, Array, Array]]:
    """Parameters, cost and gradient at each step. Columns of rates walk side by side."""
    params = plan.start + np.zeros_like(rate)
    state = tuple(np.zeros_like(params) for _ in plan.optimizer.memory)
    invert = _hessian_inverter(problem)
    for step, batch in zip(range(plan.steps + 1), plan.batches(len(problem.rows)), strict=False):
        cost, gradient = problem.value_and_gradient(params, batch)
        yield params, cost if batch is None else problem.value(params), gradient
        here = Slope(gradient, step + 1, partial(invert, params, batch))
        direction, state = plan.optimizer.direction(here, state)
        params = params - rate_at(step, plan.steps, rate, decay) * direction


def updates(
    problem: Problem, plan: Plan, path: Array, gradients: Array
) -> Iterator[tuple[Array, State]]:
    """Replays a recorded walk, for the optimiser's direction and memory at each step."""
    state = tuple(np.zeros_like(plan.start) for _ in plan.optimizer.memory)
    invert = _hessian_inverter(problem)
    steps = zip(path, gradients, plan.batches(len(problem.rows)), strict=False)
    for step, (params, gradient, batch) in enumerate(steps):
        here = Slope(gradient, step + 1, partial(invert, params, batch))
        direction, state = plan.optimizer.direction(here, state)
        yield direction, state


def _hessian_inverter(problem: Problem) -> Callable[[Array, Array | None], Array]:
    """Prepared on first use, since only Newton's method asks."""
    prepared = cache(partial(Inversion.of, problem))
    return lambda params, batch: prepared().at(params, batch)
