"""Each step's arithmetic, laid out so that a learner can check it on paper."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.descent.steps import is_proximal, replay_updates
from costlib.core.evaluation.examples import examine
from costlib.core.fitting.penalty import soft_threshold
from costlib.core.progress import report

# A sum that cancels to this share of its terms is 0 on paper.
_CANCELLED = 1e-13


@dataclass(frozen=True, eq=False)
class Losses:
    #: The examples with the largest losses, worst first; the next three arrays follow them.
    worst: Array
    #: For softmax, the probability given to the true class.
    predictions: Array
    losses: Array
    #: The loss's slope with respect to the score; for softmax, to the true class's score.
    slopes: Array
    others: float
    total: float
    #: Or their sum, where that is the cost.
    mean: float
    penalty: float


@dataclass(frozen=True, eq=False)
class Arithmetic:
    #: None for a function, which has no examples.
    losses: Losses | None
    #: The examples that the gradient is taken over, unless it is all of them.
    batch: Array | None
    gradient: Array
    #: What the optimiser remembers before it has seen this gradient, and after, by symbol.
    old_memory: dict[str, Array]
    memory: dict[str, Array]
    intermediates: dict[str, Array]
    inverse_hessian: Array | None
    #: What the rate multiplies.
    direction: Array
    rate: float
    #: What the update adds to the parameters, and what L1's proximal step then adds.
    move: Array
    shrinkage: Array | None


def arithmetic(run: Run, steps: Array, most_examples: int) -> Iterator[Arithmetic]:
    problem, wanted, rates = run.objective.problem, set(steps.tolist()), run.rates
    replayed = replay_updates(problem, run.settings, run.params, run.gradients, wanted)
    optimizer = run.settings.rule
    for step, batch, before, (here, towards, state) in replayed:
        report("arithmetic", step / len(run.costs))
        params, gradient = run.params[step], run.gradients[step]
        losses, dust = None, 0.0
        if problem.family.uses_data:
            losses = _losses(run, params, most_examples)
        if losses and problem.family.is_linear:
            dust = (
                _CANCELLED
                * problem.count
                * np.abs(losses.slopes).max()
                * np.diag(problem.gram).min()
            )
        # What is remembered or divided by can make dust count, so there it has to be shown.
        gradient = gradient * (np.abs(gradient) > dust) if optimizer.is_plain else gradient
        direction = gradient if optimizer.is_plain else towards
        moved, shrinkage = params - rates[step] * direction, None
        if is_proximal(problem, run.settings):
            shrinkage = soft_threshold(moved, rates[step] * problem.corners) - moved
        yield Arithmetic(
            losses=losses,
            batch=batch,
            gradient=gradient,
            old_memory=dict(zip(optimizer.memory, before, strict=True)),
            memory=dict(zip(optimizer.memory, state, strict=True)),
            intermediates=optimizer.intermediates(here, state),
            inverse_hessian=here.inverse_hessian,
            direction=direction,
            rate=float(rates[step]),
            move=-rates[step] * direction,
            shrinkage=shrinkage,
        )


def _losses(run: Run, params: Array, most_examples: int) -> Losses:
    problem = run.objective.problem
    losses = examine(run.objective, params).losses * problem.rows.factors
    count = min(most_examples, len(losses))
    worst = np.sort(np.argpartition(-losses, count - 1)[:count])
    worst = worst[np.argsort(-losses[worst], kind="stable")]
    rows = problem.rows.take(worst)
    p = problem.cost.link(problem.scores(params, rows))
    own = rows.targets.argmax(axis=0), np.arange(count)
    slopes = problem.per_nat * problem.cost.slope(rows.targets, p)[own] * rows.factors
    cost = losses.sum() if run.is_a_sum else losses.mean()
    sums = np.delete(losses, worst).sum(), losses.sum(), cost, problem.penalty_at(params)
    return Losses(worst, p.value[own], losses[worst], slopes, *map(float, sums))
