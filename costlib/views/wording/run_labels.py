"""A run's settings in words: its label among other runs, and the heading of its page.

A setting needs only its words under `trait` in the catalogues: `trait.<name>` for a number, and
`trait.<name>_<value>` for a choice, for yes and no, or for None.
"""

from collections.abc import Callable, Sequence
from numbers import Real

import numpy as np

from costlib.core.courses import NOTATIONS
from costlib.core.descent.run import Run
from costlib.core.evaluation.decisions import border
from costlib.core.families.formulas import Formula
from costlib.core.optimizers import constants_of
from costlib.core.settings import DECLARED, Settings, Stage
from costlib.text import Translator
from costlib.text.numbers import DIGITS
from costlib.text.translator import shorten_apart
from costlib.views.wording.names import cost_name, family_name, unit
from costlib.views.wording.outcome import rate_text

_MOST_COORDINATES = 3
# The page's title names the cost, and its heading has other words for the rest of these.
_NOT_LISTED = ("cost", "optimizer", "learning_rate", "decay", "standardize", "held_out", "delta")


def run_labels(runs: Sequence[Settings], t: Translator) -> list[str]:
    """Names each run by the settings that differ among the runs to which they apply."""
    traits = {name: _trait(name, runs, t) for name in DECLARED}
    differing = [name for name, words in traits.items() if len(set(words) - {None}) > 1]
    if "course" in differing:
        # A course's name stands for the conventions that come with it.
        differing = [
            n for n in differing if any(r.conventions.get(n, ...) != getattr(r, n) for r in runs)
        ]
    # What changes only the view is named when nothing else tells the runs apart.
    named = [name for name in differing if DECLARED[name].stage < Stage.VIEW] or differing
    named = named or ["cost" if runs[0].uses_data else "family"]
    return [
        ", ".join(filter(None, words))
        for words in zip(*(traits[name] for name in named), strict=True)
    ]


def numbered_runs(indices: Sequence[int], t: Translator) -> str:
    """Lists runs by number, as in "Run 2" and "Runs 1, 3 and 4"."""
    *others, last = (index + 1 for index in indices)
    return t("compare.runs", count=len(indices), others=others, last=last)


def set_up(run: Run, t: Translator) -> str:
    """Says how a run was set up, for a page that has no controls to read the settings from."""
    objective, settings = run.objective, run.settings
    parts = [t(f"optimizer.{run.optimizer}.name"), f"α = {rate_text(run, t)}"]
    if (cost := objective.problem.cost).is_typed:
        parts.append(f"ℓ = {cost.expression}")
    parts += [f"{name} = {t.number(value)}" for name, value in cost.constants.items()]
    for name, value in settings.applying.items():
        is_usual = value == DECLARED[name].default and name not in constants_of(run.optimizer)
        is_in_the_title = name == "family" and not settings.uses_data
        if not (is_usual or is_in_the_title or name in _NOT_LISTED or name in cost.ranges):
            parts.append(_words(name, settings, [settings], DIGITS, t))
    if run.held_out:
        parts.append(t("share.page.held_out", count=len(run.held_out.data)))
    if objective.standardize:
        parts.append(t("share.page.standardised"))
    if settings.uses_data:
        parts.append(t("summary.rows", count=len(objective.data)))
    return " · ".join(filter(None, parts))


def _trait(name: str, runs: Sequence[Settings], t: Translator) -> list[str | None]:
    """One setting of each run, in enough digits to tell its values apart, if it applies."""
    values = {run.applying[name] for run in runs if name in run.applying}
    for digits in range(DIGITS, 18):
        words = [
            _words(name, run, runs, digits, t) if name in run.applying else None for run in runs
        ]
        if len(values) < 2:
            # The words may differ with the other settings, but this one sets no run apart.
            return words if name in ("cost", "family") else [None] * len(runs)
        if len(set(words) - {None}) >= len(values):
            return words
    return [_words(name, run, runs, DIGITS, t) if name in run.applying else None for run in runs]


