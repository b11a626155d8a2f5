"""How often the run that the app chooses arrives, and how often a finding is false."""

import time
from collections.abc import Iterator

import numpy as np

import costlib
from benchmarks.common import Row
from tests import random_problems as problems

_POLYNOMIALS, _CURVES, _NETWORKS, _TERRAINS = 132, 132, 24, 200


def measure() -> Iterator[Row]:
    arrived = 0
    for seed in range(_POLYNOMIALS):
        x, y, degree, least = problems.polynomial(seed)
        arrived += problems.has_arrived(problems.explore(x, y, degree=degree), y, least)
    yield _share("polynomials of degrees 2 to 12 that arrive", arrived, _POLYNOMIALS, 1.0)
    yield from _curves()
    arrived = sum(map(_is_as_good_as_scikit_learn, range(_NETWORKS)))
    yield _share("networks within 0.02 of the R² of `MLPRegressor`", arrived, _NETWORKS, 1.0)
    true = total = 0
    for seed in range(_TERRAINS):
        terrain, run = problems.run_on_terrain(seed)
        verdicts = [problems.is_true_of(each, terrain, run) for each in costlib.diagnose(run)]
        true, total = true + sum(verdicts), total + len(verdicts)
    yield _share("findings on random functions that are true", true, total, 1.0)


def _curves() -> Iterator[Row]:
    arrived, added = 0, []
    for seed in range(_CURVES):
        x, y, formula, least = problems.curve(seed)
        began = time.perf_counter()
        run = problems.explore(x, y, family=costlib.Curve(formula))
        arrived += problems.has_arrived(run, y, least)
        chosen = time.perf_counter()
        given = costlib.Objective(run.objective.data, family=run.objective.family)
        costlib.diagnose(costlib.descend(given, run.optimizer, steps=run.settings.steps))
        added.append((chosen - began, time.perf_counter() - chosen))
    yield _share("typed curves that reach SciPy's best fit", arrived, _CURVES, 0.95)
    ours, baseline = np.median(added, axis=0)
    most = float(np.max(np.subtract(*np.transpose(added))))
    result = (
        f"{ours / baseline:.1f}× ({ours:.2f} s against {baseline:.2f}); at most {most:.2f} s more"
    )
    yield "choosing a curve's run, against being given it", result, "at most 1 s more", most <= 1


def _is_as_good_as_scikit_learn(seed: int) -> bool:
    x, y = problems.smooth_table(seed)
    family = costlib.Network(activation=("tanh", "relu", "sigmoid")[seed % 3])
    run = problems.explore(x, 10.0 ** (seed % 9 - 3) * (y + 5), family=family)
    return bool((run.quality().r2 or 0) > problems.scikit_learns_r2(x, y, family) - 0.02)


def _share(work: str, count: int, total: int, target: float) -> Row:
    return work, f"{count} of {total}", f"{target:.0%}", count >= target * total
