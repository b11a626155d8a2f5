"""The exercise that shows a run's cost curve and path, and asks what went wrong."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.exercises.costs import words
from costlib.exercises.descents import paper_run
from costlib.exercises.dice import Dice
from costlib.exercises.exercise import Ask, Exercise, Statement
from costlib.text import Translator

#: Each cause, with rates that show it as shares of the limit.
_CAUSES = {
    "slow": (0.005, 0.008),
    "zigzag": (0.9, 0.92),
    "diverges": (1.03, 1.05),
    "noise": (0.4, 0.5),
    "fine": (0.3, 0.4),
}
_STEPS = 24
# In pixels, at twice the size on paper. A plot's box is left, top, right, bottom.
_SIZE, _BOXES = (1200, 400), ((50, 10, 570, 360), (660, 10, 1190, 360))


def reading(shape: Dice, dice: Dice, course: str | None) -> Exercise | None:
    cause, slope, level = dice.pick(list(_CAUSES)), dice.whole(-3, 3), dice.whole(-6, 6)
    x = [-dice.whole(2, 3), -1, 1, dice.whole(2, 3)]
    y = [
        slope * each + level + side * dice.whole(1, 3)
        for each, side in zip(x, (1, -1, -1, 1), strict=True)
    ]
    start = (slope + dice.pick((-3, -2, 2, 3)), level + dice.pick((-6, -5, 5, 6)))
    limit = paper_run(x, y, None).objective.stable_rate()
    assert limit
    chosen = {"learning_rate": round(dice.pick(_CAUSES[cause]) * limit, 4), "steps": _STEPS}
    rows = {"batch_size": 1, "shuffle": False} if cause == "noise" else {}
    run = paper_run(x, y, None, start=start, **chosen, **rows)
    rises = np.diff(run.costs) > 0.01 * run.costs[0]
    if cause == "noise" and (rises.sum() < 4 or run.costs[1:].max() > run.costs[0]):
        return None

    def statement(t: Translator) -> Statement:
        options = [t(f"exercise.reading.option.{name}") for name in _CAUSES]
        return Statement(t("exercise.reading.text"), options=options, picture=_picture(run))

    number = list(_CAUSES).index(cause) + 1
    ask = Ask(words("exercise.reading.which"), number, is_whole=True)
    solution = words(f"exercise.reading.why.{cause}", number=number)
    return Exercise(run, [ask], statement, lambda t: [solution(t)], (*x, *y, *start, cause))


def _picture(run: Run) -> bytes:
    """In greys, for a school's printer, and with no words, for any language."""
    image = Image.new("L", _SIZE, 255)
    curve = np.column_stack([np.arange(len(run.costs)), run.costs])
    bounds = np.array([[-0.5, -0.03 * run.costs.max()], [_STEPS + 0.5, 1.08 * run.costs.max()]])
    _plot(image, _BOXES[0], bounds, curve, [], ("t", "J"))

    # A quadratic's contours are ellipses about its minimum.
    hessian = run.objective.problem.hessian(run.params[0])
    best = run.params[0] - np.linalg.solve(hessian, run.objective.gradient(run.params[0]))
    reach = 1.2 * np.abs(run.params - best).max(axis=0)
    angles = np.linspace(0, 2 * np.pi, 60)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.inv(
        np.linalg.cholesky(hessian)
    )
    rings = [
        best + share * np.sqrt(reach @ hessian @ reach) * circle
        for share in (0.015, *np.linspace(0.15, 0.9, 6))
    ]
    _plot(image, _BOXES[1], np.array([best - reach, best + reach]), run.params, rings, ("", ""))
    image.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def _plot(
    image: Image.Image,
    box: tuple[int, ...],
    bounds: Array,
    path: Array,
    rings: list[Array],
    names: tuple[str, str],
) -> None:
    left, top, right, bottom = box
    plot = Image.new("L", size := (right - left, bottom - top), 255)
    pen = ImageDraw.Draw(plot)

    def pixels(points: Array) -> list[float]:
        shares = (points - bounds[0]) / (bounds[1] - bounds[0])
        return list(((shares * [1, -1] + [0, 1]) * size).ravel().tolist())

    for ring in rings:
        pen.line(pixels(ring), fill=165, width=2)
    pen.line(dots := pixels(path), fill=0, width=3)
    pen.circle(dots[:2], 11, outline=0, width=3)
    for dot in zip(dots[::2], dots[1::2], strict=True):
        pen.circle(dot, 4, fill=0)
    pen.rectangle((0, 0, size[0] - 1, size[1] - 1), outline=90, width=2)
    image.paste(plot, (left, top))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(28)
    pen.text(((left + right) / 2, bottom + 20), names[0], 0, font, "mm")
    pen.text((left - 22, (top + bottom) / 2), names[1], 0, font, "mm")
