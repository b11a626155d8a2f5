"""A small neural network, with its forward and backward passes side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from costlib.core.arrays import Array, checked_whole, lazy
from costlib.core.errors import InputError
from costlib.core.families.family import Backward, Family, Shape
from costlib.core.limits import MAX_LAYERS, MAX_UNITS


class Activation(NamedTuple):
    #: It overwrites z, which is quicker than filling a new array.
    of: Callable[[Array], Array]
    #: Its slope, from its own value a.
    slope: Callable[[Array], Array]


def _tanh_slope(a: Array) -> Array:
    squares = np.square(a)
    return np.subtract(1, squares, out=squares)


ACTIVATIONS = {
    "tanh": Activation(lambda z: np.tanh(z, out=z), _tanh_slope),
    "relu": Activation(lambda z: np.maximum(z, 0, out=z), lambda a: a > 0),
    "sigmoid": Activation(lambda z: np.divide(1 + np.tanh(z / 2), 2, out=z), lambda a: a * (1 - a)),
}


@dataclass(frozen=True)
class Network(Family):
    """`hidden` has the number of units in each hidden layer.

    Parameters run layer by layer, and in a layer unit by unit: its weights, then its bias.
    """

    hidden: Sequence[int] = (8,)
    activation: str = "tanh"
    shape: Shape = field(default=Shape(), compare=False, repr=False, kw_only=True)

    kind = "network"
    has_random_start = has_many_minima = True

    def __post_init__(self) -> None:
        sizes = list(self.hidden) if np.iterable(self.hidden) else [self.hidden]
        checked_whole(len(sizes), "layers", 1, MAX_LAYERS)
        units = tuple(checked_whole(size, "units", 1, MAX_UNITS) for size in sizes)
        object.__setattr__(self, "hidden", units)
        if not isinstance(self.activation, str) or self.activation not in ACTIVATIONS:
            raise InputError("error.activation", name=str(self.activation), known=list(ACTIVATIONS))

    def bound(self, shape: Shape) -> "Network":
        return replace(self, shape=shape)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, of units in each hidden layer, and of outputs."""
        return self.shape.inputs, *self.hidden, self.shape.outputs

    def forward(self, params: Array, design: Array) -> tuple[Array, Backward]:
        layers, activation = self.layers(params), ACTIVATIONS[self.activation]
        inputs = self._inputs(layers, design)
        scores = layers[-1] @ inputs[-1]
        if self.shape.is_scaled:
            scores = self.shape.level + self.shape.reach * scores

        def backward(slopes: Array) -> Array:
            gradient = np.empty(params.shape)
            for depth, of_layer in reversed(list(enumerate(self.layers(gradient)))):
                # A weight's slope is its unit's times its input. A bias has the input 1.
                of_layer[:] = slopes @ inputs[depth].mT
                if depth:
                    # The chain rule: back through the weights, then through the activation.
                    slopes = _times(layers[depth][..., :-1].mT, slopes)
                    slopes *= activation.slope(inputs[depth][..., :-1, :])
            return gradient * self.shape.reach if self.shape.is_scaled else gradient

        return scores, backward

    def inputs_of_each_layer(self, params: Array, design: Array) -> list[Array]:
        """The features, and then each hidden layer's activations, as (…, units, rows)."""
        return [each[..., :-1, :] for each in self._inputs(self.layers(params), design)]

    def _inputs(self, layers: list[Array], design: Array) -> list[Array]:
        """Like `design`, each ends in a line of ones, which the biases multiply."""
        inputs = [design]
        for layer in layers[:-1]:
            units = np.empty((*layer.shape[:-2], layer.shape[-2] + 1, design.shape[-1]))
            units[..., -1, :] = 1
            sums = np.matmul(layer, inputs[-1], out=units[..., :-1, :])
            ACTIVATIONS[self.activation].of(sums)
            inputs.append(units)
        return inputs

    def layers(self, params: Array) -> list[Array]:
        """Views of `params`, one for each layer, shaped (…, units, inputs + 1)."""
        return [
            params[..., part].reshape(*params.shape[:-1], *shape) for part, shape in self._parts
        ]

    def start(self, seed: int = 0) -> Array:
        """He's start for ReLU, and otherwise Glorot's."""
        generator, params = np.random.default_rng(seed), np.zeros(self.size)
        for layer, (inputs, units) in zip(self.layers(params), pairwise(self.sizes), strict=True):
            variance = 2 / (inputs if self.activation == "relu" else inputs + units)
            layer[:, :-1] = generator.normal(0, np.sqrt(variance), (units, inputs))
        if not self.shape.is_scaled:
            self._put_on_the_targets_scale(layer)
        return params

    def in_original_units(self, params: Array, unscaled: Callable[[Array], Array]) -> Array:
        params = params.copy()
        first, *_, last = self.layers(params)
        first[:] = unscaled(first)
        if self.shape.is_scaled:
            self._put_on_the_targets_scale(last)
        return params

    def _put_on_the_targets_scale(self, last_layer: Array) -> None:
        last_layer *= self.shape.reach
        last_layer[:, -1] += self.shape.level

    @property
    def outputs(self) -> int:
        return self.sizes[-1]

    @property
    def size(self) -> int:
        return int(self._parts[-1][0].stop)

    @property
    def is_weight(self) -> Array:
        return np.concatenate(
            [np.tile(np.arange(width) < width - 1, units) for _, (units, width) in self._parts]
        ).astype(float)

    @property
    def names(self) -> list[str]:
        """w2[3,1] is in layer 2, from unit 1 of the layer before to unit 3."""
        return [
            f"w{depth}[{unit},{source}]" if source < width else f"b{depth}[{unit}]"
            for depth, (_, (units, width)) in enumerate(self._parts, 1)
            for unit in range(1, units + 1)
            for source in range(1, width + 1)
        ]

    @property
    def breadth(self) -> int:
        return sum(self.sizes[1:])

    @property
    def backward_breadth(self) -> int:
        # Each unit has its value, its slope, its activation's slope, and their product.
        return 4 * self.breadth

    @property
    def operations(self) -> int:
        return self.size + 10 * self.breadth

    @lazy
    def _parts(self) -> list[tuple[slice, tuple[int, int]]]:
        shapes = [(units, inputs + 1) for inputs, units in pairwise(self.sizes)]
        edges = np.cumsum([0, *(units * width for units, width in shapes)]).tolist()
        return [(slice(*ends), shape) for ends, shape in zip(pairwise(edges), shapes, strict=True)]


def _times(matrix: Array, columns: Array) -> Array:
    """The matrix product. NumPy's is slow where each sum has only one term."""
    return matrix * columns if matrix.shape[-1] == 1 else matrix @ columns
