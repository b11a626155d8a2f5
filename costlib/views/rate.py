"""What a control for the learning rate shows: the slider's rates, the limit, and remarks."""

import math

import numpy as np

from costlib.core.descent.auto_rate import rescaling
from costlib.core.descent.run import Run
from costlib.text import Translator
from costlib.text.numbers import write_number
from costlib.views.wire import Json

_TIDY = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_DECADES_BELOW, _DECADES_ABOVE = 3, 1


def rate_json(run: Run, t: Translator) -> Json:
    """As `stage/types.js` describes a `Rate`."""
    rate, options, limit = run.learning_rate, slider_rates(run, t), None
    if run.limit:
        kind = "sharp" if run.limit.is_sharp else "safe"
        text = t(f"rate.mark_{kind}", limit=run.limit.stated)
        limit = {"share": limit_share(options, run.limit.rate), "kind": kind, "text": text}
    return {
        "value": rate,
        "text": write_number(rate, t.decimal_mark, 4 if run.is_automatic else 10),
        "automatic": run.is_automatic,
        "options": options,
        "help": " ".join(rate_remarks(run, t)),
        "limit": limit,
    }


def slider_rates(run: Run, t: Translator) -> list[float]:
    """The tidy rates, and the rate in use wherever it falls."""
    # A slider tells its options apart by their labels.
    rate = run.learning_rate

    def looks_alike(option: float) -> bool:
        return math.isclose(option, rate, rel_tol=0.01) and t.number(option) == t.number(rate)

    return sorted([rate, *(option for option in tidy_rates(run) if not looks_alike(option))])


def tidy_rates(run: Run) -> list[float]:
    """Whole decades around the limit."""
    centre = run.limit.rate if run.limit else _yardstick(run) or run.learning_rate
    top = min(math.ceil(math.log10(centre)) + _DECADES_ABOVE, 299)
    bottom = max(top - _DECADES_ABOVE - _DECADES_BELOW - 1, -299)
    tidy = [float(f"{digit}e{power}") for power in range(bottom, top) for digit in _TIDY]
    return [*tidy, float(f"1e{top}")]


def limit_share(options: list[float], limit: float) -> float:
    """How far along the slider the limit lies."""
    share = (sum(option <= limit for option in options) - 0.5) / (len(options) - 1)
    return min(max(share, 0), 1)


def rate_remarks(run: Run, t: Translator) -> list[str]:
    remarks = []
    if limit := run.limit:
        sharp = "rate.limit" if run.is_steady else "rate.limit_if_constant"
        remarks.append(t(sharp if limit.is_sharp else "rate.safe", limit=limit.stated))
    return [*remarks, *surprises(run, t)] or [t("rate.no_limit")]


def surprises(run: Run, t: Translator) -> list[str]:
    """Where the rate in use is not simply the one that was expected."""
    remarks, factor = [], rescaling(run.objective.problem, run.settings)
    if run.is_automatic and factor != 1:
        cause = "base" if run.objective.problem.cost.logarithmic else "half"
        remarks.append(t(f"rate.rescaled_{cause}", factor=factor))
    if formula := run.settings.rate_formula:
        is_scaled = formula.own_rate not in (None, run.learning_rate)
        key = "rate.follows_scaled" if is_scaled else "rate.follows"
        remarks.append(t(key, formula=formula.formula, last=float(run.rates[-1])))
    if run.decay != 1:
        remarks.append(t("rate.decays", last=run.learning_rate * run.decay))
    return remarks


def _yardstick(run: Run) -> float | None:
    """Near the limit even where none is proven, which keeps the slider's range still."""
    problem = run.objective.problem
    steepness = problem.steepness
    if not problem.family.uses_data:
        with np.errstate(all="ignore"):
            bend = float(np.abs(problem.hessian(run.params[0])).sum(axis=1).max())
        steepness = bend if 1e-6 < bend < 1e9 else None
    return steepness and run.settings.rule.stable_rate(steepness)
