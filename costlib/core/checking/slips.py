"""Every slip that is looked for. A new one is a function here, and a sentence under `slip`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from costlib.core.costs.links import Sigmoid, Softmax
from costlib.core.courses import NOTATIONS, PENALTY_FACTORS, SQUARED_COSTS
from costlib.core.descent.run import Run
from costlib.core.descent.steps import is_proximal
from costlib.core.diagnosis.finding import Fix
from costlib.core.settings import SCALINGS
from costlib.text import Message

#: These may be what the student's course asks for.
CONVENTIONS = (
    "sum",
    "half",
    "log_base",
    "scaling",
    "one_row",
    "off_by_one",
    "swapped",
    "subgradient",
    "averaged_momentum",
)
# An update for each row is worked only on tables that someone might go through row by row.
_MOST_ROWS_IN_TURN = 200


@dataclass(frozen=True, eq=False)
class Slip:
    #: The key of its sentence under `slip`, which begins with its kind.
    key: str
    #: What it changes in the right `Way`.
    changes: dict[str, Any]
    #: The settings under which it is no slip, if there are any.
    switch: Fix = field(default_factory=dict)
    values: dict[str, object] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.key.partition(".")[0]

    @property
    def message(self) -> Message:
        return Message(f"slip.{self.key}", self.values)


def has_reasons(run: Run) -> bool:
    """For other models an answer is only right or wrong."""
    family = run.objective.family
    return (family.is_linear or not family.uses_data) and not run.settings.rule.needs_hessian


def slips_for(run: Run) -> list[Slip]:
    """Of two that give the same numbers, the likelier comes first."""
    if not has_reasons(run):
        return []
    kinds = [*(_WITH_DATA if run.settings.uses_data else [_of_a_function]), *_OF_ANY_DESCENT]
    return [slip for kind in kinds for slip in kind(run)]


def _times(run: Run, key: str, factor: float, switch: Fix, **values: object) -> Iterator[Slip]:
    """The losses multiplied by a factor: everywhere, or in the gradient or the cost alone."""
    both = {"of_losses": factor, "cost_factor": factor}
    yield Slip(key, both, switch, values)
    yield Slip(key, {"of_losses": factor}, {}, values)
    yield Slip(key, {"cost_factor": factor}, {}, values)
    if run.objective.problem.penalty:
        yield Slip(key, both | {"of_penalty": factor, "penalty_factor": factor}, {}, values)
        yield Slip(key, {"of_losses": factor, "of_penalty": factor}, {}, values)


def _penalty_times(run: Run, key: str, factor: float) -> Iterator[Slip]:
    objective = run.objective
    if not objective.problem.penalty:
        return
    wanted, rows = factor * objective.penalty_share, len(objective.data)
    shares = {
        name: own / (rows if per_row else 1) for name, (own, per_row) in PENALTY_FACTORS.items()
    }
    named = [name for name, own in shares.items() if math.isclose(own, wanted)]
    switch = {"penalty_factor": named[0]} if named else {}
    yield Slip(key, {"of_penalty": factor, "penalty_factor": factor}, switch)
    yield Slip(key, {"of_penalty": factor})


def _sum(run: Run) -> Iterator[Slip]:
    rows = len(run.objective.data)
    if rows == 1:
        return
    if run.is_a_sum:
        yield from _times(run, "sum.mean", 1 / rows, {"reduction": "mean"}, rows=rows)
    else:
        yield from _times(run, "sum.sum", rows, {"reduction": "sum"}, rows=rows)
    is_per_row = PENALTY_FACTORS[run.settings.penalty_factor][1]
    yield from _penalty_times(run, "sum.penalty", rows if is_per_row else 1 / rows)


def _half(run: Run) -> Iterator[Slip]:
    for key, factor, own, other in (
        ("double", 2, *SQUARED_COSTS[::-1]),
        ("half", 0.5, *SQUARED_COSTS),
    ):
        switch = {"cost": other} if run.settings.cost == own else {}
        yield from _times(run, f"half.{key}", factor, switch)
        yield from _penalty_times(run, "half.penalty", factor)


def _log_base(run: Run) -> Iterator[Slip]:
    own, names = run.settings.log_base, {math.e: "ln", 2.0: "log₂", 10.0: "log₁₀"}
    for base, name in names.items() if run.objective.problem.cost.logarithmic else ():
        if base != own:
            factor = math.log(own) / math.log(base)
            yield from _times(run, "log_base", factor, {"log_base": base}, log=name)


def _scaling(run: Run) -> Iterator[Slip]:
    objective, start = run.objective, run.settings.start
    if objective.standardize:
        yield Slip("scaling.none", {"scaling": "none"}, {"standardize": False, "start": start})
    for kind in SCALINGS:
        if kind != run.settings.applying.get("scaling") or run.settings.applying.get(
            "centre_powers"
        ):
            switch = {"standardize": True, "scaling": kind, "centre_powers": False, "start": start}
            yield Slip(f"scaling.{kind}", {"scaling": kind}, switch)


def _one_row(run: Run) -> Iterator[Slip]:
    rows, settings = len(run.objective.data), run.settings
    if settings.batch_size:
        yield Slip("one_row.all", {"batching": "all"}, {"batch_size": None})
    if rows > 1 and (settings.batch_size != 1 or settings.shuffle):
        yield Slip("one_row.row", {"batching": "row"}, {"batch_size": 1, "shuffle": False})
    if 1 < rows <= _MOST_ROWS_IN_TURN:
        yield Slip("one_row.each_row", {"batching": "each_row"})
        yield Slip("one_row.each_row", {"batching": "each_row_over_m"})


def _in_the_gradient(run: Run) -> Iterator[Slip]:
    problem = run.objective.problem
    cost, has_intercept = problem.cost, run.settings.intercept
    yield Slip("sign.error", {"of_losses": -1.0})
    yield Slip("no_feature", {"no_feature": True})
    if cost.link in (Sigmoid, Softmax) and cost.logarithmic and not cost.is_typed:
        yield Slip("no_sigmoid", {"no_sigmoid": True})
    if cost.logarithmic:
        yield Slip("sign.loss", {"cost_factor": -1.0})
    if problem.penalty:
        yield Slip("no_penalty", {"of_penalty": 0.0, "penalty_factor": 0.0})
        yield Slip("no_penalty", {"of_penalty": 0.0})
    if problem.penalty and has_intercept:
        yield Slip("penalised_intercept", {"penalised_intercept": True})
    if is_proximal(problem, run.settings):
        yield Slip("subgradient", {"subgradient": True})


def _broadcast(run: Run) -> Iterator[Slip]:
    """Worked out only where the slope is linear in the target. np.sum then gives m times more."""
    cost, rows = run.objective.problem.cost, len(run.objective.data)
    is_entropy = cost.link is Sigmoid and cost.logarithmic
    if rows == 1 or cost.is_typed or not (cost.quadratic or is_entropy):
        return
    for side in ("predictions", "targets"):
        for in_gradient, in_cost in (1, 1), (rows, rows), (1, rows), (rows, 1):
            changes = {"broadcast": side, "of_losses": in_gradient, "cost_factor": in_cost}
            yield Slip("broadcast", changes, values={"rows": rows})


def _of_a_function(run: Run) -> Iterator[Slip]:
    yield from _times(run, "half.double", 2.0, {})
    yield from _times(run, "half.half", 0.5, {})
    yield Slip("sign.slope", {"of_losses": -1.0})


def _off_by_one(run: Run) -> Iterator[Slip]:
    yield Slip("off_by_one.later", {"shift": 1, "params_shift": 1})
    yield Slip("off_by_one.earlier", {"shift": -1, "params_shift": -1})
    # A loop often prints the cost from before its update beside the parameters from after it.
    yield Slip("off_by_one.later", {"params_shift": 1})
    yield Slip("off_by_one.earlier", {"shift": -1})


def _order(run: Run) -> Iterator[Slip]:
    problem, settings = run.objective.problem, run.settings
    if problem.is_free.sum() < 2:
        return
    orders = ["each", "each_from_intercept"] if problem.size <= 12 else []
    if problem.family.is_linear and settings.intercept:
        orders = ["intercept", "weights", *(orders if problem.size > 2 else [])]
    yield from (Slip("sequential", {"order": order}) for order in orders)
    if settings.intercept:
        key = "swapped.intercept" if settings.uses_data else "swapped.variables"
        other = {"notation": "w_b" if NOTATIONS[settings.notation] else "theta"}
        yield Slip(key, {"swapped": True}, other if settings.uses_data else {})
        if run.params[0].any():
            yield Slip(key, {"swapped": True, "swapped_start": True})
            yield Slip(key, {"swapped_start": True})


def _in_the_update(run: Run) -> Iterator[Slip]:
    yield Slip("sign.update", {"uphill": True})
    yield Slip("no_rate", {"rate": 1.0})
    yield Slip("stale_gradient", {"stale": True})
    yield Slip("accumulated", {"accumulated": "whole"})
    if run.settings.uses_data and not run.is_a_sum:
        yield Slip("accumulated", {"accumulated": "over_m"})
    if run.settings.optimizer == "momentum" and run.is_steady:
        # That velocity is ours times 1 − μ, so the path is ours at a lower rate.
        rate = float(f"{run.learning_rate * (1 - run.settings.momentum):.12g}")
        yield Slip("averaged_momentum", {"rate": rate}, {"learning_rate": rate})
    yield Slip("integer", {"integer": True})


Kind = Callable[[Run], Iterator[Slip]]
_WITH_DATA: list[Kind] = [_sum, _half, _log_base, _scaling, _one_row, _in_the_gradient, _broadcast]
_OF_ANY_DESCENT: list[Kind] = [_off_by_one, _order, _in_the_update]
