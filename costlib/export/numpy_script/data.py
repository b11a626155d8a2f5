"""The part of a script that holds the examples and turns them into X and y.

Users' text enters a script only here, and only through `repr`.
"""

from pprint import pformat

import numpy as np
import pandas as pd

from costlib.core.arrays import Array
from costlib.core.objective import Objective
from costlib.export.sheets import frame_of
from costlib.text import Translator

_MOST_LISTED = 2_000


def is_large(objective: Objective) -> bool:
    """Whether the data would bury the code."""
    return len(objective.data) * (objective.data.inputs + 1) > _MOST_LISTED


def data_frame(objective: Objective) -> pd.DataFrame:
    """The user's own features and then the target, all as numbers."""
    data = objective.data
    inputs = zip(data.features[: data.inputs], data.x.T, strict=False)
    return frame_of([*inputs, (data.target, _target(objective))])


def data_code(objective: Objective, t: Translator, file_name: str | None) -> str:
    """With `file_name`, the script reads `data_frame` from that CSV beside it."""
    data, task = objective.data, objective.problem.cost.task
    lines = [_names("FEATURES", data.features), f"TARGET = {data.target!r}"]
    if task != "regression":
        lines.append(_names("CLASSES", _classes(objective)))
    lines += ["", f"# {t('share.script.data' if task == 'regression' else 'share.script.classes')}"]
    lines += [_examples(objective, file_name), "X, y = data[:, :-1], data[:, -1]"]
    if task == "multiclass":
        lines.append(f"y = np.eye(len(CLASSES))[y.astype(int)]  # {t('share.script.one_hot')}")
    if data.powers is not None:
        lines += ["", f"# {t('share.script.polynomial')}", *_polynomial(data.powers)]
    if objective.standardize:
        lines += ["", f"# {t('share.script.standardise')}", *_standardising(data.x, t)]
    ones = f"X = np.column_stack([X, np.ones(len(X))])  # {t('share.script.ones')}"
    return "\n".join([*lines, ones])


def _names(variable: str, names: tuple[str, ...]) -> str:
    listed = pformat(list(names), width=86, compact=True)
    return f"{variable} = " + listed.replace("\n", "\n" + " " * (len(variable) + 3))


def _classes(objective: Objective) -> tuple[str, ...]:
    classes = objective.data.classes
    swapped = objective.problem.family.outputs == 1 and classes.positive == 0
    return classes.labels[::-1] if swapped else classes.labels


def _target(objective: Objective) -> Array:
    problem = objective.problem
    if problem.cost.task == "multiclass":
        return objective.data.classes.codes
    return np.asarray(problem.rows.targets[0], int if problem.cost.task == "binary" else float)


def _examples(objective: Objective, file_name: str | None) -> str:
    if file_name:
        options = 'delimiter=",", skiprows=1, ndmin=2, encoding="utf-8"'
        return f"file = Path(__file__).with_name({file_name!r})\ndata = np.loadtxt(file, {options})"
    frame = data_frame(objective)
    if is_large(objective):
        # Python needs about a kilobyte to compile each number of a list.
        text = frame.to_csv(header=False, index=False, lineterminator="\n")
        return f'data = np.loadtxt("""\\\n{text}""".splitlines(), delimiter=",", ndmin=2)'
    rows = [f"{list(row)}," for row in frame.itertuples(index=False, name=None)]
    abreast = max(88 // (max(map(len, rows)) + 1), 1)
    lines = ["    " + " ".join(rows[at : at + abreast]) for at in range(0, len(rows), abreast)]
    return "\n".join(["data = np.array([", *lines, "])"])


def _polynomial(powers: Array) -> list[str]:
    terms = [
        " * ".join(f"X[:, {j}]" + f" ** {p}" * (p > 1) for j, p in enumerate(row) if p)
        for row in powers.tolist()
    ]
    return ["X = np.column_stack([", *(f"    {term}," for term in terms), "])"]


def _standardising(x: Array, t: Translator) -> list[str]:
    lines = ["mean, deviation = X.mean(axis=0), X.std(axis=0)"]
    if (np.ptp(x, axis=0) == 0).any():
        lines += [
            f"constant = np.ptp(X, axis=0) == 0  # {t('share.script.constant')}",
            "mean[constant], deviation[constant] = X[0, constant], 1",
        ]
    return [*lines, "X = (X - mean) / deviation"]
