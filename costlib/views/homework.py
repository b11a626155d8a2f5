"""What the Homework page says of a student's answers, and its plot of their path and ours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.checking.marking import Mark
from costlib.core.checking.paper import Own
from costlib.core.checking.reporting import distinct, named, telling_apart
from costlib.core.checking.search import MOST_STEPS_BY_HAND, Answer, Reason, Search
from costlib.core.checking.ways import RIGHT, Way
from costlib.core.descent.run import Run
from costlib.core.diagnosis.finding import Finding
from costlib.core.landscape.landscape import close_up
from costlib.text import Translator
from costlib.views.panels.curve import curve_panel
from costlib.views.panels.landscape import contour_panel
from costlib.views.panels.slope import slope_panel
from costlib.views.panels.style import key
from costlib.views.scenes import scene
from costlib.views.tracks import make_tracks
from costlib.views.wire import Json, numbers
from costlib.views.wording.working import Line, Working


@dataclass(frozen=True)
class Explanation:
    findings: Sequence[Finding]
    #: The first line at which the student's arithmetic and ours part: theirs, and then ours.
    parting: tuple[str, str] | None


def explained(
    search: Search, answer: Answer, reasons: Sequence[Reason], own: Own, t: Translator
) -> Explanation:
    findings = named(reasons, telling_apart(search, distinct(reasons), answer))
    return Explanation(findings, _parting(search, answer, reasons[0].way, own, t))


def worked_step(search: Search, step: int, with_gradient: bool, t: Translator) -> list[Line]:
    """From the step before to this one's parameters and cost."""
    working = Working(search.paper, t)
    with np.errstate(all="ignore"):
        here = search.step(RIGHT, step, {})
        lines = working.towards_the_next(search.step(RIGHT, step - 1, {})) if step else []
        lines += [*working.predictions(here.here), working.cost(here.here)]
        return lines + (working.slopes(here) if with_gradient else [])


def line_to_compare(search: Search, mark: Mark, t: Translator) -> str:
    """The first line that bears on the first wrong value, without its result."""
    answer, working = mark.answer, Working(search.paper, t)
    place = mark.is_right.index(False)
    is_earlier = answer.quantity == "params" and answer.step > 0
    step = search.step(RIGHT, answer.step - is_earlier, mark.own)
    with np.errstate(all="ignore"):
        if answer.quantity == "predictions":
            return working.predictions(step.here)[0].unfinished
        if answer.quantity == "cost":
            return working.cost(step.here).unfinished
        return working.slope(step.sources[place], place).unfinished


def _parting(
    search: Search, answer: Answer, way: Way, own: Own, t: Translator
) -> tuple[str, str] | None:
    working, is_params = Working(search.paper, t), answer.quantity == "params"
    known = [
        step for step, quantity in own if quantity == "params" and step <= answer.step - is_params
    ]
    first = max(known, default=0)

    def lines(of: Way, number: int) -> list[Line]:
        step = search.step(of, number, own)
        found = working.predictions(step.sources[working.places[0]])
        if number < answer.step:
            return found + working.towards_the_next(step)
        if answer.quantity == "gradient":
            return [*found, *working.slopes(step)]
        return [*working.predictions(step.here), working.cost(step.here, of.reading)]

    with np.errstate(all="ignore"):
        for number in range(first, min(answer.step + (not is_params), first + MOST_STEPS_BY_HAND)):
            for theirs, ours in zip(lines(way, number), lines(RIGHT, number), strict=False):
                if theirs.values.shape == ours.values.shape and not np.allclose(
                    theirs.values, ours.values, 1e-9
                ):
                    return str(theirs), ours.unfinished
    return None


def homework_scene(run: Run, answers: Sequence[Answer], t: Translator) -> Json:
    """Their path beside the true one or, where they have given only costs, their curve."""
    points = _their_points(run, answers)
    (track,) = make_tracks([run], [close_up(run, points)])
    costs = sorted((each.step, each.numbers[0]) for each in answers if each.quantity == "cost")
    if len(points) < 2 and len(costs) > 1:
        panel = curve_panel([track], t)
        ours, theirs = np.column_stack([track.steps, run.costs[track.steps]]), np.array(costs)
        up = panel["figure"]["layout"]["yaxis"]
        up["range"][1] = max(
            up["range"][1], min(1.06 * theirs[:, 1].max(), 10 * abs(up["range"][1]))
        )
    elif track.land.freedom == 1:
        panel = slope_panel([track], None, 0, t)
        with np.errstate(all="ignore"):
            ours, theirs = (
                np.column_stack([each[:, panel["along"]], run.objective.problem.value(each)])
                for each in (track.path, points)
            )
    else:
        panel = contour_panel([track], t)
        ours, theirs = track.land.plane.project(track.path), track.land.plane.project(points)
    panel["figure"]["data"] += [
        _path(ours, "current", "circle", "solid"),
        _path(theirs, "accent", "diamond-open", "dot"),
    ]
    legend = [key(t("homework.true_path"), "current", 0), key(t("homework.your_path"), "accent", 3)]
    return scene(
        t, [panel | {"layers": [], "tool": None, "toggle": None, "jump": None, "legend": legend}]
    )


def _their_points(run: Run, answers: Sequence[Answer]) -> Array:
    """The start, and each step's parameters with ours in the place of any blank."""
    given = sorted(
        (a for a in answers if a.quantity == "params" and a.step < len(run.costs)),
        key=lambda a: a.step,
    )
    own = [np.where(np.isnan(each.numbers), run.params[each.step], each.numbers) for each in given]
    return np.array([run.params[0], *own]).clip(-1e100, 1e100)


def _path(points: Array, colour: str, symbol: str, dash: str) -> Json:
    x, y = numbers(points.T)
    marker = {
        "color": f"@{colour}",
        "symbol": symbol,
        "size": 10 if len(points) < 30 else 4,
        "line": {"width": 2, "color": f"@{colour}"},
    }
    line = {"color": f"@{colour}", "width": 2, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": x,
        "y": y,
        "marker": marker,
        "line": line,
    }
