"""Activation functions, each with its derivative directly beneath it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Activation(ABC):
    """Turns a layer's sums s into its outputs y. Units are the last axis."""

    name: ClassVar[str]
    label: ClassVar[str]
    has_kink: ClassVar[bool] = False  # True where there is no derivative at s = 0

    @abstractmethod
    def forward(self, sums: Array) -> Array:
        """y = f(s)"""

    @abstractmethod
    def slope(self, sums: Array, outputs: Array) -> Array:
        """∂y/∂s, each unit's output against its own sum."""

    def backward(self, sums: Array, outputs: Array, blame: Array) -> Array:
        """The chain rule: turns the blame ∂E/∂y into the delta ∂E/∂s."""
        deltas = self.slope(sums, outputs)
        deltas *= blame
        return deltas


class Sigmoid(Activation):
    name = label = "sigmoid"

    # For a very negative sum e⁻ˢ becomes infinity, and 1/∞ = 0 is the right answer.
    @np.errstate(over="ignore")
    def forward(self, sums: Array) -> Array:
        """y = 1 / (1 + e⁻ˢ)"""
        denominators: Array = np.exp(-sums)
        denominators += 1.0
        return 1.0 / denominators

    def slope(self, sums: Array, outputs: Array) -> Array:
        """y′ = y (1 − y)"""
        slopes: Array = 1.0 - outputs
        slopes *= outputs
        return slopes


class Tanh(Activation):
    name = label = "tanh"

    def forward(self, sums: Array) -> Array:
        outputs: Array = np.tanh(sums)
        return outputs

    def slope(self, sums: Array, outputs: Array) -> Array:
        slopes: Array = 1.0 - outputs * outputs
        return slopes


class Relu(Activation):
    name, label, has_kink = "relu", "ReLU", True

    def forward(self, sums: Array) -> Array:
        return np.maximum(sums, 0)

    def slope(self, sums: Array, outputs: Array) -> Array:
        return (sums > 0).astype(sums.dtype)


class LeakyRelu(Activation):
    name, label, has_kink = "leaky_relu", "leaky ReLU", True
    LEAK = 0.01

    def forward(self, sums: Array) -> Array:
        outputs: Array = np.maximum(sums, self.LEAK * sums)
        return outputs

    def slope(self, sums: Array, outputs: Array) -> Array:
        slopes: Array = np.maximum((sums > 0).astype(sums.dtype), self.LEAK)
        return slopes


class Identity(Activation):
    name = label = "identity"

    def forward(self, sums: Array) -> Array:
        return sums

    def slope(self, sums: Array, outputs: Array) -> Array:
        return np.ones_like(sums)


class Threshold(Activation):
    name, label, has_kink = "threshold", "threshold", True

    def forward(self, sums: Array) -> Array:
        return (sums > 0).astype(sums.dtype)

    def slope(self, sums: Array, outputs: Array) -> Array:
        return np.zeros_like(sums)


class Softmax(Activation):
    name = label = "softmax"

    def forward(self, sums: Array) -> Array:
        return np.exp(log_softmax(sums))

    def slope(self, sums: Array, outputs: Array) -> Array:
        slopes: Array = outputs * (1 - outputs)
        return slopes

    def backward(self, sums: Array, outputs: Array, blame: Array) -> Array:
        # Raising one sum lowers every other output, so each delta involves the whole layer.
        deltas: Array = outputs * (blame - (outputs * blame).sum(axis=-1, keepdims=True))
        return deltas


def log_softmax(sums: Array) -> Array:
    # Subtracting the largest sum changes no output and keeps every power of e at or below 1.
    shifted = sums - sums.max(axis=-1, keepdims=True)
    logs: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logs


ACTIVATIONS: dict[str, Activation] = {
    activation.name: activation
    for activation in (Sigmoid(), Tanh(), Relu(), LeakyRelu(), Identity(), Threshold(), Softmax())
}
