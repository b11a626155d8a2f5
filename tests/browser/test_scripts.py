"""The little that the browser computes is held to costlib."""

import json

import numpy as np
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from costlib.core.evaluation.decisions import histograms
from costlib.core.evaluation.examples import examine
from costlib.text import Translator
from costlib.views.tracks import model_json
from tests.browser.harness import ROOT
from tests.datasets import TYPED_LOSSES, random_data


@pytest.fixture(scope="module")
def call(browser):
    """Calls a script with a module of the stage. These hold no state, so one page serves all."""
    page = browser.new_page()

    def evaluate(module, script, argument):
        source = (ROOT / "costlib/views/stage" / module).read_text("utf-8")
        load = "await import(`data:text/javascript,${encodeURIComponent(source)}`)"
        return page.evaluate(
            f"async ([source, argument]) => ({script})({load}, argument)", [source, argument]
        )

    yield evaluate
    page.close()


@pytest.mark.parametrize(("like", "cost"), [*zip(COSTS, COSTS, strict=True), *TYPED_LOSSES])
def test_the_preview_matches_costlib(call, like, cost):
    data = random_data(like, 25).polynomial(2)
    objective = costlib.Objective(data, cost, log_base=2, delta=2.5, tau=0.8)
    params = np.random.default_rng(0).normal(size=objective.problem.size)
    truths = objective.problem.rows.targets.T.astype(float)
    argument = [model_json(objective), params.tolist(), data.x[:, :2].tolist(), truths.tolist()]
    script = """(m, [model, params, inputs, truths]) => inputs.map((row, i) => {
        const predicted = m.predictions(model, m.scores(model, params, m.features(model, row)));
        return [...predicted, m.loss(model, truths[i], predicted)];
    })"""
    exact = examine(objective, params)
    expected = np.column_stack([exact.predictions.T, exact.losses])
    assert np.array(call("preview.js", script, argument)) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("places", [None, 0, 4])
def test_numbers_are_written_as_python_writes_them(call, places):
    rng, t = np.random.default_rng(0), Translator("pt-BR")
    values = (rng.normal(size=400) * 10.0 ** rng.integers(-9, 13, 400)).tolist()
    values += [0, -0.00001, 0.5, 2.5, 1.0625, 9999.6, 99999.5, 1e9, 999999999.9, 1e300, 100]
    script = (
        "(m, [values, places]) => values.map((v) => m.formatNumber(v, ',', 4, places ?? undefined))"
    )
    expected = [t.number(value, places=places) for value in values]
    assert call("format.js", script, [values, places]) == expected


def test_a_dragged_threshold_gives_costlibs_decisions(call):
    run = costlib.descend(costlib.Objective(random_data("hinge", 300), "binary_cross_entropy"))
    script = """(m, [histogram, cuts]) => cuts.map((cut) => {
        const { accuracy, precision, recall } = m.ratesOf(m.countsAt(histogram, cut));
        return [accuracy, precision, recall];
    })"""
    cuts, histogram = [0.07, 0.29, 0.5, 0.58], histograms(run.judged, run.params[-1:])[0].tolist()
    found = [run.reported_as(run.settings.changed(threshold=cut)).quality() for cut in cuts]
    expected = [[each.accuracy, each.precision, each.recall] for each in found]
    assert np.array(call("preview.js", script, [histogram, cuts])) == pytest.approx(
        np.array(expected)
    )


@pytest.mark.parametrize(
    ("cost", "family"),
    [
        ("mse", costlib.Network((3,), "relu")),
        ("hinge", costlib.Network((4, 3), "tanh")),
        ("cross_entropy", costlib.Network((2, 5, 3), "sigmoid")),
        ("poisson", costlib.Curve("a atan(k x) + log(1 + x^2)/pi", a=1, k=2)),
    ],
)
def test_the_preview_of_a_network_or_a_curve_matches_costlib(call, cost, family):
    objective = costlib.Objective(data := random_data(cost, 25), cost, family=family)
    params = np.random.default_rng(0).normal(size=objective.problem.size)
    script = """(m, [model, params, inputs]) =>
      inputs.map((row) => m.predictions(model, m.scores(model, params, m.features(model, row))))"""
    sent = json.loads(json.dumps([model_json(objective), params.tolist(), data.x.tolist()]))
    expected = objective.model(params).predict(data.x)
    assert np.ravel(call("preview.js", script, sent)) == pytest.approx(expected.ravel())
