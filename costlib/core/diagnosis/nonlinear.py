"""What goes wrong only where the landscape is no bowl."""

from dataclasses import replace

import numpy as np

from costlib.core.descent.run import Run
from costlib.core.diagnosis.evidence import Evidence
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, Finding, finding, other_costs
from costlib.core.families.network import Network
from costlib.core.limits import LARGEST_SEED
from costlib.core.minimum.nonlinear import bottom
from costlib.core.optimizers import Gd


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
        hidden = family.inputs_of_each_layer(run.params[-1], block.design)[1:]
        alive |= np.vstack(hidden).any(axis=1)
    if run.diverged or alive.all():
        return None
    return finding("dead_units", {}, count=int((~alive).sum()), units=len(alive))


def stuck(run: Run, evidence: Evidence) -> Finding | None:
    """The verdict on a run that has come to rest somewhere other than at the lowest point."""
    values, family = {"gap": run.verdict.gap, "cost": float(run.costs[-1])}, run.objective.family
    if evidence.ground == "minimum":
        if family.uses_data:
            return finding("local_minimum.fit", {}, **values)
        at = run.objective.place(run.params[-1].round(4))
        key = "unbounded" if run.verdict.best.is_unbounded else "function"
        return finding(f"local_minimum.{key}", {}, at=at, **values)
    if evidence.ground == "plateau":
        key = "far_out" if run.verdict.is_astray else "level"
        told = finding(f"plateau.{key}", {"start": None, **AUTOMATIC_RATE}, **values)
        steeper = run.objective.problem.cost.steeper_alternatives
        return replace(told, alternatives=other_costs(steeper, run.settings))
    if evidence.way_down is None:
        return None
    nudged = [float(f"{value:.4g}") for value in run.params[0] + evidence.way_down]
    # Newton's method heads for any level spot, so from a nudged start it would come straight back.
    plain = {"optimizer": Gd.name, **AUTOMATIC_RATE} if run.settings.rule.needs_hessian else {}
    return finding(evidence.ground, {"start": tuple(nudged), **plain})


def settled(run: Run) -> Finding | None:
    """A network that has levelled off. Another fit is nearly always closer, so that is no fault."""
    problem, verdict, end = run.objective.problem, run.verdict, float(run.costs[-1])
    late, learnt = run.costs[-len(run.costs) // 4 :], run.objective.constant_cost - end
    if not problem.family.has_many_minima or run.status != "out_of_steps" or len(late) < 10:
        return None
    if learnt < 0.3 * verdict.span or np.ptp(late) > 0.02 * learnt:
        return None
    is_falling = late[0] - end > 0.05 * verdict.gap
    with np.errstate(all="ignore"):
        if is_falling and end - bottom(problem, run.params[-1]).value > 0.3 * verdict.gap:
            return None
    another = {"seed": (run.settings.seed + 1) % LARGEST_SEED, "start": None}
    return finding("settled", another, cost=end, best=verdict.best.cost)