def _words(name: str, run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    if special := _SPECIAL.get(name):
        return special(run, runs, digits, t)
    return _plain_words(name, getattr(run, name), digits, t)


def _plain_words(name: str, value: object, digits: int, t: Translator) -> str:
    if isinstance(value, bool) or not isinstance(value, Real):
        return t(f"trait.{name}_{value}".lower())
    shown = value if isinstance(value, int) else t.number(float(value), digits)
    return t(f"trait.{name}", value=shown, count=value)


def _cost(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    if isinstance(run.cost, str):
        return cost_name(run.cost, t, short=True)
    formulas = [each.cost.formula for each in runs if not isinstance(each.cost, str)]
    own = [f"{name} = {t.number(value, digits)}" for name, value in run.cost.constants.items()]
    return ", ".join([_among(run.cost.formula, formulas), *own])


def _family(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    if run.family.is_linear and run.degree > 1 and len({each.family for each in runs}) > 1:
        return t("trait.polynomial")
    if not isinstance(family := run.family, Formula):
        return family_name(family, t)
    others = [each for each in runs if isinstance(each.family, Formula)]
    name = _among(family.formula, [each.family.formula for each in others])  # type: ignore[attr-defined]
    twins = [each for each in others if each.family.formula == family.formula]  # type: ignore[attr-defined]
    if run.start or (len(runs) > 1 and all(each.family == family for each in twins)):
        return name
    # A curve carries its own start.
    return f"{name}, {_start(run, twins, digits, t)}" if run.uses_data else name


def _among(formula: str, formulas: list[str]) -> str:
    distinct = list(dict.fromkeys(formulas))
    return shorten_apart(distinct, 40)[distinct.index(formula)]


def _start(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    """Of a long start, this shows the coordinates in which it differs from the others."""
    if run.start is None and run.family.has_random_start:
        return t("trait.start_random")
    if not any(start := _point(run)):
        return t("trait.origin")
    others = [other for each in runs if len(other := _point(each)) == len(start)]
    # For each of the others, the first coordinate that sets this start apart from it.
    telling = {int(np.argmax(np.not_equal(start, other))) for other in others if other != start}
    places = [*telling, *(place for place in range(len(start)) if place not in telling)]
    count = len(start) if len(start) <= _MOST_COORDINATES + 1 else _MOST_COORDINATES
    shown = set(places[: max(count, len(telling))])
    parts = [t.number(x, digits) if place in shown else "…" for place, x in enumerate(start)]
    parts = [part for place, part in enumerate(parts) if part != "…" or place - 1 in {-1, *shown}]
    # A comma may be the decimal mark.
    return t("trait.start", point="; ".join(parts))


def _in_written_order(start: tuple[float, ...], run: Settings) -> tuple[float, ...]:
    is_first = run.family.is_linear and run.intercept and NOTATIONS[run.notation]
    return (*start[-1:], *start[:-1]) if is_first and run.task != "multiclass" else start


def _point(run: Settings) -> tuple[float, ...]:
    usual = tuple(run.family.start().tolist()) if run.family.is_formula else ()
    return _in_written_order(run.start or usual, run)


def _degree(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    has_one = run.family.is_linear or run.degree > 1
    return _plain_words("degree", run.degree, digits, t) if has_one else ""


def _decay(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    """With no decay asked for, a given rate is constant and an automatic one may shrink."""
    is_steady = run.decay == 1 or (run.decay is None and run.learning_rate)
    return t("trait.no_decay") if is_steady else _plain_words("decay", run.decay, digits, t)


def _l2(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    """Among runs that differ only in L2, λ needs no other name."""
    alone = len(runs) > 1 and not any(each.l1 for each in runs)
    if alone or run.l2:
        return _plain_words("l2" if alone else "named_l2", run.l2, digits, t)
    return "" if run.l1 else t("trait.no_penalty")


def _l1(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    if run.l1:
        return _plain_words("l1", run.l1, digits, t)
    return "" if any(each.l2 for each in runs) else t("trait.no_penalty")


def _log_base(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    is_named = digits == DIGITS and run.loss.logarithmic
    base = t.number(run.log_base, digits)
    return unit(run.loss, run.log_base, t) if is_named else t("unit.other", base=base)


def _threshold(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    shown = run.threshold if run.loss.gives_probabilities else border(run.threshold)
    return _plain_words("threshold", shown, digits, t)


def _fixed(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    values = [t.number(value, digits) for _, value in run.fixed or ()]
    places = [str(place + 1) for place, _ in run.fixed or ()]
    return t(
        "trait.fixed" if values else "trait.fixed_none", places=places, values="; ".join(values)
    )


def _schedule(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    return t("trait.schedule", formula=run.schedule) if run.schedule else t("trait.schedule_none")


def _case(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    values = [t.number(value, digits) for value in run.case or ()]
    return t("trait.case", values="; ".join(values)) if values else t("trait.case_none")


def _axes(run: Settings, runs: Sequence[Settings], digits: int, t: Translator) -> str:
    if not run.axes:
        return t("trait.axes_none")
    return t("trait.axes", across=run.axes[0] + 1, up=run.axes[1] + 1)


_SPECIAL: dict[str, Callable[[Settings, Sequence[Settings], int, Translator], str]] = {
    "cost": _cost,
    "family": _family,
    "log_base": _log_base,
    "optimizer": lambda run, runs, digits, t: t(f"optimizer.{run.optimizer}.short"),
    "degree": _degree,
    "decay": _decay,
    "l1": _l1,
    "l2": _l2,
    "start": _start,
    "threshold": _threshold,
    "axes": _axes,
    "fixed": _fixed,
    "schedule": _schedule,
    "case": _case,
    "course": lambda run, runs, digits, t: t(f"course.{run.course}.short".lower()),
    "penalty_factor": lambda run, runs, digits, t: f"λ{run.penalty_factor[1:]}",
}
