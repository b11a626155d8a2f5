"""Whatever is declared in `Settings` must reach the cache, the link, the label and the heading."""

import math
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

import costlib
from costlib import Curve, Function, InputError, Network
from costlib.core.settings import DECLARED, Settings, Stage
from costlib.export.saved.document import OMITTED
from costlib.export.saved.link import read_link, write_link
from costlib.text import ENGLISH, Translator
from costlib.views.wording.names import parameter_names
from costlib.views.wording.run_labels import run_labels, set_up
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results

#: For each setting: another value, and the settings under which it applies.
CHANGES = {
    "cost": ("mae", {}),
    "family": (Network(), {}),
    "tau": (0.9, {"cost": "quantile"}),
    "delta": (0.3, {"cost": "huber"}),
    "log_base": (2.0, {"cost": "binary_cross_entropy"}),
    "standardize": (False, {}),
    "centre_powers": (False, {"degree": 3}),
    "scale_target": (False, {"family": Network()}),
    "optimizer": ("adam", {}),
    "momentum": (0.5, {"optimizer": "momentum"}),
    "rho": (0.5, {"optimizer": "rmsprop"}),
    "beta1": (0.5, {"optimizer": "adam"}),
    "beta2": (0.5, {"optimizer": "adam"}),
    "batch_size": (4, {}),
    "learning_rate": (0.01, {}),
    "decay": (0.1, {}),
    "l1": (0.1, {}),
    "l2": (0.1, {}),
    "class_weight": ("balanced", {"cost": "hinge"}),
    "degree": (3, {}),
    "steps": (7, {}),
    "seed": (5, {"batch_size": 4}),
    "start": ((1.0, 2.0), {}),
    "held_out": (0.3, {}),
    "split_by": ("latest", {"held_out": 0.3}),
    "split_seed": (3, {"held_out": 0.3}),
    "threshold": (0.8, {"cost": "binary_cross_entropy"}),
    "axes": ((0, 2), {"degree": 2}),
    "course": ("google", {}),
    "reduction": ("sum", {}),
    "scaling": ("min_max", {}),
    "intercept": (False, {}),
    "fixed": (((0, 0.5),), {}),
    "notation": ("theta", {}),
    "shuffle": (False, {"batch_size": 4}),
    "schedule": ("1/(t + 50)", {}),
    "penalty_factor": ("1/2m", {"l2": 0.1}),
    "tolerance": (0.01, {}),
    "stop_on": ("step", {"tolerance": 0.01}),
    "digits": (6, {}),
    "case": ((2.0,), {}),
}


def pair(name):
    value, needed = CHANGES[name]
    usual = Settings(**needed)
    return usual, replace(usual, **{name: value})


def on_classes(settings):
    return replace(Workspace.of_sample("overlapping"), settings=settings)


def test_every_field_is_declared():
    assert [each.name for each in fields(Settings) if each.compare] == list(DECLARED)


@pytest.mark.parametrize("name", DECLARED)
def test_a_setting_changes_the_key_from_its_stage_on(name):
    usual, other = pair(name)
    changed = [stage for stage in Stage if usual.key(stage) != other.key(stage)]
    assert changed[-1] == Stage.VIEW
    assert DECLARED[name].stage in changed
    results = Results(on_classes(usual), ENGLISH)
    assert (results.run(usual) is results.run(other)) == (DECLARED[name].stage == Stage.VIEW)


@pytest.mark.parametrize("name", DECLARED)
def test_a_setting_travels_in_the_link(name):
    usual, other = pair(name)
    assert write_link(on_classes(usual)) != write_link(on_classes(other))
    assert read_link(write_link(on_classes(other))).settings == other


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize("name", DECLARED)
def test_a_setting_changes_the_label_and_the_heading(name, language):
    t, runs = Translator(language), pair(name)
    first, second = run_labels(runs, t)
    assert first
    assert second
    assert first != second
    results = Results(on_classes(runs[0]), t)
    headings = {set_up(results.run(settings), t) for settings in runs}
    # The page's title names the cost, and its plots name their own axes.
    assert len(headings) == 2 or name in ("cost", "axes")


@pytest.mark.parametrize("name", [name for name, (_, needed) in CHANGES.items() if needed])
def test_a_setting_that_does_not_apply_changes_no_result(name):
    if name in ("class_weight", "axes", "penalty_factor"):
        usual = Settings("hinge", family=Function("x^2 + y^2"))
    else:
        usual = Settings()
    other = replace(usual, **{name: CHANGES[name][0]})
    assert usual.key(Stage.REPORT) == other.key(Stage.REPORT)


@pytest.mark.parametrize("name", DECLARED)
@pytest.mark.parametrize("value", [object(), "?", math.nan])
def test_a_setting_refuses_nonsense(name, value):
    with pytest.raises(InputError):
        Settings(**{name: value})


def test_what_a_link_leaves_out_never_changes():
    released = {
        **{"cost": "mse", "log_base": math.e, "delta": None, "tau": 0.5, "family": None},
        **{"standardize": True, "l1": 0, "l2": 0, "degree": 1, "class_weight": None},
        **{"optimizer": "gd", "momentum": 0.9, "rho": 0.99, "beta1": 0.9, "beta2": 0.999},
        **{"learning_rate": None, "decay": None, "steps": 200, "batch_size": None, "seed": 0},
        **{"start": None, "axes": None, "held_out": 0, "split_seed": 0, "threshold": 0.5},
    }
    released |= {"centre_powers": False, "scale_target": False, "split_by": "position"}
    released |= {"reduction": "mean", "scaling": "standard", "intercept": True, "notation": "w_b"}
    released |= {"shuffle": True, "penalty_factor": "1", "stop_on": "cost"}
    released |= dict.fromkeys(["course", "fixed", "schedule", "tolerance", "digits", "case"])
    assert released == OMITTED


