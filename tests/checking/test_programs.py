"""Students' programs: what they print, and their functions."""

import numpy as np
import pytest

import costlib
from costlib import Dataset, InputError, Objective, check_code, check_history, descend
from costlib.core.checking.history import compare_history, search_along
from costlib.core.checking.printout import read_printout

X, Y = np.array([1.0, 2.5, 3, 4.5]), np.array([2.0, 4, 5.5, 9])
OBJECTIVE = Objective(Dataset.from_arrays(X, Y), "half_mse", standardize=False)
RUN = descend(OBJECTIVE, learning_rate=0.02, steps=300)


def program(rate=0.02, y=Y, combine=np.mean, steps=300):
    w = b = 0.0
    rows = []
    for _ in range(steps + 1):
        errors = w * X + b - y
        rows.append((w, b, combine(errors**2) / 2))
        w, b = w - rate * combine(errors * X), b - rate * combine(errors)
    return np.array(rows)


def kinds(findings):
    return {finding.kind for finding in findings}


PRINTED = {
    "list": lambda rows: str(rows[:20, 2].tolist()),
    "numpy scalars": lambda rows: str(list(rows[:20, 2])),
    "column": lambda rows: "\n".join(f"{cost:.4f}" for cost in rows[:20, 2]),
    "commas": lambda rows: "\n".join(f"{cost:.4f}".replace(".", ",") for cost in rows[:20, 2]),
    "array": lambda rows: repr(rows[:20, 2]),
    "matrix": lambda rows: str(rows[:20, :2]),
    "table": lambda rows: "\n".join(f"{i}\t{w:.5f}\t{b:.5f}" for i, (w, b, _) in enumerate(rows)),
    "lines": lambda rows: "\n".join(
        f"Iteration {i:4}: Cost {rows[i, 2]:.2e} w: {rows[i, 0]:.3f} b: {rows[i, 1]:.3f}"
        for i in range(0, 301, 100)
    ),
    "step last": lambda rows: "\n".join(
        f"m {w}, b {b}, cost {cost} iteration {i}" for i, (w, b, cost) in enumerate(rows[:9])
    ),
    "arguments": lambda rows: "\n".join(f"iter {i}: J(w,b) = {rows[i, 2]}" for i in range(9)),
    "theta": lambda rows: "\n".join(f"Step {i} theta: {rows[i, 1::-1, None]}" for i in range(9)),
    "headings": lambda rows: (
        "step cost w b\n"
        + "\n".join(f"{i} {cost} {w} {b}" for i, (w, b, cost) in enumerate(rows[:9]))
    ),
    "settings": lambda rows: "m = 4\nalpha = 0.02\n" + "\n".join(map(str, rows[:9, 2])),
    "epochs": lambda rows: "\n".join(
        f"Época {i}/300, custo = {rows[i, 2]:.6f}" for i in (0, 1, 2, 50, 300)
    ),
}


@pytest.mark.parametrize("form", PRINTED)
@pytest.mark.parametrize(
    ("written", "kind"),
    [({}, None), ({"combine": np.sum}, "sum"), ({"y": Y[:, None]}, "broadcast")],
)
def test_a_printout_in_any_usual_form_gets_its_reason(form, written, kind):
    answers = read_printout(PRINTED[form](program(**written)), RUN)
    report = compare_history(search_along(RUN, answers), answers)
    found = {each for reason in report.reasons for each in reason.kinds}
    # Without the costs, a sum cannot be told from a rate that is m times as large.
    assert found - {"rate"} == ({kind} if kind else set())
    assert (report.first_wrong is None) == (kind is None)


@pytest.mark.parametrize("text", ["hello", "[1.0, 2.0, ..., 9.0]", "1.5 2.5\n3.5", "1.5 " * 99_999])
def test_text_that_is_not_a_printout_is_refused(text):
    with pytest.raises(InputError):
        read_printout(text, RUN)


def test_a_history_is_right_or_names_its_rate():
    rows = program(steps=900)
    assert kinds(check_history(RUN, costs=rows[:, 2], params=rows[:, :2])) == {"right"}
    (finding,) = check_history(RUN, costs=program(rate=0.035)[:, 2])
    assert (finding.kind, finding.fix) == ("rate", {"learning_rate": 0.035})


def test_costs_that_were_kept_after_each_update_are_off_by_one():
    assert kinds(check_history(RUN, costs=program()[1:, 2])) == {"off_by_one"}


def test_a_history_that_nothing_explains_gets_no_reason():
    costs = program()[:, 2] * np.random.default_rng(0).uniform(0.8, 1.2, 301)
    assert kinds(check_history(RUN, costs=costs)) == {"unknown"}


def cost(p, y=Y):
    return np.mean((p[0] * X + p[1] - y) ** 2) / 2


def gradient(p, y=Y):
    errors = p[0] * X + p[1] - y
    return np.mean(errors * X), np.mean(errors)


