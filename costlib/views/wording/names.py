"""What parameters, costs and their units are called on screen."""

import math

from costlib.core.arrays import Array
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import CostName, find_cost
from costlib.core.courses import course_named, written_order
from costlib.core.data.dataset import Dataset
from costlib.core.families.family import Family
from costlib.core.families.formulas import Formula
from costlib.core.families.network import Network
from costlib.core.function import Function
from costlib.core.objective import Objective
from costlib.core.settings import Settings
from costlib.text import ENGLISH, Message, Translator
from costlib.text.translator import shorten, shorten_apart

_UNITS = {math.e: "nats", 2: "bits", 10: "hartleys"}


def cost_name(cost: CostName, t: Translator, short: bool = False) -> str:
    """Plain text. In short, a typed loss goes by its formula."""
    if short and not isinstance(cost, str):
        return shorten(cost.formula, 40)
    return t(f"cost.{find_cost(cost).name}.{'short' if short else 'name'}")


def family_name(family: Family, t: Translator) -> str:
    """Plain text."""
    if isinstance(family, Network):
        activation = Message(f"control.activation.{family.activation}")
        return t("group.network", units="–".join(map(str, family.hidden)), activation=activation)
    if not isinstance(family, Formula):
        return t("trait.linear")
    return t("group.curve")


def objective_name(objective: Objective, t: Translator) -> str:
    """Plain text: the cost and the target, or a bare function's formula."""
    if isinstance(objective, Function):
        return f"{function_head(objective)} = {shorten(objective.formula, 80)}"
    return f"{cost_name(objective.cost, t)}: {shorten(objective.data.target, 60)}"


def function_head(function: Objective) -> str:
    names = (function.family.names[at] for at in parameter_order(function))
    return f"{height_letter(function)}({', '.join(names)})"


def calls_the_whole_j(settings: Settings) -> bool:
    """Courses give the name J to the cost with its penalty, and we to the cost alone."""
    return bool(settings.course) or (settings.penalty_factor, settings.notation) != ("1", "w_b")


def height_letter(objective: Objective) -> str:
    """A function of x or y is f, as in calculus, and one of parameters is a cost."""
    family = objective.family
    return "J" if family.uses_data or not family.names[0].startswith(("x", "y")) else "f"


def unit(cost: CostName | Cost, log_base: float, t: Translator) -> str:
    """Empty for a cost without a logarithm."""
    if not (cost if isinstance(cost, Cost) else find_cost(cost)).logarithmic:
        return ""
    return t(f"unit.{_UNITS.get(log_base, 'other')}", base=log_base)


def with_unit(label: str, objective: Objective, t: Translator) -> str:
    name = unit(objective.problem.cost, objective.settings.log_base, t)
    return f"{label} ({name})" if name else label


def height_title(objective: Objective, t: Translator) -> str:
    """A cost with a penalty added is an objective."""
    if not objective.family.uses_data:
        return function_head(objective)
    return with_unit(
        t("axis.objective" if objective.problem.penalty else "axis.cost"), objective, t
    )


def height_symbol(objective: Objective, t: Translator) -> str:
    """With its equals sign."""
    if calls_the_whole_j(objective.settings):
        return "J ="
    if objective.settings.l1:
        return t("readout.objective_both" if objective.settings.l2 else "readout.objective_l1")
    return t("readout.objective") if objective.settings.l2 else f"{height_letter(objective)} ="


def feature_names(data: Dataset, longest: int) -> list[str]:
    """A long name loses its middle: its end, like its power, may be all that sets it apart."""

    def shortened(name: str, longest: int) -> str:
        if len(name) > longest and name in data.origins:
            name = data.origins[name].column
        end = longest // 3
        return name if len(name) <= longest else shorten(name, longest - end) + name[-end:]

    inputs = data.features[: data.inputs]
    return data.feature_names(
        dict(zip(inputs, shorten_apart(inputs, longest, shortened), strict=True)).__getitem__
    )


def centred_names(
    data: Dataset, origin: Array | None, t: Translator, longest: int = 1_000
) -> list[str]:
    """The terms' names with each input counted from its origin, as in (year − 2020)²."""
    if origin is None:
        return feature_names(data, longest)
    names = {
        own: f"({name} {'−' if at > 0 else '+'} {t.number(abs(at), 15)})" if at else name
        for own, name, at in zip(data.features, feature_names(data, longest), origin, strict=False)
    }
    return data.feature_names(names.__getitem__)


def parameter_names(
    objective: Objective, t: Translator = ENGLISH, in_full: bool = False
) -> list[str]:
    """In the library's order. Unless they are `in_full`, long names are cut short."""
    family, data, settings = objective.family, objective.data, objective.settings
    if not family.is_linear:
        return family.names if in_full else shorten_apart(family.names, 28)
    features = list(data.features) if in_full else feature_names(data, 28)
    labels = [""] if family.outputs == 1 else list(data.classes.labels)
    weight = t(f"notation.{settings.notation}.weight")
    intercept = t(f"notation.{settings.notation}.intercept")
    is_numbered = settings.notation in ("theta", "beta")
    names: list[str] = []
    for label in labels if in_full else shorten_apart(labels, 16):
        for number, feature in enumerate(features, 1):
            if is_numbered or (settings.course and len(features) > 1 and weight == "w"):
                names.append(_indexed(f"{weight}{number}", label))
            else:
                is_alone = len(features) == 1 and not (label or in_full)
                names.append(_indexed(weight, label, "" if is_alone else feature))
        if settings.intercept:
            names.append(_indexed(intercept, label))
    return names


def _indexed(name: str, *indices: str) -> str:
    return f"{name}[{'; '.join(filter(None, indices))}]" if any(indices) else name


def parameter_order(objective: Objective) -> list[int]:
    """The positions of the parameters as the notation lists them."""
    return written_order(objective.family, objective.settings.notation)


def prediction_name(settings: Settings) -> str:
    own = course_named(settings.course).prediction or ("h" if settings.notation == "theta" else "")
    if own and settings.task != "multiclass":
        return own
    return "ŷ" if settings.task == "regression" else "p"


def parameter_title(objective: Objective, index: int, t: Translator) -> str:
    name, family = parameter_names(objective, t)[index], objective.family
    if not family.is_linear:
        return name
    if family.outputs == 1 and len(name) < 4:
        if family.is_weight[index]:
            name = t("axis.weight", name=name, feature=feature_names(objective.data, 26)[index])
        else:
            name = t("axis.intercept", name=name)
    return with_scaling(name, objective, t)


def with_scaling(parameter: str, objective: Objective, t: Translator) -> str:
    """Adds to a parameter's name that it is not in the user's units, if it is not."""
    key = "axis.orthogonal" if objective.settings.has_orthogonal_terms else "axis.standardised"
    return t(key, name="{}").format(parameter) if objective.standardize else parameter
