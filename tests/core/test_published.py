"""Worked examples from public courses come out as they were printed."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import costlib
from tests.shared_data import FOLDER, needs_shared, shared_json

EXAMPLES = shared_json("courses/exercises.json", [])
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=[e["name"] for e in EXAMPLES])

# The course, and no more than what the exercise itself states.
STATED = {
    "ng_ex1": {"course": "ng"},
    "ng_ex1_multi": {"course": "ng", "standardize": True},
    "ng_ex2": {"course": "ng"},
    "ng_ex2_regularised": {"course": "ng", "degree": 6, "l2": 10},
    "mls_two_houses": {"course": "specialization"},
    "google_cars": {"course": "google"},
    "statquest": {"course": "statquest", "fixed": {0: 0.64}},
    "brownlee_sgd": {"course": "ng"},
    "geron_ridge": {"course": "scikit_learn", "alpha": 0.1},
}


def value_of(run, entry):
    step, what = entry.get("step", -1), entry["what"]
    if what in ("cost", "params", "gradient"):
        return {"cost": run.costs, "params": run.params, "gradient": run.gradients}[what][step]
    least = run.objective.minimum()
    if what == "minimum cost":
        return least.cost
    if what == "minimum accuracy":
        data = run.objective.data
        return np.mean((least.model.predict(data.x) > 0.5) == data.y)
    return (run.model if what == "prediction" else least.model).predict([entry["at"]])


def assert_as_printed(run, example):
    for entry in example["published"]:
        printed = np.atleast_1d(np.array(entry["printed"], object))
        for text, value in zip(printed, np.ravel(value_of(run, entry)), strict=False):
            if text is not None:
                unit = 10.0 ** Decimal(text).as_tuple().exponent
                assert value == pytest.approx(float(text), abs=unit), entry


@needs_shared
@each_example
def test_with_each_convention_given_to_the_library(example):
    if "function" in example:
        objective = costlib.Function(example["function"])
    else:
        frame = pd.read_csv(FOLDER / "courses" / example["file"])
        *features, target = frame.columns
        data = costlib.Dataset.from_frame(frame, features=features, target=target)
        data = data.polynomial(example.get("degree", 1))
        objective = costlib.Objective(data, **example["objective"])
    assert_as_printed(costlib.descend(objective, **example["descend"]), example)


@needs_shared
@pytest.mark.parametrize("name", STATED)
def test_by_choosing_the_course_and_typing_what_the_exercise_states(name):
    (example,) = (each for each in EXAMPLES if each["name"] == name)
    stated = {key: value for key, value in example["descend"].items() if key != "shuffle"}
    run = costlib.explore(FOLDER / "courses" / example["file"], **STATED[name], **stated)
    assert_as_printed(run, example)


def test_a_sheets_first_two_steps():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [2, 4, 5]})
    run = costlib.explore(frame, course="ng", learning_rate=0.1, steps=2)
    # By hand: the errors at 0 are (-2, -4, -5), so the slopes are -25/3 and -11/3.
    assert run.params[1] == pytest.approx([2.5 / 3, 1.1 / 3])
    assert run.params[2] == pytest.approx([1.20444, 0.53], abs=1e-5)
    assert run.costs[0] == pytest.approx(7.5)
