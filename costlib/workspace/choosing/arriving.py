"""Settings under which a table's first run arrives, as near to plain descent as will do."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from costlib.core.data.dataset import Dataset
from costlib.core.descent.descend import step_work
from costlib.core.descent.run import Run
from costlib.core.errors import InputError
from costlib.core.limits import MAX_SHOWN_STEPS
from costlib.core.optimizers import Gd, Momentum, Newton
from costlib.core.settings import Settings
from costlib.workspace.results.results import Results

#: What `arriving` chooses, as it is where nothing need be changed.
PLAIN: dict[str, Any] = {"optimizer": Gd.name, "steps": Settings.steps}
_LADDER = (
    *((Gd.name, steps) for steps in (Settings.steps, 500, 1_000, 2_000, MAX_SHOWN_STEPS)),
    *((Momentum.name, steps) for steps in (Settings.steps, 1_000)),
    *((Newton.name, steps) for steps in (20, 60)),
)
# Multiplications that a longer run may take: about a second.
_AFFORDABLE = 5e8
# A table that a student could work through by hand has numbers of about this size.
_SMALL_ROWS, _TAME_SIZES, _TAME_SPREAD = 50, (0.5, 20), 0.1
# Above this many rows, a sample shows which settings are not worth a run.
_MANY_ROWS, _SAMPLE_ROWS = 10_000, 2_500


def arriving(results: Results, base: Settings, given: Collection[str] = ()) -> Settings:
    """Chooses the optimiser, the steps and the scaling of `base`, except those that are `given`.
    The chosen run is then among the `results`."""

    def with_choice(settings: Settings, **choice: Any) -> Settings:
        return replace(settings, **{name: choice[name] for name in choice if name not in given})

    plain = with_choice(base, **PLAIN, standardize=not _is_tame(results.dataset(base)))
    problem = results.objective(plain).problem
    rungs = (with_choice(plain, optimizer=name, steps=steps) for name, steps in _LADDER)
    ladder = [
        rung
        for rung in dict.fromkeys(rungs)
        if rung.rule.needs_hessian
        or rung.steps <= plain.steps
        or rung.steps * step_work(problem, rung) <= _AFFORDABLE
    ]
    if len(problem.rows) > _MANY_ROWS and len(problem.fast_rows) > _SAMPLE_ROWS:
        ladder = ladder[ladder.index(_first_to_arrive(_on_a_sample(results), ladder)) :]
    found = _first_to_arrive(results.run, ladder)
    return found if results.run(found).status == "converged" else plain


def _is_tame(data: Dataset) -> bool:
    if len(data) > _SMALL_ROWS or data.origins:
        return False
    sizes, (least, most) = np.abs(data.x).max(axis=0), _TAME_SIZES
    spread_out = data.x.std(axis=0) >= _TAME_SPREAD * sizes
    return bool(((least <= sizes) & (sizes <= most) & spread_out).all())


def _on_a_sample(results: Results) -> Callable[[Settings], Run]:
    workspace, table = results.workspace, results.workspace.source.table
    frame = table.frame[[*workspace.features, workspace.target]]
    few = replace(table, frame=frame.sample(_SAMPLE_ROWS, random_state=0))
    source = replace(workspace.source, table=few, content=None)
    return replace(results, workspace=replace(workspace, source=source)).run


def _first_to_arrive(run_with: Callable[[Settings], Run], ladder: list[Settings]) -> Settings:
    """The first rung where none does, or where there is nowhere to arrive."""
    for settings, run in _runs_worth_making(run_with, ladder):
        if not run.verdict.best.attained:
            break
        if run.status == "converged":
            return settings
    return ladder[0]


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
        if run.settings.rule.is_plain:
            fewest_steps[settings.optimizer] = _steps_needed(run)


def _steps_needed(run: Run) -> float:
    """If it kept the pace of its last quarter. Plain descent only slows down."""
    verdict, steps = run.verdict, len(run.costs) - 1
    earlier = run.costs[steps - steps // 4] - verdict.best.cost
    if not 0 < verdict.gap < earlier:
        return np.inf
    pace = np.log(earlier / verdict.gap) / (steps // 4)
    return float(steps + np.log(verdict.gap / verdict.tolerance) / pace)
