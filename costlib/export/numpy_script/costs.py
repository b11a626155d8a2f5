"""A cost as Python, written from its expression.

`$name` stands for a comment, which the catalogues hold under `share.script`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from costlib.core.costs.cost import Cost
from costlib.core.costs.scored import Scored, scored
from costlib.core.expressions.parser import parse
from costlib.core.expressions.tree import ONE, Node, name, names_in, number, uses
from costlib.core.expressions.writing import numpy_code
from costlib.core.objective import Objective
from costlib.export.numpy_script.families import FamilyCode, identifier

_HELPERS = {
    "sigmoid": "def sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))  # $sigmoid",
    "softplus": "def softplus(z):\n    return np.logaddexp(0, z)  # $softplus",
    "ln_cosh": "def ln_cosh(z):\n    return np.logaddexp(z, -z) - np.log(2)  # $ln_cosh",
    "ln_factorial": "ln_factorial = np.vectorize(lambda n: math.lgamma(n + 1))",
    "!": "factorial = np.vectorize(lambda n: math.gamma(n + 1))",
}
_LOG_SOFTMAX = """\
def log_softmax(z):
    z = z - z.max(axis=1, keepdims=True)  # $softmax
    return z - np.log(np.exp(z).sum(axis=1, keepdims=True))"""
#: How each name in a scored loss is worked out.
_VARIABLES = {
    "p": "p = {scores}",
    "r": "r = {scores} - y  # $residuals",
    "z": "z = {scores}",
    "t": "t = 2 * y - 1  # $sides",
    "m": "m = t * ({scores})  # $margins",
    "log_p": "log_p = log_softmax({scores})",
    "u": "u = np.sum(y * log_p, axis=1)  # $true_log",
}


@dataclass(frozen=True)
class CostCode:
    """Each of the three is its working lines, and then the expression that it comes to."""

    constants: dict[str, float]
    helpers: list[str]
    value: list[str]
    gradient: list[str]
    hessian: list[str]


def cost_code(objective: Objective, family: FamilyCode, with_hessian: bool) -> CostCode:
    cost = objective.problem.cost
    identifiers = _identifiers(cost)
    # A built-in cost is divided by ln(base) as a whole.
    base = objective.settings.log_base if cost.is_typed else math.e
    known = {each: name(code) for each, code in identifiers.items()} | {"base": number(base)}

    def in_the_score(expression: str) -> Scored:
        return scored(parse(expression), cost.task, cost.link, known)

    own = in_the_score(cost.expression)
    bend = ONE
    if with_hessian:
        bend = (
            in_the_score(cost.newton_expression).loss if cost.newton_expression else own.curvature
        )
    helpers = helpers_for(own.loss, own.slope, bend, *family.trees)
    if cost.task == "multiclass":
        helpers.append(_LOG_SOFTMAX)
    constants = {identifiers[each]: value for each, value in cost.constants.items()}
    weighted = bool(objective.settings.class_weight)
    lines = partial(_lines, cost, family, weighted)
    value = lines(
        {"loss": own.loss}, "np.average(loss, weights=c)" if weighted else "np.mean(loss)"
    )
    return CostCode(constants, helpers, value, *_derivatives(cost, family, lines, own.slope, bend))


def helpers_for(*trees: Node) -> list[str]:
    return [code for op, code in _HELPERS.items() if any(uses(tree, op) for tree in trees)]


def _derivatives(
    cost: Cost, family: FamilyCode, lines: Callable[..., list[str]], slope: Node, bend: Node
) -> tuple[list[str], list[str]]:
    if cost.task == "multiclass":
        hessian = lines({"slope": slope, "bend": bend}, "np.block(blocks) / len(y)")
        hessian[-1:-1] = [
            "p, K = np.exp(log_p), range(len(theta))",
            "def part(j, k):",
            "    pull = bend * (y - p)[:, j] * (y - p)[:, k]",
            "    pull -= slope * p[:, j] * ((j == k) - p[:, k])",
            "    return X.T * pull @ X",
            "blocks = [[part(j, k) for k in K] for j in K]",
        ]
        return lines(
            {"slope": slope}, family.gradient.format("(y - np.exp(log_p)) * slope[:, None]")
        ), hessian
    pull = "(t * slope)" if cost.task == "binary" else "slope"
    gradient = lines({"slope": slope}, family.gradient.format(pull))
    return gradient, lines({"bend": bend}, family.hessian.format("bend"))


def _lines(
    cost: Cost, family: FamilyCode, weighted: bool, trees: dict[str, Node], result: str
) -> list[str]:
    needed = {each for tree in trees.values() for each in names_in(tree)}
    needed |= {"binary": {"t"}, "multiclass": {"log_p"}}.get(cost.task, set())
    lines = [
        code.format(scores=family.scores) for each, code in _VARIABLES.items() if each in needed
    ]
    if weighted:
        classes = "y.argmax(axis=1)" if cost.task == "multiclass" else "y.astype(int)"
        lines.append(f"c = CLASS_WEIGHTS[{classes}]  # $class_weights")
    for label, tree in trees.items():
        code = numpy_code(tree)
        if not {*names_in(tree)} & {"y", *_VARIABLES}:
            code = f"np.full(len(y), {code})"
        if weighted and label != "loss":
            code = f"c * ({code})"
        if label == "slope" and cost.is_typed and not cost.smooth:
            code = f"np.nan_to_num({code})  # $cusp"
        lines.append(f"{label} = {code}")
    return [*lines, result]


def _identifiers(cost: Cost) -> dict[str, str]:
    if not cost.is_typed:
        return {each: identifier(each, "")[1:].upper() for each in cost.constants}
    return {each: identifier(each, f"C{place}") for place, each in enumerate(cost.constants, 1)}
