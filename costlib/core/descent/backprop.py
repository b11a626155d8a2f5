"""One row through a network, forwards and backwards, by the network's own passes."""

from dataclasses import dataclass

import numpy as np

from costlib.core.arrays import Array
from costlib.core.costs.cost import Cost
from costlib.core.costs.links import Identity, Sigmoid
from costlib.core.families.network import ACTIVATIONS, Network


@dataclass(frozen=True, eq=False)
class Layer:
    #: (units, inputs + 1), each unit's bias last. The gradient has the same shape.
    weights: Array
    gradient: Array
    #: What the weights multiply, ending in the bias's 1.
    inputs: Array
    sums: Array
    values: Array
    #: The loss's slope by each value, and each value's slope by its sum. An output has neither
    #: if its cost takes the two together, as cross-entropy does.
    by_value: Array | None
    own_slope: Array | None

    @property
    def by_sum(self) -> Array:
        """A bias multiplies 1, so its slope is the slope by the unit's sum."""
        return self.gradient[:, -1]


@dataclass(frozen=True, eq=False)
class Trace:
    layers: list[Layer]
    loss: float


def trace(
    network: Network,
    params: Array,
    x: Array,
    y: Array,
    cost: Cost,
    scale: float = 1.0,
    squashes: bool = False,
) -> Trace:
    """`scale` multiplies the loss. If it `squashes`, the outputs pass through a sigmoid."""
    design, truth = np.append(x, 1.0)[:, None], np.asarray(y, float)[:, None]
    scores, backward = network.forward(params, design)
    predicted = Identity(Sigmoid(scores).value) if squashes else cost.link(scores)
    losses, slopes = cost.loss_and_slope(truth, predicted)
    last_slope = predicted.value * (1 - predicted.value) if squashes else np.ones_like(scores)
    gradients = network.layers(backward(scale * slopes * last_slope))
    weights, inputs = network.layers(params), network.inputs_of_each_layer(params, design)
    layers = []
    for depth, (own, gradient) in enumerate(zip(weights, gradients, strict=True)):
        seen, by_value, own_slope = np.append(inputs[depth], 1.0), None, None
        if depth + 1 < len(weights):
            values = inputs[depth + 1][:, 0]
            by_value = gradients[depth + 1][:, -1] @ weights[depth + 1][:, :-1]
            own_slope = 1.0 * ACTIVATIONS[network.activation].slope(values)
        else:
            values = predicted.value[:, 0]
            if squashes or (network.shape.is_scaled and not cost.link.saturates):
                by_value = scale * slopes[:, 0]
                own_slope = last_slope[:, 0] * (
                    network.shape.reach if network.shape.is_scaled else 1
                )
        layers.append(Layer(own, gradient, seen, own @ seen, values, by_value, own_slope))
    return Trace(layers, scale * float(losses.sum()))
