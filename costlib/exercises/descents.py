"""The exercises that ask for a run's own numbers: a gradient, and steps of several kinds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from costlib.core.arrays import read_only
from costlib.core.checking.search import Quantity, Search
from costlib.core.checking.slips import slips_for
from costlib.core.checking.ways import RIGHT, Way
from costlib.core.data.dataset import Dataset
from costlib.core.descent.descend import run_of
from costlib.core.descent.run import Run
from costlib.core.function import Function
from costlib.core.objective import Objective
from costlib.core.settings import Settings
from costlib.exercises.dice import Dice
from costlib.exercises.exercise import Ask, Exercise, Statement
from costlib.text import Translator
from costlib.views.wording.formulas import cost_formula, family_formula, model_formula
from costlib.views.wording.names import height_letter, parameter_names, parameter_order
from costlib.views.wording.working import Working

# Variants are rejected by these, so a change to them changes what every seed gives.
_IN_A_GRADIENT = ("sum.", "half.double", "half.half", "sign.error", "no_feature", "swapped")
_IN_A_STEP = (*_IN_A_GRADIENT, "sequential", "no_rate")


def paper_run(x: Sequence[Any], y: Sequence[float], course: str | None, **settings: Any) -> Run:
    """A run on a few rows as they are, under the course's conventions."""
    design = read_only(np.vstack([np.array(x, float), np.ones(len(y))]))
    data = Dataset(design, read_only(np.array(y, float)), ("x",), "y", None, np.arange(len(y)))
    own = Settings(settings.get("cost", "mse"), standardize=False, automatic=frozenset())
    own = own.changed(course=course, l2=0.0).changed(
        **{"learning_rate": 0.1, "steps": 1} | settings
    )
    return run_of(Objective.of(data, own), own)


def given_rows(run: Run, t: Translator) -> list[list[str]]:
    data = run.objective.data
    return [["x", *map(t.number, data.x[:, 0])], ["y", *map(t.number, data.y)]]


def given_formulas(run: Run, t: Translator) -> list[str]:
    # On a sheet J is all that is minimised, with any penalty.
    _, _, cost = cost_formula(run.objective.problem.cost, t, run.settings).partition("=")
    return [model_formula(run.settings, 1, t), f"J ={cost}"]


