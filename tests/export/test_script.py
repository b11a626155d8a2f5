import ast
import io
import os
import subprocess
import sys
import zipfile
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

import costlib
from costlib.core.costs.registry import COSTS
from costlib.core.optimizers import OPTIMIZERS
from costlib.export.numpy_script.script import script_with_data
from costlib.text import Translator
from tests.datasets import TYPED_LOSSES, dataset, houses, random_data

PAIRS = [(c, rule) for c in COSTS for rule in OPTIMIZERS if COSTS[c].smooth or rule != "newton"]
OWN_SETTINGS = {
    "momentum": {"momentum": 0.7},
    "nesterov": {"momentum": 0.6},
    "rmsprop": {"rho": 0.8},
    "adam": {"beta1": 0.8, "beta2": 0.9},
}


def execute(run, **options):
    names, printed = {}, io.StringIO()
    with redirect_stdout(printed):
        exec(costlib.export.script(run, **options), names)
    return names, printed.getvalue()


def assert_repeats(run, **options):
    names, printed = execute(run, **options)
    close = {"rtol": 1e-7, "atol": 1e-9}
    np.testing.assert_allclose(names["theta"].ravel(), run.params[-1], **close)
    numbers = [float(line.rpartition(": ")[2]) for line in printed.splitlines() if ": " in line]
    held = run.held_out_costs[-1:] if run.held_out else []
    model = np.column_stack([np.atleast_2d(run.model.weights), np.atleast_1d(run.model.intercept)])
    np.testing.assert_allclose(numbers, [run.costs[-1], *held, *model.ravel()], **close)
    return names


@pytest.mark.parametrize(("cost", "optimizer"), PAIRS)
@pytest.mark.parametrize("standardize", [True, False])
def test_every_cost_and_optimiser(cost, optimizer, standardize):
    objective = costlib.Objective(random_data(cost), cost, standardize=standardize)
    assert_repeats(costlib.descend(objective, optimizer, 0.02, steps=40))


@pytest.mark.parametrize(("cost", "optimizer"), PAIRS)
def test_every_option_at_once(cost, optimizer):
    data = random_data(cost, rows=230).polynomial(2)
    objective = costlib.Objective(data, cost, log_base=2, l2=0.3, delta=0.7)
    start = np.random.default_rng(1).normal(0, 0.2, objective.problem.size)
    own = OWN_SETTINGS.get(optimizer, {})
    run = costlib.descend(objective, optimizer, 0.05, 25, start, 50, seed=7, decay=0.1, **own)
    assert_repeats(run, language="pt-BR")


@pytest.mark.parametrize("cost", COSTS)
def test_an_automatic_rate_on_many_rows(cost):
    assert_repeats(costlib.descend(costlib.Objective(random_data(cost, rows=900), cost)))


@pytest.mark.parametrize("decay", [None, 0.5])
def test_a_diverged_run_stops_where_it_was_cut(decay):
    objective = costlib.Objective(houses(), standardize=False)
    run = costlib.descend(objective, learning_rate=0.01, decay=decay)
    assert len(run.costs) < 200
    assert "diverges" in assert_repeats(run)["__doc__"]


def test_the_script_finds_the_line_known_from_paper():
    names, _ = execute(costlib.descend(costlib.Objective(houses())))
    found = names["final_cost"], names["weights"][0], names["intercept"]
    assert found == pytest.approx((4.054054, 3.148649, -9.054054), abs=1e-6)


def test_no_steps_and_one_row():
    assert_repeats(costlib.descend(costlib.Objective(dataset([2], [3])), "gd", 0.1, steps=0))


@pytest.mark.parametrize("cost", ["binary_cross_entropy", "cross_entropy"])
def test_indicators_a_constant_and_a_positive_class_that_sorts_first(cost):
    frame = pd.DataFrame(
        {"x": [1, 2, 3, 4, 5, 7], "same": 0.1, "city": list("abcabc")}
        | {"y": ["aprovado", "reprovado", "reprovado", "aprovado", "aprovado", "reprovado"]}
    )
    data = costlib.Dataset.from_frame(frame, ["x", "same", "city"], "y").polynomial(2)
    names = assert_repeats(costlib.descend(costlib.Objective(data, cost), steps=20))
    assert [names["CLASSES"][int(code)] for code in names["data"][:, -1]] == list(frame["y"])


@pytest.mark.parametrize("name", ['"""', "'''", "a\nraise SystemExit", "\\", "{x}$y", "a b " * 40])
def test_a_name_stays_text(name):
    frame = pd.DataFrame({name: [1, 2, 3], f"{name}2": ["'", '"""', "'"]})
    data = costlib.Dataset.from_frame(frame, [name], f"{name}2")
    names, _ = execute(costlib.descend(costlib.Objective(data, "binary_cross_entropy"), steps=2))
    assert (names["FEATURES"], names["TARGET"]) == ([name], f"{name}2")
    assert set(names["CLASSES"]) == {"'", '"""'}


def test_it_holds_only_what_the_run_needs():
    script = costlib.export.script(costlib.descend(costlib.Objective(houses(), standardize=False)))
    body = ast.parse(script).body
    assert [node.name for node in body if isinstance(node, ast.FunctionDef)] == ["cost", "gradient"]
    assert [node.names[0].name for node in body if isinstance(node, ast.Import)] == ["sys", "numpy"]
    assert not [word for word in ("L2", "spread", "SEED", "DECAY", "LOG") if word in script]
    assert len(script.splitlines()) < 55


