"""Chooses settings under which a run arrives, as near to plain descent as will do."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from costlib.core.data.dataset import Dataset
from costlib.core.descent.descend import step_work
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.core.limits import MAX_CHOSEN_STEPS
from costlib.core.minimum.minimum import is_slow_to_find
from costlib.core.optimizers import Adam, Gd, Momentum, Newton
from costlib.core.settings import Settings, Stage
from costlib.workspace.results.results import Incomplete, Results

#: What `arriving` chooses for a line that needs nothing more.
PLAIN: dict[str, Any] = {"optimizer": Gd.name, "steps": Settings.steps}
_LONGER = (Settings.steps, 500, 1_000, 2_000, MAX_CHOSEN_STEPS)
#: For each kind of model, the optimisers and numbers of steps to try, in order.
_LADDERS = {
    "linear": (
        *((Gd.name, steps) for steps in _LONGER),
        *((Momentum.name, steps) for steps in (Settings.steps, 1_000)),
        *((Newton.name, steps) for steps in (20, 60)),
    ),
    "curve": (
        *((Gd.name, steps) for steps in _LONGER[:3]),
        *((Newton.name, steps) for steps in (Settings.steps, 1_000, 2_000)),
        (Adam.name, 2_000),
    ),
    "network": ((Adam.name, 500), (Adam.name, 2_000)),
}
# Multiplications that a longer run may take: about a second.
_AFFORDABLE = 5e8
# A table that a student could work through by hand has numbers of about this size.
_SMALL_ROWS, _TAME_SIZES, _TAME_SPREAD = 50, (0.5, 20), 0.1
# Above this many rows, a sample shows which settings are not worth a run.
_MANY_ROWS, _SAMPLE_ROWS = 10_000, 2_500


def arriving(results: Results, base: Settings) -> Settings:
    """Chooses the optimiser and the steps, unless the user has. A typed rate was meant for the
    optimiser in use, so it keeps both."""
    if base.given_rate is not None or base.family.kind not in _LADDERS:
        return base
    # A user's own few steps, batches or start are there to be watched, not to be made up for.
    usual = replace(base.up_to(Stage.OBJECTIVE), optimizer=base.optimizer)
    found = _arriving(results, _ladder(usual, "optimizer" in base.automatic and not base.course))
    return replace(base, **{name: getattr(found, name) for name in PLAIN if name in base.automatic})


def _arriving(results: Results, ladder: list[Settings]) -> Settings:
    try:
        problem = results.objective(ladder[0]).problem
    except Incomplete:
        # With no data to try it on, a curve gets the rule that suits any units.
        return next((r for r in ladder if r.family.is_formula and r.rule.needs_hessian), ladder[0])
    if (
        len(problem.rows) > _SAMPLE_ROWS
        and is_slow_to_find(problem)
        and not problem.family.is_formula
    ):
        return ladder[0]
    ladder = [
        rung
        for rung in ladder
        if rung.rule.needs_hessian
        or rung.steps <= ladder[0].steps
        or rung.steps * step_work(problem, rung) <= _AFFORDABLE
    ]
    if len(problem.rows) > _MANY_ROWS and len(problem.fast_rows) > _SAMPLE_ROWS:
        ladder = ladder[ladder.index(_first_to_arrive(_on_a_sample(results), ladder)) :]
    return _first_to_arrive(results.run, ladder)


def _ladder(usual: Settings, may_change_rule: bool) -> list[Settings]:
    rungs = _LADDERS[usual.family.kind]
    if not may_change_rule:
        # The steps that suit the first optimiser suit any.
        suited = (rungs[0][0], usual.optimizer)
        counts = dict.fromkeys(steps for name, steps in rungs if name in suited)
        return [replace(usual, steps=steps) for steps in counts]
    ladder = (replace(usual, optimizer=name, steps=steps) for name, steps in rungs)
    return [rung for rung in ladder if rung.suits_newton or not rung.rule.needs_hessian]


def is_tame(data: Dataset) -> bool:
    """Whether a line on this data is better left in its own units."""
    if len(data) > _SMALL_ROWS or data.origins:
        return False
    sizes, (least, most) = np.abs(data.x).max(axis=0), _TAME_SIZES
    spread_out = data.x.std(axis=0) >= _TAME_SPREAD * sizes
    return bool(((least <= sizes) & (sizes <= most) & spread_out).all())


def _on_a_sample(results: Results) -> Callable[[Settings], Run]:
    workspace, table = results.workspace, results.workspace.source.table
    frame = table.frame[[*workspace.features, workspace.target]]
    columns = tuple(column for column in table.columns if column.name in frame)
    few = replace(table, frame=frame.sample(_SAMPLE_ROWS, random_state=0), columns=columns)
    source = replace(workspace.source, table=few, content=None)
    return replace(results, workspace=replace(workspace, source=source)).run


def _first_to_arrive(run_with: Callable[[Settings], Run], ladder: list[Settings]) -> Settings:
    """The first rung whose run converges. If none does, it is the first of all, or for a curve the
    one that ends lowest: a rule that does not suit its units hardly moves."""
    ends = {}
    for settings, run in _runs_worth_making(run_with, ladder):
        if not run.verdict.best.attained:
            break
        if run.status == "converged":
            return settings
        if settings.family.is_formula and not run.diverged:
            ends[settings] = run.costs[-1]
    return min(ends, key=ends.__getitem__, default=ladder[0])


def _runs_worth_making(
    run_with: Callable[[Settings], Run], ladder: list[Settings]
) -> Iterator[tuple[Settings, Run]]:
    fewest_steps: dict[str, float] = {}
    for settings in ladder:
        if settings.steps < fewest_steps.get(settings.optimizer, 0):
            continue
        try:
            run = run_with(settings)
        except InputError:
            continue
        yield settings, run
        if settings.rule.is_plain or settings.family.has_many_minima:
            fewest_steps[settings.optimizer] = _steps_needed(run)


def _steps_needed(run: Run) -> float:
    """The steps needed at the pace of its last quarter. Descent seldom speeds up."""
    verdict, steps = run.verdict, len(run.costs) - 1
    earlier = run.costs[steps - steps // 4] - verdict.best.cost
    if not 0 < verdict.gap < earlier:
        return np.inf
    pace = np.log(earlier / verdict.gap) / (steps // 4)
    return float(steps + np.log(verdict.gap / verdict.tolerance) / pace)
