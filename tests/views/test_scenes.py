import json

import numpy as np
import pandas as pd
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from costlib.text import ENGLISH, Translator
from costlib.views.panels.arithmetic.inspector import inspector
from costlib.views.registry import Editing
from costlib.views.scenes import run_scene
from costlib.views.tracks import make_tracks
from costlib.views.wire import numbers, shown_numbers, to_json
from costlib.views.wording.equation import equation
from tests.datasets import dataset, houses, line_with_a_gap_code, random_data
from tests.seeds import seeds


def scene_of(run, inspected=False):
    (track,) = make_tracks([run], [costlib.landscape(run)])
    scene = run_scene(track, ENGLISH, Editing())
    if inspected:
        scene["inspector"] = inspector(track, np.arange(1, len(run.objective.data) + 1), ENGLISH)
    return json.loads(to_json(scene))


def fit_layers(scene):
    return {layer["type"] for layer in scene["panels"][0]["layers"]}


@pytest.mark.parametrize(
    ("cost", "features", "layer"),
    [
        ("mse", 1, "residuals"),
        ("mse", 2, "predicted"),
        ("binary_cross_entropy", 1, "curve"),
        ("cross_entropy", 1, "curve"),
        ("binary_cross_entropy", 2, "regions"),
        ("cross_entropy", 2, "regions"),
        ("cross_entropy", 3, "confusion"),
    ],
)
def test_the_fit_panel_suits_the_task(cost, features, layer):
    scene = scene_of(costlib.descend(costlib.Objective(random_data(cost, 40, features), cost)))
    assert [panel["kind"] for panel in scene["panels"]] == ["fit", "surface", "curve", "contour"]
    assert layer in fit_layers(scene)


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("rate", [1e-300, 1e3, 1e140, 1e300])
def test_any_rate_gives_a_scene_without_nan(cost, features, rate):
    objective = costlib.Objective(random_data(cost, 20, features), cost, standardize=False)
    run = costlib.descend(objective, learning_rate=rate, steps=12)
    assert scene_of(run, inspected=True)["finalCost"] == run.costs[-1]


def test_accuracy_counts_the_most_probable_class():
    data = random_data("cross_entropy", 50, 3)
    run = costlib.descend(costlib.Objective(data, "cross_entropy"))
    right = run.model.predict(data.x).argmax(axis=1) == data.y
    assert scene_of(run)["tracks"][0]["series"]["accuracy"][-1] == pytest.approx(100 * right.mean())


def test_accuracy_follows_a_positive_class_that_sorts_first():
    data = dataset([1, 2, 3, 4], ["aprovado", "aprovado", "reprovado", "reprovado"])
    run = costlib.descend(costlib.Objective(data, "binary_cross_entropy"))
    assert scene_of(run)["tracks"][0]["series"]["accuracy"][-1] == 100


def test_the_log_base_names_the_unit_on_every_axis_and_readout():
    data = random_data("binary_cross_entropy", features=1)
    scene = scene_of(costlib.descend(costlib.Objective(data, "binary_cross_entropy", 2)))
    assert all("(bits)" in json.dumps(panel["figure"]) for panel in scene["panels"][1:])
    assert scene["readouts"][0]["unit"] == " bits"


def test_inside_a_step_is_the_arithmetic_done_on_paper():
    objective = costlib.Objective(houses(), standardize=False)
    run = costlib.descend(objective, "momentum", 1e-5, 3, start=[1, 0])
    first, second = scene_of(run, inspected=True)["inspector"]["frames"][:2]
    # Predictions 50, 80, 120 miss by −100, −160, −250.
    assert first["worst"] == [2, 1, 0]
    assert first["examples"] == [[120, 62500, -500], [80, 25600, -320], [50, 10000, -200]]
    assert first["sums"]["mean"] == 32700
    assert [b for _, b in first["update"]] == pytest.approx([0, -340, 0, -340, 0.0034, 0.0034])
    assert first["update"][1][0] == pytest.approx(-(60000 + 25600 + 10000) / 3)
    assert second["update"][-1] == pytest.approx(run.params[2], rel=1e-6)


