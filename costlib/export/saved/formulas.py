"""Costs and models as JSON values. A formula among them is parsed, and never executed."""

from collections.abc import Mapping

from costlib.core.costs.registry import CostName
from costlib.core.costs.typed import TypedLoss, variables_of
from costlib.core.errors import InputError
from costlib.core.expressions.notation import with_closed_exponents
from costlib.core.expressions.parser import checked_text
from costlib.core.families.family import Family
from costlib.core.families.formulas import Curve
from costlib.core.families.linear import Linear
from costlib.core.families.network import Network
from costlib.core.function import Function
from costlib.export.saved.reading import expect, list_of, record, require


def write_cost(cost: CostName) -> object:
    if isinstance(cost, str):
        return cost
    return {"formula": cost.formula, "task": cost.task, "constants": dict(cost.constants)}


def read_cost(written: object) -> CostName:
    if not isinstance(written, dict):
        return expect(written, str)
    fields = record(written, "formula", "task", "constants")
    constants = expect(fields["constants"], dict)
    require("task" not in list_of(list(constants), str))
    task = expect(fields["task"], str)
    return TypedLoss(_formula(fields, variables_of(task)), task, **constants)


def write_family(family: Family) -> object:
    if isinstance(family, Network):
        return {"kind": "network", "hidden": family.hidden, "activation": family.activation}
    if isinstance(family, Curve):
        typed = {"typed": sorted(family.typed)} if family.typed else {}
        return {"kind": "curve", "formula": family.formula, "start": family.given, **typed}
    return {"kind": "function", "formula": family.formula} if isinstance(family, Function) else None


def read_family(written: object) -> Family:
    if written is None:
        return Linear()
    kind = expect(written, dict).get("kind")
    if kind == "network":
        fields = record(written, "kind", "hidden", "activation")
        return Network(list_of(fields["hidden"], int), expect(fields["activation"], str))
    if kind == "curve":
        fields = record(written, "kind", "formula", "start", typed=[])
        list_of(list(expect(fields["start"], dict)), str)
        curve = Curve(_formula(fields, "x"), **fields["start"])
        return curve.typed_in(list_of(fields["typed"], str))
    require(kind == "function")
    formula = _formula(record(written, "kind", "formula"), "xy")
    try:
        return Function(formula)
    except InputError as error:
        if error.key != "formula.error.variable_count":
            raise
        # Up to version 2 a function could be a constant.
        return Function(f"{formula} + 0x + 0y")


def _formula(fields: Mapping[str, object], variables: str) -> str:
    """Up to version 2, e^-k*x was taken for e^(-k)*x without asking. It keeps that meaning."""
    return with_closed_exponents(checked_text(expect(fields["formula"], str)), variables)
