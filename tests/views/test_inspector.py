"""Inside a step: the update is done again by hand, from nothing but what the sheet shows."""

import re

import numpy as np
import pytest

import costlib
from costlib.core.optimizers import OPTIMIZERS
from costlib.text import ENGLISH, Translator
from costlib.views.panels.arithmetic.inspector import inspector
from costlib.views.static.figures import lone_track
from tests.datasets import houses, random_data

SETTINGS = {
    "momentum": {"momentum": 0.8},
    "rmsprop": {"rho": 0.95},
    "adam": {"beta1": 0.7, "beta2": 0.99999},
}


def sheet_of(run, t=ENGLISH):
    return inspector(lone_track(run), np.arange(len(run.objective.data)) + 1, t)


def on_screen(values):
    return np.vectorize(lambda value: float(f"{value:.5g}"))(values)


def read(sheet, step):
    """The table's rows by their labels, and the numbers that the sentences give by symbol."""
    frame, part = sheet["frames"][step], sheet["update"]
    sums = {name: f"{value:.5g}" for name, value in frame["sums"].items()}
    words = " ".join([part["title"], *part["lines"]]).format(**sums)
    words = words.replace("×10", "e").translate(str.maketrans("⁻⁰¹⁸", "-018"))
    given = re.findall(r"(\S+) = (\d+(?:\.\d+)?(?:e-\d+)?)", words)
    rows = dict(zip(sheet["quantities"], on_screen(frame["update"]), strict=True))
    return rows, {symbol: float(value) for symbol, value in given}


def by_hand(name, rows, given):
    """The rows that follow from the gradient and the memory, and then the direction."""
    g = rows["gradient g"]
    if name in ("momentum", "nesterov"):
        v = given["μ"] * rows["previous v"] + g
        ahead = {"g + μv": g + given["μ"] * v} if name == "nesterov" else {}
        return {"v ← μv + g": v, **ahead}
    if name == "adagrad":
        s = rows["previous s"] + g**2
        return {"s ← s + g²": s, "g/(√s + ε)": g / (s**0.5 + given["ε"])}
    if name == "rmsprop":
        s = given["ρ"] * rows["previous s"] + (1 - given["ρ"]) * g**2
        return {"s ← ρs + (1 − ρ)g²": s, "g/(√s + ε)": g / (s**0.5 + given["ε"])}
    if name == "adam":
        first, second, t = given["β₁"], given["β₂"], given["t"]
        m = first * rows["previous m"] + (1 - first) * g
        v = second * rows["previous v"] + (1 - second) * g**2
        m_hat, v_hat = m / (1 - first**t), v / (1 - second**t)
        return {
            "m ← β₁m + (1 − β₁)g": m,
            "v ← β₂v + (1 − β₂)g²": v,
            "m̂ = m/(1 − β₁ᵗ)": m_hat,
            "v̂ = v/(1 − β₂ᵗ)": v_hat,
            "m̂/(√v̂ + ε)": m_hat / (v_hat**0.5 + given["ε"]),
        }
    if name == "newton":
        return {"H⁺g": np.array([row for label, row in rows.items() if "H⁺, " in label]) @ g}
    return {"gd": {"gradient g": g}}[name]


@pytest.mark.parametrize("cost", ["mse", "binary_cross_entropy", "cross_entropy"])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_step_can_be_redone_from_the_numbers_shown(name, cost):
    objective = costlib.Objective(random_data(cost, 20, 2), cost, l2=0.01)
    run = costlib.descend(objective, name, 0.1, 400, decay=0.5, **SETTINGS.get(name, {}))
    sheet = sheet_of(run)
    for step in (0, 1, 2, 7):
        rows, given = read(sheet, step)
        worked = by_hand(name, rows, given)
        move = -given["α"] * list(worked.values())[-1]
        for label, values in (worked | {"change Δθ": move}).items():
            assert rows[label] == pytest.approx(values, abs=3e-4 * np.abs(values).max()), label
        reached = pytest.approx(run.params[step + 1], abs=3e-4 * np.abs(run.params[step + 1]).max())
        assert rows["current θ"] + move == reached
        assert rows["new θ"] == reached


def test_a_batchs_gradient_follows_from_the_rows_that_are_named():
    objective = costlib.Objective(houses(), standardize=False)
    sheet = sheet_of(costlib.descend(objective, learning_rate=1e-5, steps=5, batch_size=2))
    assert "{batch}" in sheet["update"]["lines"][-1]
    for frame in sheet["frames"]:
        terms = [
            slope * np.array([float(sheet["rows"][str(row)]["cells"][1]), 1])
            for row, (*_, slope) in zip(frame["worst"], frame["examples"], strict=True)
            if int(sheet["rows"][str(row)]["cells"][0]) in frame["batch"]
        ]
        assert frame["update"][1] == pytest.approx(np.mean(terms, axis=0), rel=1e-5)


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize(
    ("cost", "symbol"),
    [
        ("mse", "∂ℓ/∂ŷ"),
        ("mae", "∂ℓ/∂ŷ"),
        ("binary_cross_entropy", "∂ℓ/∂z"),
        ("sigmoid_mse", "∂ℓ/∂z"),
        ("cross_entropy", "∂ℓ/∂zₖ"),
    ],
)
def test_the_derivatives_are_headed_by_their_symbol(cost, symbol, language):
    run = costlib.descend(costlib.Objective(random_data(cost), cost), steps=1)
    assert sheet_of(run, Translator(language))["losses"]["heads"][-1] == symbol
