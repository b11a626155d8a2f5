"""The numbers on the lessons' pages, against values worked out on paper or by NumPy."""

import math

import numpy as np
import pytest
from scipy.optimize import curve_fit
from sklearn.linear_model import QuantileRegressor

import costlib
from costlib.samples import sample_table
from costlib.views.lessons.parts import preview_model
from tests.lessons.reading import LESSONS, choose, formulas, open_lesson, press, type_in, typed
from tests.ui.driver import key, rerun, said, scenes, workspace


def polynomial_costs(degree):
    parts = costlib.Dataset.from_frame(sample_table("wave").frame, ["x"], "y").split(0.4)
    fit = np.polynomial.Polynomial.fit(parts[0].x[:, 0], parts[0].y, degree)
    return [np.mean((fit(part.x[:, 0]) - part.y) ** 2) for part in parts]


(V, W), _ = curve_fit(
    lambda x, v, w: v * np.tanh(w * x), *sample_table("s_curve").frame.to_numpy().T
)
WORKED = {
    "loss_and_cost": ["(2-7)^2=25", "(9+9+25+16+25)=16.8", r"1.5\cdotx+3\qquadJ=0.3"],
    "regression": ["3.1^2+1.7^2)=3.29", "(0.3+1.9+0.5+3.1+1.7)=1.5", "(8+7+6+5+6)=6.4"],
    "cross_entropy": [
        r"-0.2877\\-1.6094\\-2.9957",
        r"-y\cdot\lnp=0.2877nats",
        "0.2877nats=0.4150bits=0.1249hartleys",
        "(0.2877+0.2231+1.2040)=0.5716nats",
        "=1.0986nats",
    ],
    "binary": [r"-\ln(0.5)=0.6931nats=1.0000bits", r"-\ln(0.01)=4.6052nats", "=0.9801"],
    "networks": [rf"v={side * V:.2f}\qquadw={side * W:.2f}" for side in (1, -1)],
    "overfitting": [f"J={value:.4g}" for value in polynomial_costs(1) + polynomial_costs(12)],
}


@pytest.mark.parametrize(("language", "mark"), [("en", "."), ("pt-BR", ",")])
@pytest.mark.parametrize("lesson", LESSONS)
def test_the_worked_values_are_on_the_page(lesson, language, mark):
    app = open_lesson(lesson, language)
    shown = formulas(app)
    for value in WORKED[lesson]:
        assert value.replace(".", mark) in shown
    assert mark == "." or "." not in shown
    panels = [panel for scene in scenes(app).values() for panel in scene["panels"]]
    assert sum(panel["kind"] == "surface" for panel in panels) <= 1


def test_tries_are_kept_until_the_bottom_is_found():
    app = type_in(open_lesson("loss_and_cost"), "bowl-w", "4")
    assert "**16.8**. It can go lower" in said(app)
    type_in(app, "bowl-w", "2.5")
    tries = scenes(app)["bowl"]["values"]["line"]["tries"]
    assert np.array(tries) == pytest.approx(np.array([[1, 0, 16.8], [4, 0, 16.8], [2.5, 0, 3.3]]))
    assert "the least that any w gives is 3.3" in said(app)
    assert len(scenes(press(app, "forget-bowl"))["bowl"]["values"]["line"]["tries"]) == 1


def test_the_fog_lifts_and_the_minimum_can_be_typed():
    app = type_in(type_in(open_lesson("loss_and_cost"), "map-w", "1.5"), "map-b", "3")
    assert "no line does better than 0.3" in said(app)
    assert scenes(app)["map"]["panels"][1]["layers"][0]["type"] == "fog"
    rerun(app.toggle(key=key(app, "reveal-map")).set_value(True))
    assert "fog" not in [layer["type"] for layer in scenes(app)["map"]["panels"][1]["layers"]]


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1e400", "-0.1", "1.01"])
def test_a_bad_probability_is_refused_and_the_old_one_returns(text):
    app = type_in(open_lesson("binary"), "cat-p", text)
    assert [error.value for error in app.error] == ["Type a number from 0 to 1."]
    assert typed(app, "cat-p") == "0.5"


@pytest.mark.parametrize("text", ["1,125", "1.125"])
def test_either_mark_is_a_decimal_mark(text):
    app = type_in(open_lesson("loss_and_cost", "pt-BR"), "losses-w", text)
    assert typed(app, "losses-w") == "1,125"


@pytest.mark.parametrize(
    ("lesson", "box"),
    [
        ("cross_entropy", "flower-0"),
        ("cross_entropy", "base-p"),
        ("cross_entropy", "flowers-0-0"),
        ("loss_and_cost", "family-flower-0"),
        ("binary", "sure"),
        ("binary", "photos-0-0"),
        ("binary", "pair-p-1"),
    ],
)
def test_a_tiny_probability_has_its_own_loss(lesson, box):
    app = open_lesson(lesson)
    for text, loss in ("0.00004", "10.1266"), ("0.00001", "11.5129"):
        assert loss in formulas(type_in(app, box, text))
        assert typed(app, box) == text
        assert r"\infty" not in formulas(app)


