"""How a layer reads the layer before it. Each backward rule stands beneath its forward rule."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Array, product


class Parameters(NamedTuple):
    """Views of one link's share of the weights."""

    matrix: Array  # [to][from]
    bias: Array  # one row, which adds to every example's sums; empty where the link has none


@dataclass(frozen=True)
class Dense:
    """Every unit reads every input. Its weights are a matrix, row by row, then the biases."""

    inputs: int
    units: int
    has_bias: bool = True

    @property
    def weight_count(self) -> int:
        return self.units * (self.inputs + self.has_bias)

    def parameters(self, weights: Array, start: int) -> Parameters:
        """`start` is where this link's share of the network's weights begins."""
        units, middle = self.units, start + self.units * self.inputs
        matrix = weights[..., start:middle].reshape(weights.shape[:-1] + (units, -1))  # noqa: RUF005
        return Parameters(matrix, weights[..., None, middle : middle + units * self.has_bias])

    def forward(self, own: Parameters, inputs: Array) -> Array:
        """s = W h + b"""
        sums = product(inputs, own.matrix.mT)
        if self.has_bias:
            sums += own.bias
        return sums

    def backward(self, own: Parameters, deltas: Array) -> Array:
        """∂E/∂h = Wᵀ δ: each input is blamed in proportion to the weights that leave it."""
        return product(deltas, own.matrix)

    def gradient(self, inputs: Array, deltas: Array) -> list[Array]:
        """∂E/∂W = δ hᵀ and ∂E/∂b = δ, summed over the examples, in the order of the weights."""
        matrix = product(deltas.mT, inputs)
        flat = matrix.reshape(matrix.shape[:-2] + (-1,))  # noqa: RUF005
        return [flat, np.add.reduce(deltas, -2)] if self.has_bias else [flat]
