import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

import costlib
from costlib import figures
from costlib.core.costs.registry import COSTS
from tests.datasets import dataset, houses, plain_value, random_data


def trace(figure, name):
    (found,) = figure.select_traces({"name": name})
    return found


@pytest.fixture(scope="module")
def run():
    return costlib.descend(costlib.Objective(houses()), learning_rate=0.1)


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize("cost", COSTS)
def test_every_kind_of_run_has_four_figures(cost, features):
    run = costlib.descend(costlib.Objective(random_data(cost, features=features), cost), steps=20)
    for name in figures.__all__:
        figure = getattr(figures, name)(run, language="pt-BR")
        assert isinstance(figure, Figure)
        assert figure.data
        assert '"@' not in figure.to_json()


def test_the_landscapes_show_real_costs_and_the_path(run):
    surface, contour = figures.surface(run), figures.contour(run)
    ground, bands = surface.data[0], contour.data[0]
    assert ground.z[7][3] == pytest.approx(plain_value(run.objective, [ground.x[3], ground.y[7]]))
    place = [bands.x0 + 3 * bands.dx, bands.y0 + 7 * bands.dy]
    assert bands.customdata[7][3] == pytest.approx(plain_value(run.objective, place))
    assert "%{customdata" in bands.hovertemplate
    for path in (trace(surface, "path"), trace(contour, "path")):
        np.testing.assert_allclose(np.column_stack([path.x, path.y]), run.params)
    assert trace(surface, "minimum").z[0] == pytest.approx(4.054054)


def test_the_contours_share_one_scale_only_when_asked(run):
    assert figures.contour(run).layout.yaxis.scaleanchor is None
    up = figures.contour(run, equal_scale=True).layout.yaxis
    assert (up.scaleanchor, up.scaleratio or 1) == ("x", 1)


def test_the_fit_and_the_curve(run):
    line = trace(figures.fit(run), "model at the last step")
    np.testing.assert_allclose(line.y, 3.148649 * line.x - 9.054054, rtol=1e-6)
    curve, floor = figures.curve(run).data
    assert curve.y[0] == pytest.approx((150**2 + 240**2 + 370**2) / 3)
    assert floor.y == pytest.approx([4.054054] * 2)


def test_a_polynomial_is_drawn_as_a_curve():
    x = np.arange(5.0)
    run = costlib.descend(costlib.Objective(dataset(x, x**2).polynomial(2)), "newton")
    line = trace(figures.fit(run), "model at the last step")
    np.testing.assert_allclose(line.y, line.x**2, atol=1e-8)


@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy"])
def test_the_curve_rises_towards_the_positive_class(cost):
    frame = pd.DataFrame({"x": [0, 1, 2, 3], "y": ["reprovado"] * 2 + ["aprovado"] * 2})
    run = costlib.descend(costlib.Objective(costlib.Dataset.from_frame(frame, ["x"], "y"), cost))
    figure = figures.fit(run)
    assert list(trace(figure, "aprovado").y) == [1, 1]
    assert list(trace(figure, "model at the last step").y[[0, -1]].round()) == [0, 1]


def test_a_diverged_run_keeps_the_bowl_in_view():
    run = costlib.descend(costlib.Objective(houses(), standardize=False), learning_rate=0.01)
    assert figures.curve(run).layout.yaxis.type == "log"
    assert figures.surface(run).layout.scene.zaxis.range[1] < run.costs[-1]
