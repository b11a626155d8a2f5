"""A visitor's own loss: where it starts from, the ready ones, and an edit to its text."""

import math
from collections.abc import Mapping

from costlib.core.costs.cost import Cost
from costlib.core.costs.links import Exponential
from costlib.core.costs.typed import TypedLoss, read_loss

#: By the kind of loss, each one's formula and constants. Their names are under `ready`.
READY: dict[str, dict[str, tuple[str, dict[str, float]]]] = {
    "regression": {
        "log_cosh": ("ln(cosh(r))", {}),
        "cauchy": ("ln(1 + (r/k)^2)", {"k": 1.0}),
    },
    "binary": {"focal": ("-y (1 - p)^γ log(p) - (1 - y) p^γ log(1 - p)", {"γ": 2.0})},
    "multiclass": {"focal": ("-(1 - p)^γ log(p)", {"γ": 2.0})},
}


def as_typed(cost: Cost, log_base: float = math.e) -> TypedLoss:
    kind, formula = "counts" if cost.link is Exponential else cost.task, cost.expression
    if cost.logarithmic and log_base != math.e and "log" not in formula:
        # It is written in nats, and log(e) puts it in the base's unit.
        formula = f"({formula}) log(e)"
    return TypedLoss(formula, kind, **cost.constants)


def typed_loss(formula: str, task: str, values: Mapping[str, float]) -> TypedLoss:
    """Constants take their `values`, and one that has none starts at 1."""
    formula, names = read_loss(formula, task)
    return TypedLoss(formula, task, **{name: values.get(name, 1.0) for name in names})


def with_constant(old: TypedLoss, name: str, value: float) -> TypedLoss:
    changed = {name: value} if name in old.constants else {}
    return TypedLoss(old.formula, old.task, **{**old.constants, **changed})


def ready(name: str, kind: str, scale: float) -> TypedLoss:
    """`scale` is that of a typical error, which Cauchy's k must suit."""
    formula, constants = READY[kind][name]
    return TypedLoss(formula, kind, **(constants | {"k": scale} if "k" in constants else constants))
