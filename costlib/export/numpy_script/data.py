"""The part of a script that holds the examples and turns them into X and y.

Users' text enters a script only here, and only through `repr`.
"""

from collections.abc import Iterator
from pprint import pformat

import numpy as np
import pandas as pd

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.evaluation.held_out import Judged
from costlib.core.objective import Objective
from costlib.export.sheets import frame_of, parts_of
from costlib.export.spreadsheet import PIECE_CELLS
from costlib.text import Translator
from costlib.views.wording.names import centred_names

_MOST_LISTED = 2_000
#: By kind of scaling, what is subtracted from the rows, and what they are then divided by.
_SCALINGS = {
    "standard": ("{0}.mean(axis=0)", "{0}.std(axis=0)"),
    "sample": ("{0}.mean(axis=0)", "{0}.std(axis=0, ddof=1)"),
    "min_max": ("{0}.min(axis=0)", "np.ptp({0}, axis=0)"),
    "mean_range": ("{0}.mean(axis=0)", "np.ptp({0}, axis=0)"),
}


def is_large(rows: int, inputs: int) -> bool:
    """Whether the data would bury the code."""
    return rows * (inputs + 1) > _MOST_LISTED


def data_frames(run: Run) -> Iterator[pd.DataFrame]:
    """The user's own features and then the target, all as numbers, a few rows at a time. Held-out
    rows come last."""
    for is_held, of in enumerate(parts_of(run)):
        whole = _frame(of)
        step = PIECE_CELLS // whole.shape[1]
        for first in range(0, len(whole), step):
            frame = whole.iloc[first : first + step]
            if run.held_out:
                frame.insert(frame.shape[1], "held_out", is_held, allow_duplicates=True)
            yield frame


def data_code(run: Run, t: Translator, file_name: str | None) -> str:
    """With `file_name`, the script reads `data_frames` from that CSV beside it."""
    objective = run.objective
    data, task = objective.data, objective.problem.cost.task
    lines = [
        _names("FEATURES", tuple(centred_names(data, objective.problem.scaling.origin, t))),
        f"TARGET = {data.target!r}",
    ]
    if task != "regression":
        lines.append(_names("CLASSES", _classes(objective)))
    if objective.class_weights is not None:
        by_label = dict(zip(data.classes.labels, objective.class_weights.tolist(), strict=True))
        weights = [by_label[label] for label in _classes(objective)]
        about = t("share.script.constants.CLASS_WEIGHTS")
        lines.append(f"CLASS_WEIGHTS = np.array({weights})  # {about}")
    lines += ["", f"# {t('share.script.data' if task == 'regression' else 'share.script.classes')}"]
    if run.held_out:
        lines += [f"# {t('share.script.held_out')}", _examples(run, file_name)]
        lines.append("data, held = data[:, :-1], data[:, -1] == 1")
    else:
        lines.append(_examples(run, file_name))
    lines.append("X, y = data[:, :-1], data[:, -1]")
    if task == "multiclass":
        lines.append(f"y = np.eye(len(CLASSES))[y.astype(int)]  # {t('share.script.one_hot')}")
    return "\n".join(lines + _preparing(run, t))


def _preparing(run: Run, t: Translator) -> list[str]:
    """From the user's columns to the design that is descended."""
    objective, data, lines = run.objective, run.objective.data, []
    origin, mixing = objective.problem.scaling.origin, objective.problem.scaling.mixing
    if origin is not None and origin.any():
        lines += [
            "",
            f"ORIGIN = {origin.tolist()}",
            f"X = X - ORIGIN  # {t('share.script.origin')}",
        ]
    if data.powers is not None:
        lines += ["", f"# {t('share.script.polynomial')}", *_polynomial(data.powers)]
    if objective.standardize:
        scaling = _standardising(run, "X[~held]" if run.held_out else "X", t)
        lines += ["", f"# {t(f'share.script.scaling.{run.settings.scaling}')}", *scaling]
    if mixing is not None:
        orthogonal = _orthogonalising(mixing, "X[~held]" if run.held_out else "X")
        lines += ["", f"# {t('share.script.orthogonal')}", *orthogonal]
    if run.settings.intercept or not objective.family.is_linear:
        lines.append(f"X = np.column_stack([X, np.ones(len(X))])  # {t('share.script.ones')}")
    if run.held_out:
        lines.append("X, y, X_held, y_held = X[~held], y[~held], X[held], y[held]")
    return lines


