"""Builds expression trees in a simplified and numerically stable form.

`ln(cosh(r))` overflows at r = 800, and `ln(1 − sigmoid(z))` is −∞ at z = 50, though both have
ordinary values. `stable` replaces each such pair of functions with one that is safe.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from costlib.core.expressions.evaluation import OPERATIONS
from costlib.core.expressions.tree import ONE, ZERO, Node, name, number, substituted


def simple(op: str, *args: Node) -> Node:
    """Builds a node, folding constants and dropping identities such as x + 0 and x · 1."""
    if all(arg.op == "number" for arg in args) and op in OPERATIONS:
        with np.errstate(all="ignore"):
            value = float(OPERATIONS[op](*(np.float64(arg.value) for arg in args)))
        if math.isfinite(value):
            return number(value)
    return (_RULES[op](*args) if op in _RULES else None) or Node(op, *args)


def stable(op: str, *args: Node) -> Node:
    if op == "ln":
        return _logarithm(args[0])
    if op == "^" and args[0] is name("e"):
        return simple("exp", args[1])
    if op == "^" and args[0].op in ("sigmoid", "exp") and _may_be_fractional(args[1]):
        # Its slope would otherwise be ∞ times 0 where the base underflows.
        return simple("exp", simple("*", args[1], _logarithm(args[0])))
    if op == "-" and ONE in args:
        other = args[1] if args[0] is ONE else args[0]
        if other.op in ("sigmoid", "exp"):
            return _one_minus(other) if args[0] is ONE else simple("neg", _one_minus(other))
    if op == "abs" and args[0].op == "neg":
        return stable("abs", args[0].args[0])
    return args[0] if op == "abs" and is_positive(args[0]) else simple(op, *args)


def with_values(written: Node, known: Mapping[str, Node]) -> Node:
    """Substitutes the `known` values, rewrites `log` with `ln`, and returns the stable form."""
    base = known["base"]

    def build(op: str, *args: Node) -> Node:
        if op == "log":
            return simple("/", stable("ln", args[0]), simple("ln", base))
        return stable(op, *args)

    built = substituted(written, {"pi": number(math.pi), **known}, build)
    return substituted(built, {"e": number(math.e)}, simple)


def is_positive(node: Node) -> bool:
    """Whether the expression is positive for all values of its variables."""
    if node.op in ("+", "*", "/"):
        return all(map(is_positive, node.args))
    if node.op in ("^", "sqrt"):
        return is_positive(node.args[0])
    return float(node.value) > 0 if node.op == "number" else node.op in ("exp", "sigmoid", "cosh")


def _may_be_fractional(node: Node) -> bool:
    return node.op != "number" or float(node.value) % 1 != 0


def _one_minus(node: Node) -> Node:
    inner = node.args[0]
    if node.op == "sigmoid":
        return simple("sigmoid", simple("neg", inner))
    return simple("neg", simple("expm1", inner))


def _logarithm(node: Node) -> Node:
    op, args = node.op, node.args
    if op == "exp":
        return args[0]
    if op == "sigmoid":
        return simple("neg", simple("softplus", simple("neg", args[0])))
    if op in ("cosh", "!"):
        return simple("ln_cosh" if op == "cosh" else "ln_factorial", args[0])
    if op == "+" and ONE in args:
        other = args[1] if args[0] is ONE else args[0]
        return simple("softplus", *other.args) if other.op == "exp" else simple("log1p", other)
    if op == "+" and args[0].op == args[1].op == "exp":
        first, second = args[0].args[0], args[1].args[0]
        return simple("+", first, simple("softplus", simple("-", second, first)))
    if op in ("*", "/") and is_positive(node):
        return simple("+" if op == "*" else "-", *map(_logarithm, args))
    if op == "^" and is_positive(node):
        return simple("*", args[1], _logarithm(args[0]))
    if op == "where":
        return simple("where", args[0], *map(_logarithm, args[1:]))
    return simple("ln", node)


def _sum(a: Node, b: Node) -> Node | None:
    if ZERO in (a, b):
        return a if b is ZERO else b
    return simple("-", a, b.args[0]) if b.op == "neg" else None


def _difference(a: Node, b: Node) -> Node | None:
    if b is ZERO:
        return a
    if a is ZERO:
        return simple("neg", b)
    return simple("+", a, b.args[0]) if b.op == "neg" else None


def _negative(a: Node) -> Node | None:
    return a.args[0] if a.op == "neg" else None


def _product(a: Node, b: Node) -> Node | None:
    """Simplifies a · b. Zero times anything is zero, as in 0·log 0."""
    if ZERO in (a, b):
        return ZERO
    if ONE in (a, b):
        return a if b is ONE else b
    if signed := _factor_out_sign("*", a, b):
        return signed
    if b.op == "number" and a.op != "number":
        return simple("*", b, a)
    if b.op == "*" and b.args[0].op == "number":
        return simple("*", simple("*", b.args[0], a), b.args[1])
    if "/" in (a.op, b.op):
        quotient, other = (a, b) if a.op == "/" else (b, a)
        if quotient.args[0] is ONE:
            return simple("/", other, quotient.args[1])
    return None


def _quotient(a: Node, b: Node) -> Node | None:
    if a is ZERO or b is ONE:
        return a
    if a.op == "*" and a.args[0] is b and b.op == "number":
        return a.args[1]
    return _factor_out_sign("/", a, b)


def _factor_out_sign(op: str, a: Node, b: Node) -> Node | None:
    def negative(node: Node) -> bool:
        return node.op == "neg" or (node.op == "number" and float(node.value) < 0)

    if negative(a):
        return simple("neg", simple(op, simple("neg", a), b))
    return simple("neg", simple(op, a, simple("neg", b))) if negative(b) else None


def _power(a: Node, b: Node) -> Node | None:
    if b is ZERO or a is ONE:
        return ONE
    if a.op == "neg" and b.op == "number" and float(b.value) % 2 == 0:
        return simple("^", a.args[0], b)
    return a if b is ONE else None


def _where(condition: Node, then: Node, otherwise: Node) -> Node | None:
    if condition.op == "number":
        return then if condition.value else otherwise
    return then if then is otherwise else None


_RULES: dict[str, Callable[..., Node | None]] = {
    **{"+": _sum, "-": _difference, "neg": _negative, "*": _product, "/": _quotient},
    **{"^": _power, "where": _where},
}
