"""From a workspace to its data set, runs and landscapes, each computed once."""

from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from costlib.core.data.dataset import Dataset
from costlib.core.descent.descend import most_steps, run_of
from costlib.core.descent.run import Run
from costlib.core.diagnosis.diagnose import describe, with_cures
from costlib.core.diagnosis.finding import Finding
from costlib.core.diagnosis.generalisation import overfitting
from costlib.core.errors import InputError
from costlib.core.evaluation.studies import Study, degree_study, penalty_study
from costlib.core.function import Function
from costlib.core.landscape.landscape import Landscape, shared_landscape
from costlib.core.limits import MAX_COMPARED
from costlib.core.objective import Objective
from costlib.core.settings import Settings, Stage
from costlib.text import Translator
from costlib.workspace.memory import BUDGET
from costlib.workspace.results.examples import examples_of
from costlib.workspace.results.held_out import split
from costlib.workspace.results.working_memory import working_memory
from costlib.workspace.workspace import Workspace

RESOLUTION = 80


class Incomplete(InputError):
    """Nothing is wrong, but something must be added before a run can start."""


@dataclass(frozen=True)
class Results:
    workspace: Workspace
    t: Translator
    #: Runs that are shown together share the limit on work.
    together: int = 1

    def examples(self, settings: Settings) -> Dataset:
        """Every row, with no polynomial terms."""
        key = self._data_key(settings.having(degree=1, held_out=0.0))
        return self.workspace.source.memo.get(key, lambda: self._new_examples(settings))

    def _new_examples(self, settings: Settings) -> Dataset:
        self._check_complete()
        workspace, positive = self.workspace, self._positive(settings)
        return examples_of(workspace.source, workspace.features, workspace.target, positive, self.t)

    def dataset(self, settings: Settings) -> Dataset:
        """The rows to train on."""

        def build() -> Dataset:
            data = self._split(settings)[0] if settings.held_out else self.examples(settings)
            return data.polynomial(settings.degree)

        if settings.degree == 1:
            return build()
        return self.workspace.source.memo.get(self._data_key(settings), build)

    def held_out(self, settings: Settings) -> Dataset | None:
        return self._split(settings)[1] if settings.held_out else None

    def objective(self, settings: Settings) -> Objective:
        def build() -> Objective:
            if isinstance(settings.family, Function):
                return settings.family
            return Objective.of(self.dataset(settings), settings)

        return self.workspace.source.memo.get(self.objective_key(settings), build)

    def run(self, settings: Settings) -> Run:
        def compute() -> Run:
            return run_of(self.objective(even), self.feasible(even), self.held_out(even))

        memo, even = self.workspace.source.memo, settings.unreported()
        run = memo.get(self.run_key(even), compute)
        if settings.applying == even.applying:
            return run
        return memo.get(self.run_key(settings), lambda: run.reported_as(settings))

    def feasible(self, settings: Settings) -> Settings:
        """The settings with as many steps as the limit on work allows, and a start that fits."""
        problem, start = self.objective(settings).problem, settings.start
        steps = min(settings.steps, max(most_steps(problem, settings) // self.together, 1))
        # New rows can bring a new class or a new indicator, and with it more parameters.
        start = start if len(start or ()) == problem.size else None
        has_case = len(settings.case or ()) == problem.columns.inputs
        return settings.having(steps=steps, start=start, case=settings.case if has_case else None)

    def study(self, settings: Settings, kind: str) -> Study:
        """`kind` is "degree" or "penalty"."""

        def compute() -> Study:
            study = degree_study if kind == "degree" else penalty_study
            return study(self.objective(settings), self.held_out(settings))

        return self.workspace.source.memo.get(self.study_key(settings, kind), compute)

    def study_key(self, settings: Settings, kind: str) -> Hashable:
        """The key leaves out the setting that is varied, so a new value finds the same study."""
        varied: Any = {"degree": 1} if kind == "degree" else {"l1" if settings.l1 else "l2": 1.0}
        return "study", kind, self.objective_key(settings.having(**varied))

    def landscape(
        self, group: Sequence[Settings], equal_scale: bool = False, with_minimum: bool = True
    ) -> Landscape:
        """The one landscape of runs that share an objective."""
        group = [settings.unreported() for settings in group]
        memo, runs = self.workspace.source.memo, [self.run(settings) for settings in group]
        axes = group[0].axes
        free = np.flatnonzero(runs[0].objective.problem.is_free).tolist()
        if axes and (not {*axes} <= {*free} or axes[0] == axes[1]):
            axes = None
        latest = ("latest landscape", self.objective_key(group[0]))

        def compute() -> Landscape:
            land = shared_landscape(
                runs, RESOLUTION, axes, memo.peek(latest), equal_scale, with_minimum
            )
            return memo.keep(latest, land)

        view = axes, equal_scale, with_minimum
        return memo.get(("landscape", *map(self.run_key, group), view), compute)

    def findings(self, settings: Settings) -> list[Finding]:
        key = ("findings", self.run_key(settings))
        return self.workspace.source.memo.get(key, lambda: describe(self.run(settings)))

    def diagnosis(self, settings: Settings) -> list[Finding]:
        """The findings, with cures that were tried. Pressing one finds its run at hand."""

        def compute() -> list[Finding]:
            cured = with_cures(self.run(settings), self.findings(settings), self._attempt)
            return cured + self.overfitting(settings)

        return self.workspace.source.memo.get(("diagnosis", self.run_key(settings)), compute)

    def has_diagnosis(self, settings: Settings) -> bool:
        return self.workspace.source.memo.peek(("diagnosis", self.run_key(settings))) is not None

    def untried(self, settings: Settings) -> list[Finding]:
        """As `diagnosis`, but with no fix that would have to be tried first."""
        bare = [replace(each, fix={}, alternatives=()) for each in self.findings(settings)]
        return bare + self.overfitting(settings)

    def overfitting(self, settings: Settings) -> list[Finding]:
        """The finding that the run overfits, if it does."""
        even = settings.unreported()

        def compute() -> list[Finding]:
            return [*filter(None, [overfitting(self.run(even), self._attempt)])]

        return self.workspace.source.memo.get(("overfitting", self.run_key(even)), compute)

    def _attempt(self, settings: Settings) -> Run:
        return self.run(settings.unreported())

    def turn(self, runs: Sequence[Settings], more: int = 0) -> AbstractContextManager[None]:
        """Reserves room in the server's memory for these runs and `more` bytes, or waits."""
        keys = [*map(self._data_key, runs), *map(self.objective_key, runs)]
        return self.workspace.source.memo.turn(working_memory(self.workspace, runs) + more, keys)

    def check(self) -> None:
        """Raises whatever a run would, without making one."""
        workspace = self.workspace
        if len(workspace.comparison) > MAX_COMPARED:
            raise InputError("error.too_many_runs", limit=MAX_COMPARED)
        work = self.admit()
        for runs in (workspace.settings,), workspace.comparison:
            with self.turn(runs):
                for settings in runs:
                    self._check_run(settings)
        if workspace.source.is_shared:
            # A sample is never freed, so the claim goes with the visitor's settings.
            BUDGET.claim(workspace, work)
        else:
            workspace.source.memo.claim(work)

    def admit(self) -> int:
        """The bytes that its runs need. Raises `NoRoom` if the server could not give them."""
        pages = (self.workspace.settings,), self.workspace.comparison
        work = max(working_memory(self.workspace, runs) for runs in pages)
        self.workspace.source.memo.admit(work)
        return work

    def _check_run(self, settings: Settings) -> None:
        unmoved = replace(self.feasible(settings), learning_rate=1.0, steps=0)
        if settings.rate_formula:
            settings.rate_formula.check(settings.steps)
        try:
            run_of(self.objective(settings), unmoved, self.held_out(settings))
        except InputError as error:
            # The library counts rows from 1, and the visitor sees the file's lines.
            if error.key == "error.undefined_at_start":
                rows: Any = error.values["rows"]
                error.values["rows"] = [int(self.workspace.source.table.lines[r - 1]) for r in rows]
            raise

    def objective_key(self, settings: Settings) -> Hashable:
        return "objective", self._data_key(settings), settings.key(Stage.OBJECTIVE)

    def run_key(self, settings: Settings) -> Hashable:
        return "run", self._data_key(settings), self.feasible(settings).key(Stage.REPORT)

    def _data_key(self, settings: Settings) -> Hashable:
        workspace = self.workspace
        dated = any(workspace.source.table.column(n).kind == "date" for n in workspace.features)
        language = self.t.language if workspace.source.translated or dated else None
        columns = workspace.features, workspace.target, self._positive(settings)
        is_split_by_class = settings.held_out > 0 and settings.task != "regression"
        return "dataset", columns, language, is_split_by_class, settings.key(Stage.DATA)

    def _positive(self, settings: Settings) -> str | None:
        """A binary cost on more than two classes sets the first against the rest by default."""
        workspace = self.workspace
        if settings.task != "binary":
            return None
        column = workspace.source.table.column(workspace.target)
        if workspace.positive is None and column.classlike and column.distinct > 2:
            key = ("first class", workspace.target)
            return workspace.source.memo.get(key, lambda: workspace.class_labels()[0])
        return workspace.positive

    def _split(self, settings: Settings) -> tuple[Dataset, Dataset]:
        def compute() -> tuple[Dataset, Dataset]:
            # The two parts hold every row, so the whole is not kept beside them.
            data = self._new_examples(settings)
            try:
                return split(self.workspace, settings, data)
            except InputError as error:
                # Erasing a point must not be refused.
                if self.workspace.is_on_canvas:
                    raise Incomplete(error.key, **error.values) from None
                raise

        key = self._data_key(settings.having(degree=1))
        return self.workspace.source.memo.get(key, compute)

    def _check_complete(self) -> None:
        workspace, table = self.workspace, self.workspace.source.table
        if not workspace.features:
            raise Incomplete("error.no_features")
        if not workspace.is_on_canvas:
            return
        if workspace.settings.task == "regression":
            if table.column(workspace.features[0]).distinct < 2:
                raise Incomplete("draw.add_points" if table.frame.empty else "draw.add_another")
        elif table.column(workspace.target).distinct < 2:
            key = "add_classes" if table.frame.empty else "add_class"
            raise Incomplete(f"draw.{key}" if len(workspace.features) == 2 else "draw.add_level")
