"""How a layer reads the layer before it. Each backward rule stands beneath its forward rule."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, product, transposed


@dataclass(frozen=True)
class Dense:
    """Every unit reads every input. Its weights are a matrix `[to][from]`, then the biases."""

    inputs: int
    units: int
    has_bias: bool = True

    @property
    def weight_count(self) -> int:
        return self.units * (self.inputs + self.has_bias)

    def matrix(self, weights: Array) -> Array:
        shape = (*weights.shape[:-1], self.units, self.inputs)
        return weights[..., : self.units * self.inputs].reshape(shape)

    def bias(self, weights: Array) -> Array:
        """Empty where the link has no bias."""
        return weights[..., self.units * self.inputs :]

    def forward(self, weights: Array, inputs: Array) -> Array:
        """s = W h + b"""
        sums = product(inputs, transposed(self.matrix(weights)))
        return sums + self.bias(weights)[..., None, :] if self.has_bias else sums

    def backward(self, weights: Array, deltas: Array) -> Array:
        """∂E/∂h = Wᵀ δ: each input is blamed in proportion to the weights that leave it."""
        return product(deltas, self.matrix(weights))

    def gradient(self, inputs: Array, deltas: Array) -> Array:
        """∂E/∂W = δ hᵀ and ∂E/∂b = δ, both summed over the examples."""
        matrix = product(transposed(deltas), inputs)
        flat = matrix.reshape(*matrix.shape[:-2], self.units * self.inputs)
        return np.concatenate([flat, deltas.sum(axis=-2)], axis=-1) if self.has_bias else flat