def test_a_probability_next_to_one_is_shown_in_full():
    app = choose(type_in(open_lesson("binary"), "cat-p", "0.9999999999"), "cat", 0)
    assert r"-\ln(1-0.9999999999)=23.0259nats" in formulas(app)


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_box_rounds_what_is_typed(lesson):
    app = open_lesson(lesson)
    keys = [box.key for box in app.text_input if box.key.startswith("lesson-")]
    assert len(keys) > 1
    for box in (each.removeprefix("lesson-").removesuffix(":en") for each in keys):
        text = {"largest": "4.1234567891", "degree": "11"}.get(box, "0.1234567891")
        if ", " in typed(app, box):
            text = ", ".join([text] * len(typed(app, box).split(", ")))
        assert typed(type_in(app, box, text), box) == text


@pytest.mark.parametrize("text", ["1e-11", "1e-400", "0.99999999999999999999"])
def test_a_number_that_would_have_to_be_rounded_is_refused(text):
    app = type_in(open_lesson("binary"), "cat-p", text)
    assert "more than 10 decimal places" in app.error[0].value
    assert typed(app, "cat-p") == "0.5"


@pytest.mark.parametrize(
    ("rate", "verdict"),
    [
        (0.001, "α is too small"),
        (0.1, "This α works"),
        (0.148, "α is almost too large"),
        # 2/L = 2/(7 + √41)
        (0.152, "stable for α < 0.1492"),
    ],
)
def test_the_first_lessons_rate_can_be_too_small_or_too_large(rate, verdict):
    app = open_lesson("loss_and_cost")
    rerun(app.select_slider(key=key(app, "lesson-descent-slider")).set_value(rate))
    design, y = np.array([range(5), [1] * 5]).T, np.array([3, 4, 7, 7, 9])
    params = np.zeros(2)
    for _ in range(150):
        params -= rate * 2 * design.T @ (design @ params - y) / 5
    cost = np.mean((design @ params - y) ** 2)
    assert scenes(app)["descent"]["finalCost"] == pytest.approx(cost)
    assert verdict in said(app)
    assert workspace(press(app, "explore-loss_and_cost")).settings.learning_rate == rate


@pytest.mark.parametrize(
    ("language", "terms"),
    [("en", ["loss function", "cost function"]), ("pt-BR", ["função de perda", "função de custo"])],
)
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_lesson_uses_the_terms_that_learners_arrive_with(lesson, language, terms):
    text = said(open_lesson(lesson, language))
    assert [term for term in terms if term in text] == terms


def test_every_height_of_the_outlier_has_the_best_lines():
    scene = scenes(type_in(open_lesson("regression"), "outlier", "18.3"))["outlier"]
    points, solved = scene["values"]["points"], scene["values"]["solved"]
    assert solved[-1]["height"] == 18.3
    x = np.array([*points["x"], 8])
    for each in solved:
        y, (squared, absolute) = np.array([*points["y"], each["height"]]), each["best"]
        assert squared == pytest.approx(np.polyfit(x, y, 1))
        median = QuantileRegressor(alpha=0).fit(x[:, None], y).predict(x[:, None])
        assert np.abs(np.polyval(absolute, x) - y).sum() == pytest.approx(np.abs(median - y).sum())
    far = [each["best"][1] for each in solved if each["height"] > 8]
    assert np.ptp(far, axis=0) == pytest.approx([0, 0], abs=1e-8)


def test_the_top_salary_moves_the_mean_and_not_the_median():
    def stars(app):
        return [panel["legend"][0]["label"] for panel in scenes(app)["constant"]["panels"]]

    app = open_lesson("regression")
    assert stars(app) == ["mean: 5", "median: 3"]
    assert stars(type_in(app, "largest", "7")) == ["mean: 3.4", "median: 3"]


def test_half_the_cost_walks_the_same_path_at_twice_the_rate():
    app = open_lesson("regression")
    assert r"-30\\-12" in formulas(app)
    assert r"-15\\-6" in formulas(app)
    whole, half = scenes(app)["half"]["tracks"]
    assert half["series"]["u"][1] == whole["series"]["u"][1] / 2
    whole, half = scenes(choose(app, "factor", 2))["half"]["tracks"]
    assert [half["series"][axis] for axis in "uv"] == [whole["series"][axis] for axis in "uv"]
    assert half["costs"] == pytest.approx(np.array(whole["costs"]) / 2, rel=1e-6)
    assert "the two paths are the same" in said(app)


