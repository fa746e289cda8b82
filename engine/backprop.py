"""Backpropagation. Read this file first.

Forward, each layer takes weighted sums s of the outputs h before it, and applies its activation:

    s = W h + b        y = f(s)

Backward, each unit gets a delta δ = ∂E/∂s, which says how fast the error E grows with its sum:

    δ = ∂E/∂y · f′(s)        at the output, where the loss gives ∂E/∂y
    δ = Wᵀ δ_next · f′(s)    at a hidden layer, with the weights as they were before any update

A weight moves its unit's sum by the value h on its edge, so its gradient is ∂E/∂w = δ h.

`inputs` and `targets` have one row per example. `weights` is one flat array; give it leading
axes and the same code runs a whole population of networks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array
from .links import Parameters
from .losses import Loss
from .network import Network


def forward(
    network: Network, parameters: list[Parameters], inputs: Array
) -> tuple[list[Array], list[Array]]:
    """Every layer's sums and outputs, each `(..., examples, units)`."""
    sums, outputs = [], []
    values = inputs
    for layer, own in zip(network.layers, parameters, strict=True):
        sums.append(layer.link.forward(own, values))
        values = layer.activation.forward(sums[-1])
        outputs.append(values)
    return sums, outputs


def backpropagate(
    network: Network, weights: Array, inputs: Array, targets: Array, loss: Loss
) -> "Trace":
    """The gradient of the error, with all the working that led to it."""
    layers, parameters = network.layers, network.parameters(weights)
    sums, outputs = forward(network, parameters, inputs)

    deltas = [loss.deltas(layers[-1].activation, sums[-1], outputs[-1], targets)]
    for n in reversed(range(len(layers) - 1)):
        blame = layers[n + 1].link.backward(parameters[n + 1], deltas[0])
        deltas.insert(0, layers[n].activation.backward(sums[n], outputs[n], blame))

    pieces = []
    for layer, values, own_deltas in zip(layers, [inputs, *outputs[:-1]], deltas, strict=True):
        pieces += layer.link.gradient(values, own_deltas)
    gradient = np.concatenate(pieces, axis=-1, out=np.empty_like(weights, dtype=pieces[0].dtype))
    return Trace(network, loss, targets, sums, outputs, deltas, gradient)


@dataclass(eq=False)
class Trace:
    """One forward and one backward pass. Each list has one array per layer."""

    network: Network
    loss: Loss
    targets: Array
    sums: list[Array]
    outputs: list[Array]
    deltas: list[Array]
    gradient: Array  # shaped like the weights

    @cached_property
    def slopes(self) -> list[Array]:
        layers = zip(self.network.layers, self.sums, self.outputs, strict=True)
        return [layer.activation.slope(sums, outputs) for layer, sums, outputs in layers]

    @cached_property
    def errors(self) -> Array:
        """The error of each example."""
        activation = self.network.layers[-1].activation
        return self.loss.errors(activation, self.sums[-1], self.outputs[-1], self.targets)

    @cached_property
    def error(self) -> Array:
        return self.loss.total(self.errors)
