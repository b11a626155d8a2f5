"""What to say of a typed loss that does not do what a loss should."""

import numpy as np

from costlib.core.arrays import Array
from costlib.core.data.dataset import Dataset
from costlib.core.descent.run import Run
from costlib.core.diagnosis.finding import AUTOMATIC_RATE, Finding, Fix, finding
from costlib.core.fitting.pathologies import (
    better_than_right,
    ignored_truth,
    is_flat,
    undefined_rows,
)
from costlib.text import Message
from costlib.text.translator import Exact


def hopeless(run: Run) -> Finding | None:
    """The verdict, where the loss itself is why the run went nowhere."""
    problem = run.objective.problem
    if (
        run.failed_at is not None
        and not problem.family.uses_data
        and np.isnan(problem.value(run.failed_at))
    ):
        at = run.objective.place(run.failed_at)
        return finding("diverged.function_undefined", _shorter(run), step=len(run.costs), at=at)
    if run.verdict.best.is_unbounded:
        return finding("unbounded.loss" if problem.family.uses_data else "unbounded.function", {})
    if run.failed_at is not None and problem.is_typed and problem.family.uses_data:
        rows = undefined_rows(problem, run.failed_at)
        if len(rows) and abs(run.costs[-1]) < 1e100:
            return _undefined(run, rows, run.objective.data)
    return finding("flat", {}) if is_flat(problem, run.params[-1]) else None


def misplaced(run: Run) -> Finding | None:
    problem = run.objective.problem
    if run.verdict.best.is_unbounded:
        return None
    if not (found := better_than_right(problem)):
        ignored = ignored_truth(problem)
        return None if ignored is None else finding("misplaced.ignores", {}, truth=ignored)
    # To four digits, a prediction a little off a large target would read the same as it.
    truth, prediction = (Exact(v) if problem.cost.in_target_units else v for v in found)
    return finding(f"misplaced.{problem.cost.task}", {}, truth=truth, prediction=prediction)


def _undefined(run: Run, rows: Array, data: Dataset) -> Finding:
    listed = rows[:13].tolist()
    values = {"count": len(rows), "rows": (data.rows[listed] + 1).tolist(), "step": len(run.costs)}
    return Finding(
        "diverged", Message("finding.diverged.undefined", values), _shorter(run), tuple(listed)
    )


def _shorter(run: Run) -> Fix:
    return {"learning_rate": run.learning_rate / 10} if run.is_automatic else dict(AUTOMATIC_RATE)