def _frame(of: Judged) -> pd.DataFrame:
    inputs = zip(of.data.features[: of.data.inputs], of.data.x.T, strict=False)
    return frame_of([*inputs, (of.data.target, _target(of))])


def _names(variable: str, names: tuple[str, ...]) -> str:
    listed = pformat(list(names), width=86, compact=True)
    return f"{variable} = " + listed.replace("\n", "\n" + " " * (len(variable) + 3))


def _classes(objective: Objective) -> tuple[str, ...]:
    classes = objective.data.classes
    swapped = objective.family.outputs == 1 and classes.positive == 0
    return classes.labels[::-1] if swapped else classes.labels


def _target(of: Judged) -> Array:
    problem = of.problem
    if problem.cost.task == "multiclass":
        return of.data.classes.codes
    return np.asarray(problem.rows.targets[0], int if problem.cost.task == "binary" else float)


def _examples(run: Run, file_name: str | None) -> str:
    if file_name:
        options = 'delimiter=",", skiprows=1, ndmin=2, encoding="utf-8"'
        return f"file = Path(__file__).with_name({file_name!r})\ndata = np.loadtxt(file, {options})"
    frame = pd.concat(data_frames(run))
    if is_large(len(frame), run.objective.data.inputs):
        # Python needs about a kilobyte to compile each number of a list.
        text = frame.to_csv(header=False, index=False, lineterminator="\n")
        return f'data = np.loadtxt("""\\\n{text}""".splitlines(), delimiter=",", ndmin=2)'
    rows = [f"{list(row)}," for row in frame.itertuples(index=False, name=None)]
    abreast = max(88 // (max(map(len, rows)) + 1), 1)
    lines = ["    " + " ".join(rows[at : at + abreast]) for at in range(0, len(rows), abreast)]
    return "\n".join(["data = np.array([", *lines, "])"])


def _polynomial(powers: Array) -> list[str]:
    terms = [
        " * ".join(f"X[:, {j}] ** {p}" if p > 1 else f"X[:, {j}]" for j, p in enumerate(row) if p)
        for row in powers.tolist()
    ]
    return ["X = np.column_stack([", *(f"    {term}," for term in terms), "])"]


def _standardising(run: Run, rows: str, t: Translator) -> list[str]:
    centre, spread = (each.format(rows) for each in _SCALINGS[run.settings.scaling])
    is_centred = run.settings.intercept or not run.objective.family.is_linear
    lines = [f"centre, spread = {centre if is_centred else 'np.zeros(X.shape[1])'}, {spread}"]
    if not np.ptp(run.objective.data.x, axis=0).all():
        lines.append(f"constant = np.ptp({rows}, axis=0) == 0  # {t('share.script.constant')}")
        if is_centred:
            lines.append(f"centre[constant] = {rows}[0, constant]")
        lines.append("spread[constant] = 1")
    elif not is_centred:
        lines[0] += f"  # {t('share.script.not_centred')}"
    return [*lines, "X = (X - centre) / spread"]


def _orthogonalising(mixing: Array, rows: str) -> list[str]:
    """A term that the earlier ones explain entirely is left out of the factorisation."""
    return [
        f"kept = {np.flatnonzero(np.diag(mixing)).tolist()}",
        f'R = np.linalg.qr({rows}[:, kept], mode="r") / np.sqrt(len({rows}))',
        "mixing = np.zeros((X.shape[1], X.shape[1]))",
        "mixing[np.ix_(kept, kept)] = np.linalg.inv(R) * np.sign(np.diag(R))",
        "X = X @ mixing",
    ]
