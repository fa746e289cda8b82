"""Changes to an experiment that have to keep several of its parts in step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .activations import ACTIVATIONS
from .arrays import Array
from .experiment import Experiment
from .initializers import Initializer
from .links import Dense
from .network import Layer, Network


def with_weight(experiment: Experiment, position: int, value: float) -> Experiment:
    weights = experiment.weights.copy()
    weights[position] = value
    return replace(experiment, weights=weights)


def with_random_weights(experiment: Experiment, initializer: Initializer) -> Experiment:
    weights = initializer.weights(experiment.network)
    return replace(
        experiment, weights=weights, initializer=initializer, previous_change=None, history=()
    )


def with_data(experiment: Experiment, inputs: Array, targets: Array) -> Experiment:
    example = experiment.example and min(experiment.example, len(inputs) - 1)
    return replace(
        experiment, inputs=inputs, targets=targets, example=example, history=(), data=None
    )


def with_activation(experiment: Experiment, layer: int, name: str) -> Experiment:
    layers = list(experiment.network.layers)
    layers[layer - 1] = replace(layers[layer - 1], activation=ACTIVATIONS[name])
    return replace(experiment, network=Network(tuple(layers)), history=())


def with_biases(experiment: Experiment, layer: int, has_bias: bool) -> Experiment:
    layers = list(experiment.network.layers)
    old = layers[layer - 1]
    layers[layer - 1] = replace(old, link=replace(old.link, has_bias=has_bias))
    return _rebuilt(experiment, layers, range(len(layers)))


def with_sizes(experiment: Experiment, sizes: Sequence[int]) -> Experiment:
    """Resizes the network. The output layer stays last, and hidden layers come and go before it."""
    old = experiment.network.layers
    hidden = len(sizes) - 2
    kept = [n if n < len(old) - 1 else None for n in range(hidden)] + [len(old) - 1]
    model = old[-2] if len(old) > 1 else replace(old[-1], activation=ACTIVATIONS["sigmoid"])
    layers = []
    for inputs, units, origin in zip(sizes, sizes[1:], kept, strict=False):
        like = model if origin is None else old[origin]
        layers.append(Layer(Dense(inputs, units, like.link.has_bias), like.activation))
    return _rebuilt(experiment, layers, kept)


def _rebuilt(
    experiment: Experiment, layers: Sequence[Layer], origins: Sequence[int | None]
) -> Experiment:
    """Keeps what still fits from each layer's origin. New weights are random, new data zero."""
    network, old = Network(tuple(layers)), experiment.network
    initializer = experiment.initializer or Initializer()
    weights = initializer.weights(network)
    before = old.parameters(experiment.weights)
    for own, origin in zip(network.parameters(weights), origins, strict=True):
        if origin is not None:
            _fill(own.matrix, before[origin].matrix)
            _fill(own.bias, before[origin].bias)
    examples = len(experiment.inputs)
    return replace(
        experiment,
        network=network,
        weights=weights,
        inputs=_fill(np.zeros((examples, network.sizes[0])), experiment.inputs),
        targets=_fill(np.zeros((examples, network.sizes[-1])), experiment.targets),
        data=experiment.data
        if network.sizes[:: network.depth] == old.sizes[:: old.depth]
        else None,
        initializer=initializer,
        surface=replace(experiment.surface, weights=(), window=()),
        previous_change=None,
        history=(),
    )


def _fill(new: Array, old: Array) -> Array:
    corner = tuple(slice(min(sizes)) for sizes in zip(new.shape, old.shape, strict=True))
    new[corner] = old[corner]
    return new
