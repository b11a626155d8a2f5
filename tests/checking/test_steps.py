"""Answers on paper, from students who are written in plain NumPy."""

import numpy as np
import pytest

from costlib import Dataset, Function, InputError, Network, Objective, check_step, descend
from costlib.core.checking.marking import mark_answers, read_answer
from costlib.core.checking.search import Search
from tests.checking import students
from tests.seeds import seeds


@pytest.fixture(scope="module")
def run():
    objective = Objective(Dataset.from_arrays([1, 2, 3], [2, 4, 5]), "half_mse", standardize=False)
    return descend(objective, learning_rate=0.1, steps=2)


def kinds(findings):
    return {finding.kind for finding in findings}


@pytest.mark.parametrize("seed", seeds(300, 40))
def test_a_single_slip_is_named(seed):
    problem, slips, answer = students.slipped(seed, 1)
    assert slips <= students.kinds_found(problem, params=answer)


def test_nine_pairs_in_ten_are_named():
    cases = [students.slipped(seed, 2) for seed in range(20)]
    assert sum(slips <= students.kinds_found(p, params=own) for p, slips, own in cases) >= 18


@pytest.mark.parametrize("seed", seeds(600, 60))
def test_an_honest_answer_is_right(seed):
    problem = students.problem(seed)
    for answer in students.honest_answers(problem):
        assert students.kinds_found(problem, params=answer) == {"right"}


@pytest.mark.parametrize("seed", seeds(40, 12))
def test_a_random_answer_gets_no_reason(seed):
    problem, answer = students.random_answer(seed)
    assert students.kinds_found(problem, params=answer) == {"unknown"}


@pytest.mark.parametrize(
    "params",
    [["0.83", "0.37"], ["0,8333", "0,3666"], ["5/6", "11/30"], ["8.3e-1", None], [0.8, 0.4]],
)
def test_a_number_counts_to_the_digits_written(run, params):
    assert kinds(check_step(run, 1, params=params)) == {"right"}


def test_more_digits_ask_for_more(run):
    assert "right" not in kinds(check_step(run, 1, params=["0.8300", None]))


@pytest.mark.parametrize(
    ("step", "answer", "kind"),
    [
        (1, {"params": [0.76, 0.3667]}, "sequential"),
        (1, {"params": [2.5, 1.1]}, "sum"),
        (1, {"params": [0.3667, 0.8333]}, "swapped"),
        (0, {"cost": 15}, "half"),
        (0, {"gradient": [8.3333, 3.6667]}, "sign"),
        (2, {"params": [1.6667, 0.7333]}, "stale_gradient"),
    ],
)
def test_the_slips_of_a_three_row_exercise(run, step, answer, kind):
    assert kind in kinds(check_step(run, step, **answer))


def test_a_convention_comes_with_the_settings_that_make_it_right(run):
    (finding,) = (f for f in check_step(run, 1, params=[2.5, 1.1]) if f.kind == "sum")
    assert finding.fix == {"reduction": "sum"}
    assert "course" in str(finding)


def test_several_slips_that_fit_are_all_listed():
    # On two rows, a sum and a lost half both double the step.
    objective = Objective(Dataset.from_arrays([1, 2], [3, 7]), "half_mse", standardize=False)
    findings = check_step(descend(objective, learning_rate=0.1), 1, params=["1.7000", "1.0000"])
    assert kinds(findings) >= {"sum", "half"}


def test_one_mistake_is_reported_once(run):
    w, b = 0.9, 0.3667
    errors = w * np.array([1, 2, 3]) + b - [2, 4, 5]
    following = [w - 0.1 * (errors * [1, 2, 3]).mean(), b - 0.1 * errors.mean()]
    answers = [
        read_answer(run, 1, "params", ["0.9000", "0.3667"]),
        read_answer(run, 2, "params", students.written(following)),
    ]
    assert [mark.verdict for mark in mark_answers(Search(run), answers)] == ["unknown", "follows"]


def test_a_function_with_momentum():
    run = descend(
        Function("(w - 3)^2"), start=[0], learning_rate=0.1, steps=2, optimizer="momentum"
    )
    # v = -6, w = 0.6; then v = 0.9·(-6) - 4.8, w = 1.62.
    assert kinds(check_step(run, 2, params=["1.62"])) == {"right"}
    assert "averaged_momentum" in kinds(check_step(run, 1, params=["0.0600"]))
    assert "sign" in kinds(check_step(run, 1, params=["-0.6000"]))


def test_a_network_is_only_right_or_wrong():
    data = Dataset.from_arrays([1, 2, 3], [2, 4, 5])
    run = descend(Objective(data, family=Network((2,))), learning_rate=0.1, steps=1)
    assert kinds(check_step(run, 1, cost=f"{run.costs[1]:.4f}")) == {"right"}
    assert kinds(check_step(run, 1, cost=f"{2 * run.costs[1]:.4f}")) == {"unknown"}


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        (1, {"cost": "abc"}),
        (1, {"params": [1, 2, 3]}),
        (9, {"cost": 1}),
        (1, {}),
        (1, {"cost": "1/0"}),
    ],
)
def test_what_is_no_answer_is_refused(run, step, answer):
    with pytest.raises(InputError):
        check_step(run, step, **answer)


def test_a_loop_that_rounds_at_every_step_is_right(run):
    x, y, point = np.array([1, 2, 3]), np.array([2, 4, 5]), np.zeros(2)
    for _ in range(30):
        errors = point[0] * x + point[1] - y
        point = (point - 0.1 * np.array([(errors * x).mean(), errors.mean()])).round(3)
    longer = descend(run.objective, learning_rate=0.1, steps=30)
    assert kinds(check_step(longer, 30, params=[f"{each:.3f}" for each in point])) == {"right"}


def test_a_slip_is_found_late_in_a_long_run():
    x = np.random.default_rng(0).uniform(5, 22, 97)
    y, point = 1.2 * x - 4 + np.sin(x), np.zeros(2)
    for _ in range(400):
        errors = point[0] * x + point[1] - y
        point = point - 0.004 * 2 * np.array([(errors * x).mean(), errors.mean()])
    objective = Objective(Dataset.from_arrays(x, y), "half_mse", standardize=False)
    run = descend(objective, learning_rate=0.004, steps=400)
    assert "half" in kinds(check_step(run, 400, params=students.written(point)))


def test_a_fixed_parameters_slope_may_be_given(run):
    objective = Objective(run.objective.data, "half_mse", standardize=False, fixed={0: 0.0})
    findings = check_step(descend(objective, learning_rate=0.1), 0, gradient=[-8.3333, -3.6667])
    assert kinds(findings) == {"right"}