def gradient(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    run = paper_run(*_line(dice), course, start=(dice.whole(-2, 3), dice.whole(-2, 3)))
    return _about(run, "gradient", [(0, "cost"), (0, "gradient")], _IN_A_GRADIENT)


def steps(shape: Dice, dice: Dice, course: str | None, count: int | None = None) -> Exercise | None:
    count = count or shape.whole(1, 3)
    start, rate = (dice.pick((0, 1, 2)), dice.pick((0, 1, -1))), dice.pick((0.01, 0.02, 0.05, 0.1))
    run = paper_run(*_line(dice), course, start=start, learning_rate=rate, steps=count)
    asked: list[tuple[int, Quantity]] = [(step, "params") for step in range(1, count + 1)]
    return _about(
        run, "steps", [*asked, (count, "cost")], (*_IN_A_STEP, *["stale_gradient"] * (count > 1))
    )


def logistic_step(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    x = dice.distinct(-3, 4, 3)
    y = dice.pick(((0, 0, 1), (0, 1, 1), (1, 0, 0), (1, 1, 0), (0, 1, 0), (1, 0, 1)))
    chosen = {
        "start": (dice.whole(-2, 2) / 2, dice.whole(-2, 2) / 2),
        "learning_rate": dice.pick((0.2, 0.5, 1.0)),
    }
    run = paper_run(x, y, course, cost="binary_cross_entropy", **chosen)
    return _about(
        run,
        "logistic_step",
        [(0, "cost"), (1, "params")],
        ("sum.", "sign.error", "no_feature", "no_sigmoid", "log_base", "swapped"),
    )


def penalty(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    chosen: dict[str, Any] = {
        "start": (dice.whole(-2, 3), dice.whole(-2, 3)),
        "learning_rate": dice.pick((0.01, 0.02, 0.05)),
    }
    run = paper_run(*_line(dice), course, l2=dice.pick((1, 2, 3, 6)), **chosen)
    slips = (*_IN_A_STEP, "penalised_intercept", "half.penalty")
    return _about(run, "penalty", [(0, "cost"), (1, "params")], slips)


def function(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    names, has_momentum = shape.pick((["w"], ["x", "y"])), shape.pick((False, True))
    terms = [f"{dice.whole(2, 5)}({name} {dice.pick('+-')} {dice.whole(1, 6)})^2" for name in names]
    surface = Function(" + ".join([*terms, str(dice.whole(1, 9))]))
    rule: Any = (
        {"optimizer": "momentum", "momentum": dice.pick((0.5, 0.8, 0.9))} if has_momentum else {}
    )
    start, rate = tuple(dice.whole(-4, 4) for _ in names), dice.pick((0.02, 0.05, 0.1))
    run = run_of(
        surface, Settings(family=surface, start=start, learning_rate=rate, steps=2, **rule)
    )
    asked: list[tuple[int, Quantity]] = [(1, "params"), (2, "params"), (2, "cost")]
    return _about(run, "function", asked, ("half.half", "sign.update", "no_rate", "stale_gradient"))


def _line(dice: Dice) -> tuple[list[int], list[int]]:
    x, slope, level = dice.distinct(1, 5, 3), dice.whole(1, 3), dice.whole(-1, 5)
    return x, [slope * each + level + dice.pick((-1, 0, 1, 2)) for each in x]


def _about(
    run: Run, kind: str, asked: Sequence[tuple[int, Quantity]], slips: Sequence[str]
) -> Exercise | None:
    """None unless every step that is asked about lowers the cost."""
    last = max(step for step, _ in asked)
    if run.is_cut_short or (np.diff(run.costs[: last + 1]) >= 0).any():
        return None
    search, known = Search(run), slips_for(run)
    common = [next(slip for slip in known if slip.key.startswith(key)) for key in slips]
    ways = [Way.of(slip.changes) for slip in common]
    asks = []
    for step, quantity in asked:
        true, *slipped = (search.values(way, step, quantity, {}) for way in (RIGHT, *ways))
        assert true is not None
        for place in [0] if quantity == "cost" else parameter_order(run.objective):
            mistaken = [
                (s.message, float(own[place]))
                for s, own in zip(common, slipped, strict=True)
                if own is not None
            ]
            label = partial(_label, run, step if last else None, quantity, place)
            asks.append(Ask(label, float(true[place]), mistaken, (step, quantity, place)))
    identity = run.objective.data.design.tobytes(), run.objective.data.y.tobytes(), run.settings
    return Exercise(
        run, asks, partial(_statement, run, kind), partial(_solution, run, asked), identity
    )


def _label(run: Run, step: int | None, quantity: Quantity, place: int, t: Translator) -> str:
    letter, name = height_letter(run.objective), parameter_names(run.objective, t)[place]
    name = {"cost": letter, "params": name, "gradient": f"∂{letter}/∂{name}"}[quantity]
    return (
        name
        if step is None
        else t("exercise.at_step" if step else "exercise.at_start", name=name, step=step)
    )


def _statement(run: Run, kind: str, t: Translator) -> Statement:
    objective, settings, order = run.objective, run.settings, parameter_order(run.objective)
    names = parameter_names(objective, t)
    start = t.apart.join(f"{names[at]} = {t.number(run.params[0, at])}" for at in order)
    values = {
        "start": start,
        "rate": run.learning_rate,
        "count": settings.steps,
        "strength": settings.l2,
    }
    text = t(f"exercise.{kind}.text", **values)
    if not isinstance(objective, Function):
        return Statement(text, given_formulas(run, t), given_rows(run, t))
    if settings.rule.is_plain:
        return Statement(text, [family_formula(objective, t)])
    text += " " + t("exercise.function.momentum", momentum=settings.momentum)
    rule = [r"v \leftarrow \mu v + g", r"\theta \leftarrow \theta - \alpha v"]
    return Statement(text, [family_formula(objective, t), *rule])


def _solution(run: Run, asked: Sequence[tuple[int, Quantity]], t: Translator) -> list[str]:
    search, last = Search(run), max(step for step, _ in asked)
    working, lines = Working(search.paper, t), []
    for number in range(last + 1):
        step, own = search.step(RIGHT, number, {}), []
        if number < last or (number, "cost") in asked:
            own += working.predictions(step.here)
        if (number, "cost") in asked:
            own.append(working.cost(step.here))
        if number < last:
            own += working.towards_the_next(step)
        elif (number, "gradient") in asked:
            own += [*working.errors(step.here), *working.slopes(step)]
        if own and last:
            lines.append(t("exercise.from_step" if number else "exercise.from_start", step=number))
        lines += map(str, own)
    return lines
