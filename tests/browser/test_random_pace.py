"""A seeded visitor who never waits. The app must end where the same actions, in order, lead."""

import os
import random

import pytest

from costlib.workspace.editing.drawing import blank
from tests.browser.harness import (
    PENALTY,
    StageDriver,
    choose,
    flip_standardising,
    pick_run,
    saved_workspace,
    settle,
    type_in,
)
from tests.browser.line import line_to
from tests.seeds import seeds

ACTIONS = int(os.environ.get("PACE_ACTIONS", "24"))
SEEDS = seeds(3, few=1)
COSTS = {"mse": "Mean squared", "mae": "Mean absolute", "half_mse": "½ MSE"}
OPTIMIZERS = {"adam": "Adam", "rmsprop": "RMSprop", "nesterov": "Nesterov", "adagrad": "AdaGrad"}
TALL = {"viewport": {"width": 1366, "height": 1250}}
WHERE_IS = """([x, y]) => {
    const plot = document.querySelector("[data-panel=fit] .js-plotly-plot");
    const { xaxis, yaxis } = plot._fullLayout, { left, top } = plot.getBoundingClientRect();
    return [left + xaxis._offset + xaxis.l2p(x), top + yaxis._offset + yaxis.l2p(y)];
}"""


def other_than(current, options, rng):
    return rng.choice([option for option in options if option != current])


def change_a_setting(page, settings, rng):
    """Does it on the page, and returns what it means."""
    name = rng.choice(["cost", "optimizer", "steps", "learning_rate", "standardize", "l2"])
    if name in ("cost", "optimizer"):
        words = COSTS if name == "cost" else OPTIMIZERS
        value = other_than(getattr(settings, name), words, rng)
        choose(page, "Cost function" if name == "cost" else "Optimiser", words[value])
    elif name == "standardize":
        value = not settings.standardize
        flip_standardising(page)
    else:
        value = rng.randrange(20, 400) if name == "steps" else rng.randrange(1, 9999) / 100_000
        labels = {"steps": "Steps", "learning_rate": "Learning rate α", "l2": PENALTY}
        type_in(page, labels[name], value)
    return {name: value}


def pause(page, rng):
    page.wait_for_timeout(rng.uniform(0, 500))


@pytest.mark.parametrize("latency", [0.3, 0])
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.few_cases(1)
def test_drawing_and_settings_in_the_explorer(visit, server, seed, latency):
    rng, expected, drawn = random.Random(seed), blank(False), []
    spots = [(x + 0.5, y + 0.5) for x in range(10) for y in range(1, 9)]
    rng.shuffle(spots)

    def draw():
        drawn.append(spots.pop())
        page.mouse.click(*page.evaluate(WHERE_IS, drawn[-1]))

    with line_to(server, latency) as line:
        page = visit(line.address, device=TALL)
        stage = StageDriver(page).ready()
        with stage.repainted():
            page.get_by_role("button", name="Draw points").click()
        while len({x for x, _ in drawn}) < 2:
            draw()
        settle(page)
        for _ in range(ACTIONS):
            if rng.random() < 0.5 and spots:
                draw()
            else:
                expected = expected.with_settings(**change_a_setting(page, expected.settings, rng))
            pause(page, rng)
        draw()
        got = saved_workspace(page)
    assert got.settings == expected.settings
    assert got.source.table.frame["x"].tolist() == pytest.approx([x for x, _ in drawn], abs=0.1)


@pytest.mark.parametrize("latency", [0, 0.3])
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.few_cases(1)
def test_editing_runs_on_compare(visit, server, seed, latency):
    rng, index = random.Random(seed), 0
    with line_to(server, latency) as line:
        page = visit(f"{line.address}/compare", device=TALL)
        StageDriver(page).ready()
        expected = saved_workspace(page)
        runs = list(expected.comparison)
        for _ in range(ACTIONS // 4):
            index = other_than(index, range(3), rng)
            pick_run(page, index)
            # A person changes what they see, so they let the run's own values appear.
            settle(page, 300 + 2000 * latency)
            for _ in range(3):
                runs[index] = runs[index].changed(**change_a_setting(page, runs[index], rng))
                pause(page, rng)
        page.locator(".st-key-add-run button").first.click()
        got = saved_workspace(page)
    for ours, theirs in zip(got.comparison, (*runs, runs[index]), strict=True):
        assert ours == theirs
    assert got.settings == expected.settings
