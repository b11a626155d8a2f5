"""Differentiates an expression tree by the textbook rules."""

from collections.abc import Callable, Sequence
from functools import partial

from costlib.core.errors import InputError
from costlib.core.expressions.algebra import simple
from costlib.core.expressions.tree import COMPARISONS, ONE, TWO, ZERO, Node, fold, name, number

_add, _subtract, _times, _over, _power = (partial(simple, op) for op in "+-*/^")
_minus = partial(simple, "neg")

#: The outer derivative f′(u) of each function, given u and f(u).
_OUTER: dict[str, Callable[[Node, Node], Node]] = {
    "exp": lambda u, f: f,
    "expm1": lambda u, f: simple("exp", u),
    "ln": lambda u, f: _over(ONE, u),
    "log": lambda u, f: _over(ONE, _times(u, Node("ln", name("base")))),
    "log10": lambda u, f: _over(ONE, _times(u, Node("ln", number(10)))),
    "log2": lambda u, f: _over(ONE, _times(u, Node("ln", TWO))),
    "log1p": lambda u, f: _over(ONE, _add(ONE, u)),
    "sqrt": lambda u, f: _over(ONE, _times(TWO, f)),
    "abs": lambda u, f: simple("sign", u),
    "sign": lambda u, f: ZERO,
    "floor": lambda u, f: ZERO,
    "ceil": lambda u, f: ZERO,
    "sin": lambda u, f: simple("cos", u),
    "cos": lambda u, f: _minus(simple("sin", u)),
    "tan": lambda u, f: _add(ONE, _power(f, TWO)),
    "asin": lambda u, f: _over(ONE, simple("sqrt", _subtract(ONE, _power(u, TWO)))),
    "acos": lambda u, f: _minus(_OUTER["asin"](u, f)),
    "atan": lambda u, f: _over(ONE, _add(ONE, _power(u, TWO))),
    "cosh": lambda u, f: simple("sinh", u),
    "sinh": lambda u, f: simple("cosh", u),
    "tanh": lambda u, f: _subtract(ONE, _power(f, TWO)),
    "sigmoid": lambda u, f: _times(f, simple("sigmoid", _minus(u))),
    "softplus": lambda u, f: simple("sigmoid", u),
    "ln_cosh": lambda u, f: simple("tanh", u),
}


def derivative(root: Node, variables: Sequence[str]) -> Node:
    """The derivative when all of `variables` rise together, as p and r = p − y do."""

    def visit(part: Node, slopes: list[Node]) -> Node:
        if not part.args:
            return ONE if part.value in variables else ZERO
        if part.op in COMPARISONS or all(slope is ZERO for slope in slopes):
            return ZERO
        return _operation_slope(part, slopes)

    return fold(root, visit)


def _operation_slope(part: Node, slopes: list[Node]) -> Node:
    op, args = part.op, part.args
    if op in ("+", "-", "neg"):
        return simple(op, *slopes)
    if op == "where":
        # Only the branch that is taken counts, so the other cannot make the slope NaN.
        return simple("where", args[0], *slopes[1:])
    if op in ("min", "max"):
        return _min_max_slope(op, args, slopes)
    if op in _OUTER:
        return _times(_OUTER[op](args[0], part), slopes[0])
    if len(args) == 1:
        raise InputError("formula.error.factorial")
    (a, b), (da, db) = args, slopes
    if op == "*":
        return _add(_times(da, b), _times(a, db))
    if op == "/":
        return _subtract(_over(da, b), _over(_times(a, db), _power(b, TWO)))
    by_base = _times(_times(b, _power(a, _subtract(b, ONE))), da)
    growth = ONE if a is name("e") else simple("ln", a)
    return _add(by_base, _times(_times(part, growth), db))


def _min_max_slope(op: str, args: Sequence[Node], slopes: list[Node]) -> Node:
    """The slope of min or max. A tie takes 0 if a side is constant, or else the mean slope."""
    wins, loses = (Node(sign, *args) for sign in ("><" if op == "max" else "<>"))
    if slopes[0] is ZERO:
        return simple("where", loses, slopes[1], ZERO)
    tied = ZERO if slopes[1] is ZERO else _over(_add(*slopes), TWO)
    return simple("where", wins, slopes[0], simple("where", loses, slopes[1], tied))
