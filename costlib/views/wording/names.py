"""What parameters, costs and their units are called on screen."""

import math

from costlib.core.costs.registry import CostName, find_cost
from costlib.core.data.dataset import Dataset
from costlib.core.families.formulas import Curve, Surface
from costlib.core.families.network import Network
from costlib.core.function import Function
from costlib.core.objective import Objective
from costlib.text import Message, Translator
from costlib.text.translator import shorten

_UNITS = {math.e: "nats", 2: "bits", 10: "hartleys"}


def cost_name(cost: CostName, t: Translator, short: bool = False) -> str:
    """Plain text. In short, a typed loss goes by its formula."""
    if short and not isinstance(cost, str):
        return shorten(cost.formula, 40)
    return t(f"cost.{find_cost(cost).name}.{'short' if short else 'name'}")


def family_name(
    family: Network | Curve | Surface | None, t: Translator, by_formula: bool = False
) -> str:
    """Plain text."""
    if isinstance(family, Network):
        activation = Message(f"control.activation.{family.activation}")
        return t("group.network", units="–".join(map(str, family.hidden)), activation=activation)
    if family is None:
        return t("trait.linear")
    return shorten(family.formula, 40) if by_formula else t("group.curve")


def objective_name(objective: Objective, t: Translator) -> str:
    """Plain text: the cost and the target, or a bare function's formula."""
    if isinstance(objective, Function):
        return f"f(x, y) = {shorten(objective.formula, 80)}"
    return f"{cost_name(objective.cost, t)}: {shorten(objective.data.target, 60)}"


def height_letter(objective: Objective) -> str:
    return "J" if objective.problem.family.uses_data else "f"


def unit(cost: CostName, log_base: float, t: Translator) -> str:
    """Empty for a cost without a logarithm."""
    if not find_cost(cost).logarithmic:
        return ""
    return t(f"unit.{_UNITS.get(log_base, 'other')}", base=log_base)


def with_unit(label: str, objective: Objective, t: Translator) -> str:
    name = unit(objective.cost, objective.log_base, t)
    return f"{label} ({name})" if name else label


def height_title(objective: Objective, t: Translator) -> str:
    """A cost with a penalty added is an objective."""
    if not objective.problem.family.uses_data:
        return "f(x, y)"
    return with_unit(
        t("axis.objective" if objective.problem.penalty else "axis.cost"), objective, t
    )


def height_symbol(objective: Objective, t: Translator) -> str:
    """With its equals sign."""
    if objective.l1:
        return t("readout.objective_both" if objective.l2 else "readout.objective_l1")
    return t("readout.objective") if objective.l2 else f"{height_letter(objective)} ="


def feature_names(data: Dataset, longest: int) -> list[str]:
    """A long name loses its middle: its end, like its power, may be all that sets it apart."""

    def shortened(name: str) -> str:
        if len(name) > longest and name in data.origins:
            name = data.origins[name].column
        end = longest // 3
        return name if len(name) <= longest else shorten(name, longest - end) + name[-end:]

    return data.feature_names(shortened)


def parameter_names(objective: Objective) -> list[str]:
    if not objective.problem.family.is_linear:
        return [shorten(name, 28) for name in objective.problem.family.names]
    data = objective.data
    features = feature_names(data, 28)
    if objective.problem.family.outputs == 1:
        return ["w", "b"] if len(features) == 1 else [*(f"w[{name}]" for name in features), "b"]
    return [
        name
        for label in (shorten(label, 16) for label in data.classes.labels)
        for name in (*(f"w[{label}; {feature}]" for feature in features), f"b[{label}]")
    ]


def parameter_title(objective: Objective, index: int, t: Translator) -> str:
    name = parameter_names(objective)[index]
    if not objective.problem.family.is_linear:
        return name
    if name == "w":
        name = t("axis.weight", feature=feature_names(objective.data, 26)[0])
    elif name == "b":
        name = t("axis.intercept")
    return t("axis.standardised", name=name) if objective.standardize else name
