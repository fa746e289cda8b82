"""A network's structure. It holds no weights: those are one array `(..., weight_count)`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from .activations import ACTIVATIONS, Activation
from .arrays import Array
from .errors import InputError
from .links import Dense, Parameters

BIAS = -1


class Unit(NamedTuple):
    """Layer 0 is the inputs. Index `BIAS` is the unit of value 1 that feeds the next layer."""

    layer: int
    place: int

    @property
    def is_bias(self) -> bool:
        return self.place == BIAS


class Edge(NamedTuple):
    to: Unit
    source: Unit


@dataclass(frozen=True)
class Layer:
    link: Dense
    activation: Activation


@dataclass(frozen=True)
class Network:
    layers: tuple[Layer, ...]

    @classmethod
    def dense(
        cls, sizes: Sequence[int], activation: str | Sequence[str] = "sigmoid", bias: bool = True
    ) -> "Network":
        """`sizes` runs from the inputs to the outputs, as in `Network.dense([2, 3, 1])`."""
        links = [Dense(inputs, units, bias) for inputs, units in pairwise(sizes)]
        names = [activation] * len(links) if isinstance(activation, str) else activation
        if not links or min(sizes) < 1 or len(names) != len(links):
            raise InputError("a network needs two or more sizes, and one activation for each layer")
        if unknown := set(names) - ACTIVATIONS.keys():
            raise InputError(
                f"no activation {min(unknown)!r}; choose from {', '.join(ACTIVATIONS)}"
            )
        pairs = zip(links, names, strict=True)
        return cls(tuple(Layer(link, ACTIVATIONS[name]) for link, name in pairs))

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """Units in each layer, the inputs first."""
        return (self.layers[0].link.inputs, *(layer.link.units for layer in self.layers))

    @property
    def depth(self) -> int:
        """The number of layers with weights, which is also the output layer's number."""
        return len(self.layers)

    @cached_property
    def _starts(self) -> tuple[int, ...]:
        return (0, *accumulate(layer.link.weight_count for layer in self.layers))

    @property
    def weight_count(self) -> int:
        return self._starts[-1]

    def split(self, weights: Array) -> list[Array]:
        """Each layer's share of the weights, as views."""
        return [weights[..., start:end] for start, end in pairwise(self._starts)]

    def parameters(self, weights: Array) -> list[Parameters]:
        """Each layer's matrix and biases, as views."""
        if weights.shape[-1] != self._starts[-1]:
            raise InputError(
                f"this network has {self.weight_count} weights, not {weights.shape[-1]}"
            )
        starts = zip(self.layers, self._starts, strict=False)
        return [layer.link.parameters(weights, start) for layer, start in starts]

    def bias_mask(self) -> Array:
        """True at each weight that is a bias."""
        mask = np.zeros(self.weight_count, dtype=bool)
        for own in self.parameters(mask):
            own.bias[:] = True
        return mask

    # The same network as units and edges, which is how diagrams and formulas speak of it.

    def activation(self, layer: int) -> Activation:
        return self.layers[layer - 1].activation

    def units(self, layer: int) -> list[Unit]:
        return [Unit(layer, place) for place in range(self.sizes[layer])]

    def senders(self, layer: int) -> list[Unit]:
        """A layer's units, then its bias unit if the next layer has biases."""
        has_bias = layer < self.depth and self.layers[layer].link.has_bias
        return self.units(layer) + [Unit(layer, BIAS)] * has_bias

    def edges_into(self, unit: Unit) -> list[Edge]:
        return [Edge(unit, source) for source in self.senders(unit.layer - 1)]

    def edges_out_of(self, unit: Unit) -> list[Edge]:
        later = self.units(unit.layer + 1) if unit.layer < self.depth else []
        return [Edge(to, unit) for to in later]

    def position(self, edge: Edge) -> int:
        """Where an edge's weight is in the array of weights."""
        link, start = self.layers[edge.to.layer - 1].link, self._starts[edge.to.layer - 1]
        if edge.source.is_bias:
            return start + link.units * link.inputs + edge.to.place
        return start + edge.to.place * link.inputs + edge.source.place

    def edge_at(self, position: int) -> Edge:
        """The reverse of `position`."""
        number = next(n for n, start in enumerate(self._starts) if start > position)
        link = self.layers[number - 1].link
        to, source = divmod(position - self._starts[number - 1], link.inputs)
        if to >= link.units:
            to, source = (to - link.units) * link.inputs + source, BIAS
        return Edge(Unit(number, to), Unit(number - 1, source))
