"""Formulas as LaTeX. Their text is in the catalogues, with the rest of each cost's words."""

import math

from costlib.core.costs.registry import COSTS
from costlib.text import Translator
from costlib.text.catalogue import catalogue


def logarithm(base: float, t: Translator) -> str:
    return r"\ln" if base == math.e else rf"\log_{{{t.latex(base)}}}"


def cost_formula(
    cost: str, t: Translator, log_base: float = math.e, delta: float = 1.0, l2: float = 0.0
) -> str:
    formula = catalogue(t.language)[f"cost.{cost}.formula"].replace(r"\DELTA", t.latex(delta))
    if COSTS[cost].logarithmic:
        formula = formula.replace(r"\log", logarithm(log_base, t))
    if not l2:
        return f"J = {formula}"
    return rf"J + \lambda\lVert w\rVert^2 = {t.latex(l2)}\,\lVert w\rVert^2 + {formula}".replace(
        "+ -", "-"
    )


def update_rule(optimizer: str, t: Translator) -> str:
    return (
        rf"\begin{{aligned}}{catalogue(t.language)[f'optimizer.{optimizer}.rule']}\end{{aligned}}"
    )