def test_right_functions_are_right():
    assert kinds(check_code(OBJECTIVE, cost=cost, gradient=gradient)) == {"right"}


def test_a_column_of_targets_against_a_row_of_predictions():
    column = Y[:, None]
    findings = check_code(OBJECTIVE, lambda p: cost(p, column), lambda p: gradient(p, column))
    assert kinds(findings) == {"broadcast"}
    assert "(4, 1)" in str(findings[0])
    assert repr(findings).startswith("broadcast: ")
    # The library's own cost is never the m × m one.
    assert costlib.cost("half_mse", column, 2 * X) == pytest.approx(cost([2, 0]))


def test_an_unknown_mistake_is_placed_and_compared_with_their_own_cost():
    (finding,) = check_code(OBJECTIVE, cost, lambda p: gradient(p) + np.array([0, 0.7]))
    assert finding.kind == "unknown"
    assert "component 1 is" in str(finding)
    assert "does not agree" in str(finding)


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (lambda p: p[5], "exception"),
        (lambda p: [np.nan, 1], "not_finite"),
        (lambda p: np.ones((2, 4)), "shape"),
        (lambda p: None, "shape"),
        (lambda p: 4 * np.array(gradient(p)), "sum"),
        (lambda p: gradient(p[::-1])[::-1], "swapped"),
    ],
)
def test_a_function_that_goes_wrong_is_a_finding(function, kind):
    assert kind in kinds(check_code(OBJECTIVE, gradient=function))


def test_a_logistic_gradient_without_its_sigmoid():
    y = np.array([0, 1, 0, 1])
    objective = Objective(Dataset.from_arrays(X, y), "binary_cross_entropy", standardize=False)
    assert kinds(check_code(objective, gradient=lambda p: gradient(p, y))) == {"no_sigmoid"}


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_our_own_table_of_steps_is_right(language):
    answers = read_printout(costlib.export.trajectory_csv(RUN, language=language), RUN)
    assert {answer.quantity for answer in answers} == {"params", "cost", "gradient"}
    assert not compare_history(search_along(RUN, answers), answers).first_wrong


def test_nan_is_wrong_unless_the_true_run_explodes_too():
    (finding,) = check_history(RUN, costs=[cost([0, 0]), np.nan, np.nan])
    assert (finding.kind, "NaN" in str(finding)) == ("unknown", True)
    with np.errstate(all="ignore"):
        costs = program(rate=1, steps=500)[:, 2]
    (finding,) = check_history(descend(OBJECTIVE, learning_rate=1), costs=costs)
    assert (finding.kind, "diverges too" in str(finding)) == ("right", True)
    assert kinds(check_history(RUN, costs=costs)) >= {"no_rate"}


def test_a_history_may_be_by_step_and_in_parts():
    rows = program()
    params = {step: (rows[step, :1], rows[step, 1]) for step in (0, 5, 200)}
    assert kinds(check_history(RUN, params=params)) == {"right"}


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3, 1e6])
@pytest.mark.parametrize("standardize", [False, True])
def test_wrong_code_is_wrong_in_any_unit(unit, standardize):
    area, price = np.array([50.0, 80, 120]), np.array([150, 240, 370]) * unit
    x = (area - area.mean()) / area.std() if standardize else area
    data = Dataset.from_arrays(area, price)

    def found(name, function, **more):
        objective = Objective(data, name, standardize=standardize, **more)
        return kinds(check_code(objective, lambda p: function(p[0] * x + p[1])))

    assert found("mse", lambda h: np.mean((h - price) ** 2)) == {"right"}
    assert found("mse", lambda h: np.mean(price**2)) == {"unknown"}
    assert found("mse", lambda h: np.mean((h - price[:, None]) ** 2)) == {"broadcast"}
    assert found("mse", lambda h: np.mean((h - price) ** 2), l2=1) == {"no_penalty"}
    assert found("mae", lambda h: np.mean(price - h)) == {"unknown"}


@pytest.mark.parametrize(
    "printed",
    [
        lambda rows: str(rows[:300:100, 2].tolist()),
        lambda rows: "w = {:.5f}, b = {:.5f}".format(*rows[-1]),
        lambda rows: "(w,b) found by gradient descent: ({:8.4f},{:8.4f})".format(*rows[-1]),
        lambda rows: "Theta found by gradient descent: [{1:.4f} {0:.4f}]".format(*rows[-1]),
    ],
)
def test_a_final_result_or_every_hundredth_cost_is_right(printed):
    answers = read_printout(printed(program()), RUN)
    assert answers[-1].step >= 200
    assert not compare_history(search_along(RUN, answers), answers).first_wrong


def test_twice_the_rate_is_listed_beside_a_lost_half():
    assert kinds(check_history(RUN, costs=program(rate=0.04)[:, 2])) == {"half", "rate"}
