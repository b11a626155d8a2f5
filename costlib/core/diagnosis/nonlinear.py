"""What goes wrong only where the landscape is no bowl."""

import numpy as np

from costlib.core.arrays import Array, round_down
from costlib.core.descent.run import Run
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, Finding, finding
from costlib.core.families.network import Network
from costlib.core.fitting.problem import Problem
from costlib.core.optimizers import Newton

_NARROW, _STOPPED = 100, 2e-3


def symmetric(run: Run) -> Finding | None:
    """Units that start alike get the same gradient, and so stay alike."""
    family, start = run.objective.family, run.params[0]
    if not isinstance(family, Network):
        return None
    layers = family.layers(start)
    for own, following in zip(layers, layers[1:], strict=False):  # noqa: RUF007
        units = np.hstack([own, following[:, :-1].T])
        if not units.any() or (len(units) > 1 and not np.ptp(units, axis=0).any()):
            return finding("symmetric", {"start": None, **AUTOMATIC_RATE})
    return None


def dead_units(run: Run) -> Finding | None:
    problem = run.objective.problem
    if not isinstance(family := problem.family, Network) or family.activation != "relu":
        return None
    alive = np.zeros(sum(family.sizes[1:-1]), bool)
    for block in problem.rows.blocks(family.breadth):
        alive |= np.vstack(family.inputs_of_each_layer(run.params[-1], block.design)[1:]).any(
            axis=1
        )
    if run.diverged or alive.all():
        return None
    return finding("dead_units", {}, count=int((~alive).sum()), units=len(alive))


def saddle(run: Run) -> Finding | None:
    """It has stopped where the ground is level, yet falls away in some direction."""
    problem, end = run.objective.problem, run.params[-1]
    if not problem.family.is_formula or run.diverged:
        return None
    slopes = np.linalg.norm(problem.value_and_gradient(run.params[[0, -1]])[1], axis=1)
    if slopes[1] > _STOPPED * max(slopes[0], np.linalg.norm(run.gradients, axis=1).max()):
        return None
    sizes = np.abs(run.params).max(axis=0)
    sizes = (
        np.where(sizes > 0, sizes, 1.0)
        if problem.family.uses_data
        else np.full(2, max(sizes.max(), 1))
    )
    ways = 0.02 * sizes * _directions(problem, end, sizes)
    with np.errstate(all="ignore"):
        ahead, behind = (problem.value(end + side * ways) - run.costs[-1] for side in (1, -1))
    dust = 1e-11 * max(abs(run.costs[-1]), abs(run.objective.constant_cost))
    # Down both ways, so that it is no mere slope. Where there is no slope at all, one is enough.
    drops = np.nan_to_num(np.maximum(ahead, behind) if slopes[1] else np.minimum(ahead, behind))
    if not drops.min() < -dust:
        return None
    nudged = [float(f"{value:.4g}") for value in run.params[0] + ways[drops.argmin()]]
    key = "saddle.peak" if (np.maximum(ahead, behind) < 0).all() else "saddle.saddle"
    # Newton's method heads for any level spot, so from a nudged start it would come straight back.
    plain = {"optimizer": "gd", **AUTOMATIC_RATE} if run.settings.rule.needs_hessian else {}
    return finding(key, {"start": tuple(nudged), **plain})


def uneven_parameters(run: Run) -> Finding | None:
    problem, best = run.objective.problem, run.verdict.best
    if not (problem.family.has_hessian and best.attained) or run.status == "converged":
        return None
    with np.errstate(all="ignore"):
        bends = problem.family.hessian(best.params, problem.rows.design, problem.rows.weights, [])
        bends = bends if problem.family.uses_data else problem.hessian(best.params)
    own = np.sqrt(np.abs(np.diag(bends)))
    if run.settings.rule.needs_hessian or not np.isfinite(bends).all() or not own.all():
        return None
    sizes = np.abs(np.linalg.eigvalsh(bends))
    ratio = round_down(max(sizes.max() / max(sizes.min(), 1e-16 * sizes.max()), 1))
    fix = {"optimizer": Newton.name, **AUTOMATIC_RATE} if problem.has_hessian else {}
    if (own.max() / own.min()) ** 2 >= _NARROW:
        steep, gentle = (problem.family.names[at] for at in (own.argmax(), own.argmin()))
        times = round_down(own.max() / own.min())
        return finding("ill_conditioned.sizes", fix, steep=steep, gentle=gentle, times=times)
    return finding("ill_conditioned.correlated", fix, ratio=ratio) if ratio >= _NARROW else None


def _directions(problem: Problem, at: Array, sizes: Array) -> Array:
    """Those of the Hessian, from differences of the gradient, and some by chance."""
    nudges = 1e-5 * np.diag(sizes)
    with np.errstate(all="ignore"):
        changes = (
            problem.value_and_gradient(at + nudges)[1] - problem.value_and_gradient(at - nudges)[1]
        )
    changes = np.nan_to_num(changes * sizes).clip(-1e200, 1e200)
    chance = np.random.default_rng(0).normal(size=(24, len(at)))
    own = np.linalg.eigh(changes + changes.T)[1].T
    return np.vstack([own, chance / np.linalg.norm(chance, axis=1, keepdims=True)])
