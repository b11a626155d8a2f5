"""Formulas as LaTeX. A cost's comes from its expression, and an optimiser's from the catalogue."""

import math

from costlib.core.costs.checking import slope_variables
from costlib.core.costs.cost import Cost
from costlib.core.costs.registry import CostName, find_cost
from costlib.core.courses import NOTATIONS
from costlib.core.expressions.algebra import simple
from costlib.core.expressions.derivative import derivative
from costlib.core.expressions.parser import parse
from costlib.core.expressions.tree import ONE, TWO, Node, fold, name, names_in, substituted, uses
from costlib.core.expressions.writing import latex, latex_name
from costlib.core.families.formulas import Curve
from costlib.core.function import Function
from costlib.core.settings import Settings
from costlib.text import Translator
from costlib.text.catalogue import catalogue
from costlib.views.wording.names import (
    calls_the_whole_j,
    height_letter,
    parameter_order,
    prediction_name,
)

# Written out, a derivative with more parts than this would fill the screen.
_LONGEST = 300
_USUAL = Settings()


def logarithm(base: float, t: Translator) -> str:
    return r"\ln" if base == math.e else rf"\log_{{{t.latex(base)}}}"


def cost_formula(cost: CostName | Cost, t: Translator, settings: Settings = _USUAL) -> str:
    """The mean or the sum over the examples, with a sign or a number that divides every loss in
    front. The `settings` give the conventions and the penalty."""
    cost, log_base = cost if isinstance(cost, Cost) else find_cost(cost), settings.log_base
    loss, sign, divisor = parse(cost.expression), "", "m" if settings.reduction == "mean" else ""
    if loss.op == "neg":
        loss, sign = loss.args[0], "-"
    if loss.op == "/" and loss.args[1].op == "number":
        loss, divisor = loss.args[0], latex(loss.args[1], t, {}, as_factor=True) + divisor
    if cost.logarithmic and not uses(loss, "log") and log_base != math.e:
        divisor += rf"\ln {t.latex(log_base)}"
    symbols = _symbols(cost, log_base, t, "i")
    if (own := prediction_name(settings)) in ("h", "f"):
        symbols["p"] = f"{own}(x_i)"
    spelt_out = substituted(loss, {"r": Node("-", name("p"), name("y"))})
    # An error that recurs is shorter as r.
    recurs = cost.expression.count("r") - cost.expression.count("where") > 1
    term = latex(loss if recurs else spelt_out, t, symbols, as_factor=True)
    term = rf"c_{{y_i}}\,{term}" if settings.class_weight else term
    formula = (
        sign + (rf"\frac{{1}}{{{divisor}}}" if divisor else "") + rf"\sum_{{i=1}}^{{m}} {term}"
    )
    given = [f"{latex_name(each)} = {t.latex(value)}" for each, value in cost.constants.items()]
    if recurs and "r" in names_in(loss):
        given.insert(0, f"r_i = {symbols['p']} - {symbols['y']}")
    if settings.class_weight:
        given.append(r"c_k = \frac{m}{K m_k}")
    return r";\ \ ".join([_with_the_penalty(formula, settings, t), *given])


def _with_the_penalty(formula: str, settings: Settings, t: Translator) -> str:
    norms = zip(_norms(settings, t), (settings.l1, settings.l2), strict=True)
    terms = {norm: strength for norm, strength in norms if strength}
    below = settings.penalty_factor.partition("/")[2]
    factors = [
        rf"\frac{{{t.latex(each)}}}{{{below}}}" if below else t.latex(each)
        for each in terms.values()
    ]
    whole = " + ".join(
        [formula, *(rf"{factor}\,{norm}" for factor, norm in zip(factors, terms, strict=True))]
    )
    if not terms or calls_the_whole_j(settings):
        return f"J = {whole}"
    marks = ["_1", "_2"] if len(terms) > 1 else [""]
    named = " + ".join(rf"\lambda{mark}{norm}" for mark, norm in zip(marks, terms, strict=True))
    return f"J + {named} = {whole}"


def _norms(settings: Settings, t: Translator) -> tuple[str, str]:
    """What L1 and L2 add up, in the notation's own symbols."""
    if (notation := settings.applying.get("notation", "w_b")) == "w_b":
        return r"\lVert w\rVert_1", r"\lVert w\rVert^2"
    is_word = notation == "slope"
    weight = rf"\text{{{t('notation.slope.weight')}}}" if is_word else rf"\{notation}_j"
    total = r"\sum " if is_word else r"\sum_{j \ge 1} "
    return rf"{total}\lvert {weight}\rvert", f"{total}{weight}^2"


def model_formula(settings: Settings, features: int, t: Translator) -> str:
    """A linear model in the notation's own symbols."""
    notation = settings.notation
    if notation in ("theta", "beta"):
        weight, intercept = rf"\{notation}_{{{{{{0}}}}}}", rf"\{notation}_0"
    elif notation == "slope":
        weight = rf"\text{{{{{t('notation.slope.weight')}}}}}_{{{{{{1}}}}}} \cdot"
        intercept = rf"\text{{{t('notation.slope.intercept')}}}"
    else:
        weight, intercept = "w_{{{1}}}", "b"
    terms = [
        weight.format(number, index := number if features > 1 else "") + f" x_{{{index}}}"
        for number in range(1, features + 1)
    ]
    terms = [terms[0], r"\dots", terms[-1]] if features > 3 else terms
    if settings.intercept:
        terms.insert(0 if NOTATIONS[notation] else len(terms), intercept)
    link, score = settings.loss.link, " + ".join(terms)
    head = {"ŷ": r"\hat y", "p": "p"}.get(own := prediction_name(settings), f"{own}(x)")
    if not link.saturates:
        return f"{head if settings.task == 'regression' else 'z'} = {score}"
    return rf"{head} = \operatorname{{{t(f'notation.link.{link.name}')}}}({score})"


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
    head = r"\hat y"
    if isinstance(family, Function):
        names = (latex_name(family.names[at]) for at in parameter_order(family))
        head = f"{height_letter(family)}({', '.join(names)})"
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