def test_large_data_lies_beside_the_script(tmp_path):
    x = np.random.default_rng(0).normal(size=3000)
    frame = pd.DataFrame({"=área,\n#": x, "preço": 2 * x + np.sin(9 * x)})
    data = costlib.Dataset.from_frame(frame, ["=área,\n#"], "preço")
    run = costlib.descend(costlib.Objective(data, "huber"), steps=20)
    zipfile.ZipFile(io.BytesIO(script_with_data(run, Translator("pt-BR"), "d"))).extractall(
        tmp_path
    )
    assert (tmp_path / "d.py").stat().st_size < 3000
    command = [sys.executable, "-I", "-X", "utf8", tmp_path / "d.py"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert float(printed.splitlines()[0].split(": ")[1]) == pytest.approx(run.costs[-1], rel=1e-12)


def test_newton_on_features_of_very_different_sizes():
    data = random_data("mse")
    uneven = costlib.Objective(dataset(data.x * [1e8, 1], data.y), standardize=False)
    names = assert_repeats(costlib.descend(uneven, "newton", 0.5, steps=5))
    assert len(names["SCALE"]) == 3


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_it_runs_where_the_output_is_cp1252(tmp_path, language):
    frame = pd.DataFrame({"Δt": [1, 2, 3, 4], "類": ["≥ 5", "não", "≥ 5", "🙂"]})
    run = costlib.explore(frame, "類")
    script = tmp_path / "run.py"
    script.write_text(costlib.export.script(run, language=language), encoding="utf-8")
    windows = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, script], env=windows).decode("cp1252")
    assert "não" in printed
    assert float(printed.splitlines()[0].rpartition(": ")[2]) == pytest.approx(run.costs[-1])


@pytest.mark.parametrize("optimizer", ["gd", "adam", "newton"])
@pytest.mark.parametrize(("like", "loss"), TYPED_LOSSES)
def test_typed_losses(like, loss, optimizer):
    objective = costlib.Objective(random_data(like), loss, log_base=2, l2=0.1)
    optimizer = optimizer if objective.problem.cost.smooth else "gd"
    assert_repeats(costlib.descend(objective, optimizer, 0.02, steps=20))


def test_a_constant_with_the_name_of_something_in_the_script_changes_nothing():
    loss = costlib.TypedLoss("sys X r^2 + theta RATE |r|", sys=2, X=0.5, theta=1, RATE=3)
    assert_repeats(costlib.descend(costlib.Objective(houses(), loss), learning_rate=0.01, steps=9))


@pytest.mark.parametrize(("cost", "optimizer"), PAIRS)
def test_l1_class_weights_and_held_out_rows(cost, optimizer):
    train, held = random_data(cost, rows=90).split(0.3)
    balanced = None if COSTS[cost].task == "regression" else "balanced"
    options = {"l1": 0.05 * (optimizer != "newton"), "l2": 0.1, "class_weight": balanced}
    objective = costlib.Objective(train.polynomial(2), cost, 2, **options)
    assert_repeats(costlib.descend(objective, optimizer, 0.05, 15, batch_size=40, held_out=held))


def assert_ends_alike(run):
    names, printed = execute(run)
    np.testing.assert_allclose(names["theta"], run.params[-1], rtol=1e-7, atol=1e-9)
    numbers = [float(line.rpartition(": ")[2]) for line in printed.splitlines()]
    held = run.held_out_costs[-1:] if run.held_out else []
    np.testing.assert_allclose(numbers[: 1 + len(held)], [run.costs[-1], *held], atol=1e-12)


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize(("like", "cost"), [*zip(COSTS, COSTS, strict=True), TYPED_LOSSES[-1]])
def test_a_network(like, cost, activation):
    (train, held), network = random_data(like).split(0.3), costlib.Network((4, 3), activation)
    objective = costlib.Objective(train, cost, l2=0.01, l1=0.01, family=network)
    assert_ends_alike(costlib.descend(objective, "gd", 0.05, 15, batch_size=20, held_out=held))


@pytest.mark.parametrize("optimizer", ["gd", "adam", "newton"])
def test_a_curve_and_a_function(optimizer):
    curve = costlib.Curve("scores sigmoid(k x) + τ", scores=2, k=0.5, τ=1)
    objective = costlib.Objective(random_data("mse", features=1), "huber", l2=0.01, family=curve)
    for each in (objective, costlib.Function("ln(cosh(x)) + xy/9 + (y - 2)^2 + e")):
        assert_ends_alike(costlib.descend(each, optimizer, 0.05, 20))


@pytest.mark.parametrize("cost", ["half_mse", "binary_cross_entropy", "cross_entropy"])
@pytest.mark.parametrize(
    ("problem", "descent"),
    [
        ({"reduction": "sum", "l2": 2, "penalty_factor": "1/2m"}, {"batch_size": 7}),
        ({"scaling": "sample", "l1": 3, "penalty_factor": "1/m"}, {"schedule": "0.5/(t + 50)"}),
        ({"scaling": "min_max"}, {"batch_size": 1, "shuffle": False}),
        ({"scaling": "mean_range", "fixed": {0: 0.64}}, {"optimizer": "adam"}),
        ({"intercept": False, "l2": 0.1}, {"tolerance": 0.5, "stop_on": "gradient"}),
        ({"intercept": False, "standardize": False}, {"tolerance": 1e-2}),
        ({"fixed": {1: -1}}, {"optimizer": "newton", "tolerance": 1e-2, "stop_on": "step"}),
    ],
)
def test_every_convention(cost, problem, descent):
    objective = costlib.Objective(random_data(cost), cost, **problem)
    rate = None if "schedule" in descent else 0.002
    assert_repeats(costlib.descend(objective, learning_rate=rate, steps=30, **descent))
