"""The data, the columns chosen from it, and the settings."""

from dataclasses import dataclass, field, replace
from typing import Any

from costlib.core.arrays import checked_whole
from costlib.core.costs.links import Exponential
from costlib.core.data.columns import number_label
from costlib.core.data.labels import label_order
from costlib.core.errors import InputError
from costlib.core.limits import MAX_STEPS
from costlib.core.settings import Settings
from costlib.samples import SAMPLES
from costlib.tables import is_classification
from costlib.workspace.source import Source, sample_source

MOST_ANSWERS = 300
#: These belong to the columns that they were chosen for.
OF_THE_COLUMNS = dict.fromkeys(("start", "axes", "fixed", "case"))


@dataclass(frozen=True)
class Homework:
    """What a student has typed to have it checked, as they typed it."""

    #: Each has a step, a quantity, a position or −1 for a list of all, and the text.
    answers: tuple[tuple[int, str, int, str], ...] = ()
    printout: str = ""

    def with_answer(self, step: int, quantity: str, place: int, text: str) -> "Homework":
        others = [each for each in self.answers if each[:3] != (step, quantity, place)]
        own = [(step, quantity, place, text.strip())] if text.strip() else []
        if len(others + own) > MOST_ANSWERS:
            raise InputError("homework.error.too_many", limit=MOST_ANSWERS)
        return replace(self, answers=tuple(sorted(others + own)))


@dataclass(frozen=True)
class Choices:
    """A workspace without its data."""

    features: tuple[str, ...]
    target: str
    positive: str | None
    settings: Settings
    comparison: tuple[Settings, ...]
    homework: Homework = Homework()


@dataclass(frozen=True)
class Workspace:
    source: Source
    features: tuple[str, ...]
    target: str
    #: The positive class, or the one that is set against the rest. Only binary costs use it.
    positive: str | None = None
    settings: Settings = field(default_factory=Settings)
    #: The runs on the Compare page.
    comparison: tuple[Settings, ...] = ()
    #: The ready comparison that those runs are. None where they were built by hand.
    preset: str | None = field(default=None, compare=False)
    homework: Homework = Homework()

    def __post_init__(self) -> None:
        # The library also allows a run of no steps, which has nothing to play.
        for settings in (self.settings, *self.comparison):
            checked_whole(settings.steps, "steps", 1, MAX_STEPS)

    @classmethod
    def of_sample(cls, name: str) -> "Workspace":
        sample = SAMPLES[name]
        settings = Settings(**sample.settings)
        return cls(sample_source(name), sample.features, sample.target, settings=settings)

    @property
    def choices(self) -> Choices:
        runs = self.settings, self.comparison
        return Choices(self.features, self.target, self.positive, *runs, self.homework)

    @property
    def has_own_comparison(self) -> bool:
        return bool(self.comparison) and self.preset is None

    @property
    def is_on_canvas(self) -> bool:
        """Whether this is a drawing, seen the way it was drawn."""
        drawn = tuple(self.source.table.frame.columns)
        return self.source.canvas is not None and (*self.features, self.target) == drawn

    def with_settings(self, **changes: Any) -> "Workspace":
        return replace(self, settings=self.settings.changed(**changes))

    def with_every_run(self, **changes: Any) -> "Workspace":
        """Changes how runs are judged, which must be the same for all that are compared."""
        runs = tuple(run.changed(**changes) for run in self.comparison)
        return replace(self, settings=self.settings.changed(**changes), comparison=runs)

    def with_features(self, features: tuple[str, ...]) -> "Workspace":
        moved = replace(self, features=features).with_settings(**OF_THE_COLUMNS, delta=None)
        runs = tuple(run.changed(**OF_THE_COLUMNS) for run in self.comparison)
        return moved.with_adapted_comparison(runs, self)

    def with_positive(self, positive: str | None) -> "Workspace":
        chosen = replace(self, positive=positive)
        return chosen.with_adapted_comparison(self.comparison, self)

    def with_target(self, target: str) -> "Workspace":
        """If the target was the only feature, the two change places."""
        features = tuple(name for name in self.features if name != target) or (self.target,)
        fitting = Settings(fitting_cost(self.source, target))

        def adapted(settings: Settings) -> Settings:
            suits = settings.task == fitting.task and settings.loss.link is not Exponential
            cost = (settings if suits else fitting).cost
            own = settings.changed(cost=cost, **OF_THE_COLUMNS, delta=None)
            return own if suits else own.changed(cost=own.conventions["cost"])

        moved = replace(self, features=features, target=target, positive=None)
        moved = replace(moved, settings=adapted(self.settings))
        return moved.with_adapted_comparison(tuple(map(adapted, self.comparison)), self)

    def with_comparison(self, runs: tuple[Settings, ...], preset: str | None = None) -> "Workspace":
        return replace(self, comparison=runs, preset=preset)

    def with_adapted_comparison(self, runs: tuple[Settings, ...], old: "Workspace") -> "Workspace":
        """Keeps the hand-built comparison of `old`, adapted as `runs`, after the data changes.
        A ready comparison is set up afresh instead, since its rates suited the old data."""
        return replace(self, comparison=runs if old.has_own_comparison else ())

    def with_edited(self, source: Source) -> "Workspace":
        return replace(self, source=source).with_adapted_comparison(self.comparison, self)

    def with_new_labels(self, classes_before: int) -> "Workspace":
        """Adapts every run after the target's labels were edited. Three need softmax."""
        column = self.source.table.column(self.target)
        if not column.classlike:
            return self

        def adapted(settings: Settings) -> Settings:
            if settings.task == "binary" and classes_before <= 2 < column.distinct:
                return settings.changed(cost="cross_entropy", start=None)
            if settings.cost == "cross_entropy" and column.distinct <= 2 < classes_before:
                return settings.changed(cost="binary_cross_entropy", start=None)
            return settings

        positive = self.positive if self.positive in self.class_labels() else None
        runs = tuple(map(adapted, self.comparison))
        return replace(self, positive=positive, settings=adapted(self.settings), comparison=runs)

    def class_labels(self) -> list[str]:
        """The target's values as class labels, in sorted order."""
        values = self.source.table.body[self.target].dropna().unique()
        if self.source.table.column(self.target).numeric:
            return [number_label(value) for value in sorted(values)]
        return sorted(values, key=label_order)


def fitting_cost(source: Source, target: str) -> str:
    if not is_classification(source.table, target):
        return "mse"
    return "cross_entropy" if source.table.column(target).distinct > 2 else "binary_cross_entropy"