def test_a_flower_keeps_its_sum_and_follows_its_species():
    app = type_in(open_lesson("cross_entropy"), "flower-0", "0.8")
    assert scenes(app)["flower"]["values"]["p"] == [0.8, 0.16, 0.04]
    assert r"\lnp=0.2231nats" in formulas(app)
    assert rf"\lnp={-math.log(0.04):.4f}nats" in formulas(choose(app, "species", 2))
    assert "0.2231nats=0.3219bits=0.0969hartleys" in formulas(type_in(app, "base-p", "0.8"))
    assert r"-\log_10(0.8)=0.0969hartleys" in formulas(choose(app, "base", "10"))


@pytest.mark.parametrize(
    ("lesson", "box"),
    [
        ("cross_entropy", "flower-0"),
        ("cross_entropy", "base-p"),
        ("cross_entropy", "soft-p-0"),
        ("cross_entropy", "flowers-0-0"),
        ("binary", "cat-p"),
        ("binary", "photos-0-0"),
        ("binary", "pair-p-1"),
    ],
)
def test_no_chance_for_the_truth_is_infinite_and_the_page_says_why(lesson, box):
    app = type_in(open_lesson(lesson), box, "0")
    assert r"\inftynats" in formulas(app)
    assert "The loss is infinite" in said(app)
    assert "NaN" not in said(app)


def test_certainty_of_the_truth_costs_nothing():
    app = type_in(open_lesson("cross_entropy"), "flower-0", "1")
    assert r"\lnp=0.0000nats" in formulas(app)
    assert "that class adds nothing" in said(app)


def test_a_soft_truth_costs_its_entropy_at_best_with_any_number_of_classes():
    app = press(open_lesson("cross_entropy"), "add-class")
    y, p = (np.array(scenes(app)["soft"]["values"][name]) for name in "yp")
    assert (len(p), p.sum()) == (4, pytest.approx(1))
    assert f"={-y @ np.log(p):.4f}nats" in formulas(app)
    entropy = f"{-y[:3] @ np.log(y[:3]):.4f}"
    assert f"{entropy}+0.0000={entropy}nats" in formulas(press(app, "match"))
    press(press(app, "remove-class"), "remove-class")
    assert scenes(app)["soft"]["values"]["y"] == [0.6667, 0.3333]
    assert app.button(key="remove-class").disabled


def test_the_table_gives_the_mean_of_its_rows():
    app = press(open_lesson("cross_entropy"), "add-flowers")
    type_in(type_in(app, "flowers-3-0", "0.2"), "flowers-3-1", "0.1")
    rerun(app.selectbox(key=key(app, "lesson-flowers-3-truth")).set_value(2))
    assert f"={-np.log([0.75, 0.8, 0.3, 0.7]).mean():.4f}nats" in formulas(app)
    assert "=0.5716nats" in formulas(press(app, "remove-flowers"))


def test_the_followed_flower_is_predicted_by_the_runs_own_weights():
    app = open_lesson("cross_entropy")
    rerun(app.selectbox(key=key(app, "lesson-followed")).set_value(120))
    scene = scenes(app)["training"]
    (track,), points, past = scene["tracks"], scene["values"]["points"], scene["values"]["history"]
    petals = np.array([points["x"], points["y"]]).T
    features = [*(petals[120] - petals.mean(axis=0)) / petals.std(axis=0), 1]
    weights = np.exp(np.reshape(track["params"][-1], (3, 3)) @ features)
    assert past["y"] == [0, 0, 1]
    assert past["p"][0] == pytest.approx([1 / 3] * 3)
    assert past["p"][-1] == pytest.approx(weights / weights.sum(), abs=1e-5)
    assert past["p"][-1][2] > 0.9


def test_two_classes_give_one_number_by_both_formulas():
    app = choose(type_in(open_lesson("binary"), "pair-p-1", "0.35"), "pair", 0)
    assert formulas(app).count(f"]={-math.log(0.65):.4f}nats") == 2


def test_mse_stays_on_its_plateau_while_cross_entropy_arrives():
    entropy, squared = scenes(open_lesson("binary"))["plateau"]["tracks"]
    assert entropy["params"][0] == squared["params"][0]
    assert entropy["params"][-1][0] > 0 > squared["params"][-1][0]
    assert squared["costs"][-1] > 0.5


@pytest.mark.parametrize(
    ("lesson", "stage", "cost"),
    [
        ("loss_and_cost", "descent", "mse"),
        ("regression", "outlier", "mse"),
        ("cross_entropy", "training", "cross_entropy"),
        ("binary", "plateau", "sigmoid_mse"),
    ],
)
def test_the_explorer_opens_the_same_set_up_and_has_a_way_back(lesson, stage, cost):
    app = open_lesson(lesson)
    before = workspace(app)
    tracks, loss = scenes(app)[stage]["tracks"], preview_model(cost)["loss"]
    last = next(track["costs"][-1] for track in tracks if track["model"]["loss"] == loss)
    press(app, f"explore-{lesson}")
    assert workspace(app).settings.cost == cost
    assert scenes(app)["explorer"]["finalCost"] == pytest.approx(last, rel=1e-5)
    rerun(app.switch_page("pages/explorer.py"))
    assert workspace(press(app, "undo")) == before
