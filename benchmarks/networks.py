"""Full-batch Adam against scikit-learn's MLPClassifier, for the same network, rows and steps."""

import warnings
from collections.abc import Iterator

from sklearn.datasets import make_moons
from sklearn.neural_network import MLPClassifier

import costlib
from benchmarks.common import Row, seconds, speed_row
from costlib.text import ENGLISH
from costlib.views.scenes import run_scene
from costlib.views.static.figures import lone_track
from costlib.views.wire import to_json
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results

_STEPS = 500


def measure() -> Iterator[Row]:
    for hidden in ((8,), (16, 16)):
        for rows in (200, 10_000):
            yield _training(hidden, rows)
    sizes = [_scene_size(hidden) for hidden in ((2,), (8,), (12, 8), (16, 16, 16))]
    yield "a network's scene, at most", f"{max(sizes) / 1e3:.0f} KB", "400 KB", max(sizes) <= 400e3


def _training(hidden: tuple[int, ...], rows: int) -> Row:
    x, y = make_moons(rows, noise=0.2, random_state=0)
    data, network = costlib.Dataset.from_arrays(x, y), costlib.Network(hidden, "tanh")

    def ours() -> object:
        objective = costlib.Objective(data, "binary_cross_entropy", family=network)
        return costlib.descend(objective, "adam", 0.03, _STEPS)

    def theirs() -> None:
        options = {"batch_size": rows, "learning_rate_init": 0.03, "alpha": 0, "shuffle": False}
        fit = MLPClassifier(hidden, "tanh", max_iter=_STEPS, n_iter_no_change=_STEPS, **options)
        with warnings.catch_warnings(action="ignore"):
            assert fit.fit(x, y).n_iter_ == _STEPS

    return speed_row(f"{hidden} tanh units, {rows:,} rows", seconds(ours), seconds(theirs), 2)


def _scene_size(hidden: tuple[int, ...]) -> int:
    workspace = Workspace.of_sample("spiral").with_settings(family=costlib.Network(hidden))
    run = Results(workspace, ENGLISH).run(workspace.settings)
    return len(to_json(run_scene(lone_track(run), ENGLISH)).encode())
