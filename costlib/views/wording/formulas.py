"""Formulas as LaTeX. A cost's comes from its expression, and an optimiser's from the catalogue."""

import math

from costlib.core.costs.checking import slope_variables
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import CostName, find_cost
from costlib.core.expressions.algebra import simple
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.parser import parse
from costlib.core.expressions.tree import ONE, TWO, Node, fold, name, names_in, substituted, uses
from costlib.core.expressions.writing import latex, latex_name
from costlib.core.families.formulas import Curve
from costlib.core.function import Function
from costlib.text import Translator
from costlib.text.catalogue import catalogue

# Written out, a derivative with more parts than this would fill the screen.
_LONGEST = 300


def logarithm(base: float, t: Translator) -> str:
    return r"\ln" if base == math.e else rf"\log_{{{t.latex(base)}}}"


def cost_formula(
    cost: CostName | Cost,
    t: Translator,
    log_base: float = math.e,
    l2: float = 0.0,
    l1: float = 0.0,
    weighted: bool = False,
) -> str:
    """The mean over the examples, with a sign or a number that divides every loss in front."""
    cost = cost if isinstance(cost, Cost) else find_cost(cost)
    loss, sign, divisor = parse(cost.expression), "", "m"
    if loss.op == "neg":
        loss, sign = loss.args[0], "-"
    if loss.op == "/" and loss.args[1].op == "number":
        loss, divisor = loss.args[0], latex(loss.args[1], t, {}, as_factor=True) + "m"
    if cost.logarithmic and not uses(loss, "log") and log_base != math.e:
        divisor += rf"\ln {t.latex(log_base)}"
    symbols = _symbols(cost, log_base, t, "i")
    spelt_out = substituted(loss, {"r": Node("-", name("p"), name("y"))})
    # An error that recurs is shorter as r.
    recurs = cost.expression.count("r") - cost.expression.count("where") > 1
    term = latex(loss if recurs else spelt_out, t, symbols, as_factor=True)
    term = rf"c_{{y_i}}\,{term}" if weighted else term
    formula = rf"{sign}\frac{{1}}{{{divisor}}}\sum_{{i=1}}^{{m}} {term}"
    given = [f"{latex_name(each)} = {t.latex(value)}" for each, value in cost.constants.items()]
    if recurs and "r" in names_in(loss):
        given.insert(0, f"r_i = {symbols['p']} - {symbols['y']}")
    if weighted:
        given.append(r"c_k = \frac{m}{K m_k}")
    formula = r";\ \ ".join([formula, *given])
    norms = {r"\lVert w\rVert_1": l1, r"\lVert w\rVert^2": l2}
    if not (norms := {norm: strength for norm, strength in norms.items() if strength}):
        return f"J = {formula}"
    marks = ["_1", "_2"] if len(norms) > 1 else [""]
    named = " + ".join(rf"\lambda{mark}{norm}" for mark, norm in zip(marks, norms, strict=True))
    penalty = " + ".join(rf"{t.latex(strength)}\,{norm}" for norm, strength in norms.items())
    return f"J + {named} = {penalty} {'' if sign else '+ '}{formula}"


def loss_formulas(cost: Cost, log_base: float, t: Translator) -> tuple[str, str]:
    """One example's loss as it was understood, and its derivative by the prediction."""
    loss, symbols = parse(cost.expression), _symbols(cost, log_base, t)
    by = slope_variables(cost)
    base = {"base": name("e")} if log_base == math.e else {}
    slope = substituted(derivative(loss, by), base, _for_reading)
    head = rf"\frac{{\partial \ell}}{{\partial {symbols[by[0]]}}}"
    written = latex(slope, t, symbols) if _length(slope) < _LONGEST else r"\dots"
    return rf"\ell = {latex(loss, t, symbols)}", f"{head} = {written}"


def family_formula(family: Curve | Function, t: Translator) -> str:
    head = r"\hat y" if isinstance(family, Curve) else "f(x, y)"
    return f"{head} = " + latex(parse(family.formula), t, {"log": r"\ln"})


def update_rule(optimizer: str, t: Translator) -> str:
    rule = catalogue(t.language)[f"optimizer.{optimizer}.rule"]
    return rf"\begin{{aligned}}{rule}\end{{aligned}}"


def _symbols(cost: Cost, log_base: float, t: Translator, row: str = "") -> dict[str, str]:
    index = f"_{row}" if row else ""
    prediction = r"\hat y" if cost.task == "regression" else "p"
    symbols = {each: each + index for each in ("yrz" if cost.task == "binary" else "yr")}
    symbols["p"] = prediction + index
    if cost.task == "multiclass" and row:
        symbols |= {"p": f"p_{{{row},y_{row}}}", "y": "1"}
    return symbols | {"log": logarithm(log_base, t), "base": t.latex(log_base)}


def _for_reading(op: str, *args: Node) -> Node:
    """Without ln e, and with one fraction bar where the rules left several."""
    a, b = args[0], args[-1]
    if (op, a) == ("ln", name("e")):
        return ONE
    if op == "*" and "/" in (a.op, b.op):
        (above, below), other = (a.args, b) if a.op == "/" else (b.args, a)
        return _for_reading("/", _for_reading("*", other, above), below)
    if op == "/" and a.op == "/":
        return _for_reading("/", a.args[0], _for_reading("*", a.args[1], b))
    return simple("^", a, TWO) if op == "*" and a is b else simple(op, *args)


def _length(root: Node) -> int:
    return fold(root, lambda _, lengths: 1 + sum(lengths))
