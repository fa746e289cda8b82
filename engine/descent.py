"""Training: one step after another, for one network or a whole population."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arrays import Array
from .backprop import backpropagate
from .initializers import random_numbers
from .landscape import Landscape
from .optimizers import Optimizer


@dataclass(eq=False)
class Descent:
    """All of a run's state, so a copy of it carries on exactly as the original would.

    With a `batch_size`, each step uses that many examples, in an order reshuffled every epoch.
    """

    landscape: Landscape
    optimizer: Optimizer
    weights: Array
    batch_size: int | None = None
    seed: int = 0
    memory: Any = None
    steps_taken: int = 0
    _random: np.random.RandomState | None = field(default=None, repr=False)
    _unused: tuple[Array, Array] | None = field(default=None, repr=False)

    def step(self) -> None:
        """Members never interact, so one that overflows leaves the others as they would be."""
        objective, mask = self.landscape.objective, self.landscape.mask
        inputs, targets = self._next_batch()
        trace = backpropagate(objective.network, self.weights, inputs, targets, objective.loss)
        gradient = trace.gradient if mask is None else trace.gradient * mask
        change, self.memory = self.optimizer.change(
            self.landscape, self.weights, gradient, self.memory
        )
        self.weights = self.weights + change
        self.steps_taken += 1

    def run(self, steps: int) -> Array:
        with np.errstate(all="ignore"):
            for _ in range(steps):
                self.step()
        return self.weights

    def _next_batch(self) -> tuple[Array, Array]:
        inputs, targets = self.landscape.objective.inputs, self.landscape.objective.targets
        size = self.batch_size
        if size is None or size >= len(inputs):
            return inputs, targets
        if self._unused is None or not len(self._unused[0]):
            self._random = self._random or random_numbers(self.seed)
            order = np.asarray(self._random.permutation(len(inputs)), like=inputs)
            self._unused = inputs[order], targets[order]
        inputs, targets = self._unused
        self._unused = inputs[size:], targets[size:]
        return inputs[:size], targets[:size]
