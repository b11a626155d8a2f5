"""The data, the columns chosen from it, and the settings."""

from dataclasses import dataclass, field, replace
from typing import Any

from costlib.core.columns import number_label
from costlib.core.labels import label_order
from costlib.samples import SAMPLES
from costlib.tables import default_features, default_target, is_classification
from costlib.workspace.settings import Settings
from costlib.workspace.source import Source, sample_source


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

    @classmethod
    def of_sample(cls, name: str) -> "Workspace":
        sample = SAMPLES[name]
        settings = Settings().changed(**sample.settings)
        return cls(sample_source(name), sample.features, sample.target, settings=settings)

    @classmethod
    def of_source(cls, source: Source) -> "Workspace":
        """With the columns and the cost that suit the table."""
        target = default_target(source.table)
        features = tuple(default_features(source.table, target))
        return cls(source, features, target, settings=Settings(_fitting_cost(source, target)))

    @property
    def is_on_canvas(self) -> bool:
        """Whether this is a drawing, seen the way it was drawn."""
        drawn = tuple(self.source.table.frame.columns)
        return self.source.canvas is not None and (*self.features, self.target) == drawn

    def with_settings(self, **changes: Any) -> "Workspace":
        return replace(self, settings=self.settings.changed(**changes))

    def with_features(self, features: tuple[str, ...]) -> "Workspace":
        return replace(self, features=features)._for_new_columns()

    def with_positive(self, positive: str | None) -> "Workspace":
        return replace(self, positive=positive, comparison=())

    def with_target(self, target: str) -> "Workspace":
        """If the target was the only feature, the two change places."""
        features = tuple(name for name in self.features if name != target) or (self.target,)
        cost = _fitting_cost(self.source, target)
        if Settings(cost).task == self.settings.task:
            cost = self.settings.cost
        moved = replace(self, features=features, target=target, positive=None)
        return moved._for_new_columns().with_settings(cost=cost)

    def class_labels(self) -> list[str]:
        """The target's values as class labels, in sorted order."""
        values = self.source.table.frame[self.target].dropna().unique()
        if self.source.table.column(self.target).numeric:
            return [number_label(value) for value in sorted(values)]
        return sorted(values, key=label_order)

    def _for_new_columns(self) -> "Workspace":
        """A start, a plane and a δ belong to the columns that they were chosen for."""
        return replace(self, comparison=()).with_settings(start=None, axes=None, delta=None)


def _fitting_cost(source: Source, target: str) -> str:
    if not is_classification(source.table, target):
        return "mse"
    return "cross_entropy" if source.table.column(target).distinct > 2 else "binary_cross_entropy"
