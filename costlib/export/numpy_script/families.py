"""A model as Python: its scores, and the way from their slopes back to its parameters."""

import re
from dataclasses import dataclass, field, replace

from costlib.core.expressions.parser import GREEK
from costlib.core.expressions.tree import Node, names_in
from costlib.core.expressions.writing import numpy_code
from costlib.core.families.formulas import Formula
from costlib.core.families.network import Network
from costlib.core.function import Function
from costlib.core.objective import Objective

_WORDS = {letter: word for word, letter in GREEK.items()}
#: Each activation of z, and its slope from its own value a.
_ACTIVATIONS = {
    "tanh": ("np.tanh(z)", "(1 - a**2)"),
    "relu": ("np.maximum(z, 0)", "(a > 0)"),
    "sigmoid": ("np.exp(-np.logaddexp(0, -z))", "a * (1 - a)"),
}
_NETWORK = """\
def layers(theta):
    # $layers
    ends = np.cumsum([units * (inputs + 1) for inputs, units in zip(SIZES, SIZES[1:])])
    return [part.reshape(units, -1) for part, units in zip(np.split(theta, ends), SIZES[1:])]


def inputs_of_each_layer(theta, X):
    inputs = [X]
    for layer in layers(theta)[:-1]:
        z = inputs[-1] @ layer.T
        inputs.append(np.column_stack([{activation}, np.ones(len(X))]))
    return inputs


def scores(theta, X):
    return inputs_of_each_layer(theta, X)[-1] @ layers(theta)[-1]{last}


def backward(theta, X, slopes):
    slopes, gradients = slopes.reshape(len(X), -1), []
    for layer, inputs in zip(layers(theta)[::-1], inputs_of_each_layer(theta, X)[::-1]):
        gradients.insert(0, (slopes.T @ inputs).ravel())
        a = inputs[:, :-1]
        slopes = slopes @ layer[:, :-1] * {slope}  # $backward
    return np.concatenate(gradients)"""


@dataclass(frozen=True)
class FamilyCode:
    scores: str = "X @ theta"
    #: Each takes the rows' slopes, or their bends, in the place of `{}`.
    gradient: str = "X.T @ {} / len(y)"
    hessian: str = "X.T * {} @ X / len(y)"
    is_weight: str = "np.append(np.ones(len(FEATURES)), 0)"
    functions: list[str] = field(default_factory=list)
    constants: dict[str, object] = field(default_factory=dict)
    #: The formulas among its functions.
    trees: tuple[Node, ...] = ()


def family_code(objective: Objective) -> FamilyCode:
    family = objective.family
    if isinstance(family, Network):
        activation, slope = _ACTIVATIONS[family.activation]
        code = _NETWORK.format(
            activation=activation, slope=slope, last=".T" if family.outputs > 1 else "[0]"
        )
        is_weight = "np.concatenate([([1] * n + [0]) * k for n, k in zip(SIZES, SIZES[1:])])"
        constants: dict[str, object] = {"SIZES": list(family.sizes)}
        scores, gradient = "scores(theta, X)", "backward(theta, X, {}) / len(y)"
        if family.shape.is_scaled:
            constants |= {"LEVEL": family.shape.level, "REACH": family.shape.reach}
            scores, gradient = f"LEVEL + REACH * {scores}", f"REACH * {gradient}"
        return FamilyCode(scores, gradient, "", is_weight, [code], constants)
    if isinstance(family, Formula):
        return _curve_code(family)
    linear = (
        FamilyCode("X @ theta.T", "({}).T @ X / len(y)") if family.outputs > 1 else FamilyCode()
    )
    return (
        linear
        if objective.settings.intercept
        else replace(linear, is_weight="np.ones(len(FEATURES))")
    )


def function_code(family: Function, with_hessian: bool) -> list[str]:
    names = {
        name: name if name in ("x", "y") else identifier(name, f"p{place}")
        for place, name in enumerate(family.names, 1)
    }

    def defined(name: str, result: str) -> str:
        return f"def {name}(theta):\n    [{', '.join(names.values())}] = theta\n    return {result}"

    def listed(trees: list[Node]) -> str:
        return f"[{', '.join(numpy_code(tree, names.__getitem__) for tree in trees)}]"

    functions = [defined("cost", numpy_code(family.tree, names.__getitem__))]
    functions.append(
        defined("gradient", f"np.nan_to_num(np.array({listed(family.slopes)}, float))")
    )
    if with_hessian:
        functions.append(
            defined("hessian", f"np.reshape({listed(family.bends)}, (len(theta), -1))")
        )
    return functions


def identifier(name: str, prefix: str) -> str:
    """The grammar lets only letters, digits and `_` into a name. The prefix keeps it from ours."""
    return prefix + "_" + re.sub(r"[^\w]|[^\x00-\x7f]", "", _WORDS.get(name, name))


def _curve_code(family: Formula) -> FamilyCode:
    names = {name: identifier(name, f"p{place}") for place, name in enumerate(family.names, 1)}

    def written(tree: Node) -> str:
        code = numpy_code(tree, lambda name: names.get(name, name))
        return code if "x" in names_in(tree) else f"np.full(len(x), {code})"

    unpack = f"    x, [{', '.join(names.values())}] = X[:, 0], theta"
    columns = [f"        {written(slope)}," for slope in family.slopes]
    functions = [
        f"def scores(theta, X):\n{unpack}\n    return {written(family.tree)}",
        "\n".join(
            [
                "def jacobian(theta, X):",
                "    # $jacobian",
                unpack,
                "    return np.nan_to_num(np.column_stack([",
                *columns,
                "    ]))",
            ]
        ),
    ]
    return FamilyCode(
        "scores(theta, X)",
        "jacobian(theta, X).T @ {} / len(y)",
        "jacobian(theta, X).T * {} @ jacobian(theta, X) / len(y)",
        f"np.ones({family.size})",
        functions,
        trees=(family.tree, *family.slopes),
    )