def test_what_the_plots_leave_out_is_said():
    run = costlib.descend(costlib.Objective(random_data("mse", 5000, 3)), steps=3000)
    remarks = " ".join(scene_of(run)["remarks"])
    assert "1000 of the 5000 rows" in remarks
    assert "skips" in remarks
    assert "4 parameters" in remarks


def test_users_text_is_not_markup_in_any_figure():
    name = '@current <a href="//x">%{x}</a>'
    frame = pd.DataFrame(
        {name: [1, 2, 3, 4], "b": [1, 0, 1, 0], "c": [3, 1, 2, 9], "y": [name, "n"] * 2}
    )
    for features in ([name], [name, "b", "c"]):
        data = costlib.Dataset.from_frame(frame, features, "y")
        run = costlib.descend(costlib.Objective(data, "binary_cross_entropy"))
        figures = json.dumps([panel["figure"] for panel in scene_of(run)["panels"]])
        assert "<a" not in figures
        assert "@current " not in figures


def test_the_equation_is_in_the_users_units_and_language():
    run = costlib.descend(costlib.Objective(houses()))
    assert equation(run.model, run, Translator("pt-BR")) == ["y = 3,149·x1 − 9,054"]


def test_the_equation_keeps_the_digits_that_years_need():
    data = dataset([2020, 2021, 2022, 2023], [0.12345, 1.35801, 2.59257, 3.82713])
    assert exact_equation(data) == "y = 1.23456·(x1 − 2021.5) + 1.97529"


def exact_equation(data, cost="mse"):
    run = costlib.descend(costlib.Objective(data, cost), steps=0)
    (line,) = equation(run.objective.minimum().model, run, ENGLISH)
    return line


def test_the_equation_keeps_a_feature_that_few_rows_have():
    x = np.column_stack([np.arange(5000) % 97, np.isin(np.arange(5000), [2, 3])])
    assert exact_equation(dataset(x, x @ [3, 500] + 20)) == "y = 3·x1 + 500·x2 + 20"


def test_the_equation_is_not_drowned_by_one_huge_target():
    slope, intercept = exact_equation(line_with_a_gap_code(), "mae")[4:].split("·x1 + ")
    assert [float(slope), float(intercept)] == pytest.approx([2, 1], abs=0.03)


def test_a_long_name_keeps_its_end_and_its_power():
    name = "Gross domestic product per capita, at purchasing power parity (US$)"
    frame = pd.DataFrame({name: [1, 2, 3, 4], "y": [2, 6, 12, 20]})
    line = exact_equation(costlib.Dataset.from_frame(frame, [name], "y").polynomial(2))
    assert "…" in line
    assert line.endswith("(US$)²")


def test_a_cost_of_nine_digits_reaches_the_stage_with_all_of_them():
    areas, prices = [50, 80, 120, 150, 95], [151300, 262700, 341900, 489100, 270300]
    least = np.polyfit(areas, prices, 1, full=True)[1][0] / 5
    run = costlib.descend(costlib.Objective(dataset(areas, prices)))
    scene = scene_of(run, inspected=True)
    assert round(scene["tracks"][0]["costs"][-1]) == round(least)
    assert round(scene["inspector"]["frames"][-1]["sums"]["mean"]) == round(least)


@pytest.mark.parametrize("digits", [4, 5])
def test_rounding_for_the_trip_changes_no_digit_on_screen(digits):
    random = np.random.default_rng(0)
    values = (random.normal(size=20_000) * 10 ** random.uniform(-8, 12, 20_000)).tolist()
    assert [ENGLISH.number(sent, digits) for sent in shown_numbers(values)] == [
        ENGLISH.number(value, digits) for value in values
    ]


@pytest.mark.parametrize("seed", seeds(20, 2))
def test_numbers_rounded_in_bulk_show_the_digits_that_python_writes(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=2_000) * 10.0 ** random.integers(-30, 30, 2_000)
    values = np.append(values, [0, 1.2344999, 0.99999996, 1e308, 123_456_789.4, 5e-324])
    for exact, sent, shown in zip(values, numbers(values), shown_numbers(values), strict=True):
        assert sent == pytest.approx(exact, rel=5.1e-7, abs=0)
        assert [f"{shown:.{digits}g}" for digits in (3, 4, 5)] == [
            f"{exact:.{digits}g}" for digits in (3, 4, 5)
        ]