LONG = "a + b x + c x^2 + d x^3 + f x^4 + g x^5 + h x^"


@pytest.mark.parametrize(
    "runs",
    [
        [{"start": (1, 1, 1, 0)}, {"start": (1, 1, 1, 9)}],
        [{"start": (1,) * 9}, {"start": (1,) * 8 + (1.00001,)}, {"start": (1,) * 7 + (2, 1)}],
        [{"family": Curve("a x", a=1)}, {"family": Curve("a x", a=2)}],
        [{"family": Curve(LONG + n, **dict.fromkeys("abcdfgh", 1))} for n in "67"],
        [{"cost": costlib.TypedLoss("k r^2", k=k)} for k in (1, 1.000000001)],
        [{"l1": 0.1}, {"l2": 0.1}, {}, {"l1": 0.1, "l2": 0.1}],
        [{"cost": "poisson", "log_base": base} for base in (3, 3.00001)],
    ],
)
def test_different_runs_get_different_labels(runs):
    labels = run_labels([Settings(**run) for run in runs], ENGLISH)
    assert len(set(labels) - {""}) == len(runs)


def test_a_label_names_the_rate_also_where_the_optimisers_differ():
    runs = Settings(learning_rate=0.03), Settings(optimizer="adam", learning_rate=0.6)
    assert run_labels(runs, ENGLISH) == ["gradient descent, α = 0.03", "Adam, α = 0.6"]


def test_the_offline_heading_has_the_degree_the_momentum_and_the_start():
    workspace = Workspace.of_sample("curve").with_settings(
        degree=2, optimizer="momentum", start=(1, 2, 3)
    )
    page = costlib.export.html(Results(workspace, ENGLISH).run(workspace.settings))
    assert "μ = 0.9 · degree 2 · from (1; 2; 3)" in page


def test_a_leftover_setting_changes_no_cure():
    chosen = {"standardize": False, "l2": 0.001, "momentum": 0.1}
    workspace = Workspace.of_sample("anscombe_1").with_settings(**chosen)
    results, settings = Results(workspace, ENGLISH), workspace.settings
    fix = results.diagnosis(settings)[0].fix
    objective = costlib.Objective(results.dataset(settings), standardize=False, l2=0.001)
    assert fix == costlib.diagnose(costlib.descend(objective))[0].fix
    assert results.run(settings.changed(**settings.changes_for(fix))).status == "converged"


def test_classes_and_features_that_begin_alike_name_different_parameters():
    classes = ["Ensino fundamental completo", "Ensino fundamental incompleto", "Ensino médio"]
    columns = [
        f"Renda média mensal da família em {year}, em reais de hoje" for year in (2010, 2020)
    ]
    frame = pd.DataFrame(np.arange(12.0).reshape(6, 2) ** 2, columns=columns)
    data = costlib.Dataset.from_frame(frame.assign(y=classes * 2), columns, "y")
    names = parameter_names(costlib.Objective(data, "cross_entropy"))
    assert len(set(names)) == 9
    assert "b[Ensin…incompleto]" in names


HOUSES = pd.DataFrame(
    {"area": [50, 80, 120, 65, 95], "age": [30, 2, 11, 25, 7], "price": [150, 260, 370, 190, 300]}
)


def test_explore_takes_features_and_settings():
    run = costlib.explore(HOUSES, "price", features=["age"], cost="half_mse", l2=0, steps=3000)
    assert (run.objective.data.features, len(run.costs)) == (("age",), 3001)
    slope, intercept = np.polyfit(HOUSES["age"], HOUSES["price"], 1)
    assert (run.model.weights[0], run.model.intercept) == pytest.approx((slope, intercept))


def test_explore_gives_the_run_of_descend_where_everything_is_typed():
    typed = {"optimizer": "momentum", "momentum": 0.5, "learning_rate": 0.01, "steps": 9}
    run = costlib.explore(HOUSES, "price", features="area", standardize=True, **typed)
    objective = costlib.Objective(costlib.Dataset.from_frame(HOUSES, ["area"], "price"))
    assert np.array_equal(run.params, costlib.descend(objective, **typed).params)


@pytest.mark.parametrize(
    "choices",
    [
        {"learning_rat": 1},
        {"features": ["rooms"]},
        {"features": []},
        {"features": ["price"]},
        {"start": [1]},
        {"degree": 0},
    ],
)
def test_explore_refuses_a_wrong_choice(choices):
    with pytest.raises(InputError):
        costlib.explore(HOUSES, "price", **choices)


@pytest.mark.parametrize(
    "function",
    [
        costlib.diagnose,
        costlib.landscape,
        *(getattr(costlib.export, name) for name in costlib.export.__all__),
        *(getattr(costlib.figures, name) for name in costlib.figures.__all__),
    ],
)
def test_what_is_not_a_run_is_refused(function):
    with pytest.raises(InputError, match="it was given a Function"):
        function(Function("x^2"))


def test_a_function_has_no_rows_and_no_cost_of_another_name():
    function = Function("x^2 + 3y^2")
    assert (len(function.data), function.cost, function.value([1, 2])) == (0, "function", 13)
