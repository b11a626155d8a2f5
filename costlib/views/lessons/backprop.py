"""One example through a network whose every number is the reader's own."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from costlib.core.costs.registry import find_cost
from costlib.core.descent.backprop import Trace, trace
from costlib.core.families.family import Shape
from costlib.core.families.network import Network
from costlib.text import Translator
from costlib.views.lessons.parts import lesson_scene
from costlib.views.panels.arithmetic.backprop import Backprop
from costlib.views.wire import Json
from costlib.views.wording.equation import for_a_sheet

MOST_INPUTS, MOST_UNITS, MOST_OUTPUTS = 3, 3, 2
COSTS = ("half_mse", "mse", "binary_cross_entropy")
Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Example:
    """It begins as Matt Mazur's. A row has room for the largest network, and its bias last."""

    inputs: tuple[float, ...] = (0.05, 0.10)
    targets: tuple[float, ...] = (0.01, 0.99)
    units: int = 2
    hidden: Rows = ((0.15, 0.20, 0.1, 0.35), (0.25, 0.30, 0.1, 0.35), (0.1, 0.1, 0.1, 0.35))
    outputs: Rows = ((0.40, 0.45, 0.1, 0.60), (0.50, 0.55, 0.1, 0.60))
    activation: str = "sigmoid"
    #: Whether the outputs pass through a sigmoid, as under cross-entropy they always do.
    squashes: bool = True
    cost: str = "half_mse"
    rate: float = 0.5
    moves_biases: bool = False

    def rows(self, layer: str) -> list[tuple[float, ...]]:
        """Each unit's weights and its bias, as far as this network uses them."""
        count, width = (
            (self.units, len(self.inputs)) if layer == "hidden" else (len(self.targets), self.units)
        )
        return [(*row[:width], row[-1]) for row in getattr(self, layer)[:count]]

    @property
    def network(self) -> Network:
        return Network((self.units,), self.activation).bound(
            Shape(len(self.inputs), len(self.targets))
        )

    def traced(self) -> Trace:
        params = np.concatenate([*self.rows("hidden"), *self.rows("outputs")])
        cost = find_cost(self.cost)
        x, y = np.array(self.inputs), np.array(self.targets)
        with np.errstate(all="ignore"):
            return trace(
                self.network, params, x, y, cost, squashes=self.squashes and not cost.link.saturates
            )


def example_scene(example: Example, t: Translator) -> Json:
    sheet = Backprop(example.network, example.traced(), partial(for_a_sheet, t=t, digits=9), t)
    tables = sheet.tables(np.array(example.targets), example.rate, None, example.moves_biases)
    panel = {"id": "backprop", "kind": "backprop", "title": t("view.backprop"), "figure": None}
    return lesson_scene(t, [panel | {"layers": [], "tables": tables}])
