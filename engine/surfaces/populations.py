"""Many networks at once: a surface, a basin map, a sweep of rates and a crowd of random starts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, interleaved
from ..descent import Descent
from ..devices import CPU, Device, on_host
from ..experiment import Experiment
from ..initializers import random_numbers
from ..jobs import Job, Task
from ..landscape import Landscape
from .methods import batch_size, descent_of, is_newton
from .planes import Plane

# Enough numbers in a chunk to hide Python's overhead, and few enough to stay in the cache.
CHUNK_VALUES = 130_000
GPU_CHUNK_VALUES = 30_000_000
MOST_INTERLEAVED = 1000  # examples × the largest layer's weights
FEWEST_INTERLEAVED = 64


class Members(NamedTuple):
    weights: Array
    rates: Array | None = None
    momenta: Array | None = None


class Starts(ABC):
    """Describes every member of a population without making any."""

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]: ...

    @abstractmethod
    def members(self, numbers: Array) -> Members:
        """`numbers` counts through `shape`, in ascending order."""


@dataclass(frozen=True, eq=False)
class Grid(Starts):
    """Every point of a plane. Like a picture, the last axis of the shape is the first coordinate."""

    plane: Plane
    ticks: tuple[Array, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(ticks) for ticks in reversed(self.ticks))

    def members(self, numbers: Array) -> Members:
        places = reversed(np.unravel_index(numbers, self.shape))
        coordinates = [ticks[place] for ticks, place in zip(self.ticks, places, strict=True)]
        return Members(self.plane.weights_at(np.stack(coordinates, axis=-1)))


@dataclass(frozen=True, eq=False)
class Sweep(Starts):
    """One start with every learning rate, and with every momentum if those are given."""

    weights: Array
    rates: Array
    momenta: Array | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.rates),) if self.momenta is None else (len(self.momenta), len(self.rates))

    def members(self, numbers: Array) -> Members:
        row, column = np.divmod(numbers, len(self.rates))
        momenta = None if self.momenta is None else self.momenta[row]
        return Members(np.tile(self.weights, (len(numbers), 1)), self.rates[column], momenta)


@dataclass(frozen=True, eq=False)
class RandomStarts(Starts):
    """The weights at `positions` are uniform within ±spread, and the others stay as they are."""

    weights: Array
    positions: tuple[int, ...]
    spread: float
    count: int
    seed: int = 0
    # Drawn in blocks, so that a member is the same however the population is cut up.
    BLOCK = 256

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.count,)

    def members(self, numbers: Array) -> Members:
        first, size = int(numbers[0]) // self.BLOCK, (self.BLOCK, len(self.positions))
        blocks = range(first, int(numbers[-1]) // self.BLOCK + 1)
        drawn = np.concatenate([random_numbers(self.seed, n).uniform(-1, 1, size) for n in blocks])
        weights = np.tile(self.weights, (len(numbers), 1))
        weights[:, self.positions] = self.spread * drawn[numbers - first * self.BLOCK]
        return Members(weights)


class Ends(NamedTuple):
    errors: Array  # shaped like the starts; infinite where a member diverged
    places: Array | None  # where each ended, in the coordinates of the plane that was asked for


@dataclass(frozen=True, eq=False)
class Population(Job[Ends]):
    """Trains every member by the experiment's method. With no steps, it is an error surface."""

    experiment: Experiment
    landscape: Landscape
    starts: Starts
    steps: int
    dtype: type = np.float64
    plane: Plane | None = None
    device: Device = CPU

    @property
    def count(self) -> int:
        return prod(self.starts.shape)

    @property
    def _is_tiny(self) -> bool:
        objective = self.landscape.objective
        largest = max(layer.link.weight_count for layer in objective.network.layers)
        return largest * len(objective.inputs) <= MOST_INTERLEAVED

    @property
    def step_values(self) -> int:
        orders = self.steps * (batch_size(self.experiment) or 0)
        # Newton's eigenvalues make a GPU wait, and every epoch's order has to be put there first.
        is_suited = not (self.steps and is_newton(self.experiment)) and orders < GPU_CHUNK_VALUES
        return self.count * self.landscape.member_size * is_suited

    @property
    def parts(self) -> int:
        size = self.landscape.member_size
        if self.device is not CPU:
            return min(ceil(self.count * size / GPU_CHUNK_VALUES), self.count)
        if self.steps and is_newton(self.experiment):
            size *= 2 * len(self.landscape.positions)
        # Matrix products reuse what they load, so their chunks can be larger.
        chunk = CHUNK_VALUES if self._is_tiny or not self.steps else 2 * CHUNK_VALUES
        parts = min(ceil(self.count * size / chunk), self.count)
        # An even number keeps two cores busy to the end.
        return (
            parts + 1
            if parts % 2 and self.count * size > CHUNK_VALUES / 4 and parts < self.count
            else parts
        )

    @property
    def result_bytes(self) -> int:
        return 2 * self.count * np.dtype(self.dtype).itemsize * (3 if self.plane else 1)

    def task(self, part: int) -> Task:
        first, end = (self.count * n // self.parts for n in (part, part + 1))
        weights, rates, momenta = self.starts.members(np.arange(first, end))
        objective = self.landscape.objective
        # Newton's curvature is a finite difference, which float32 is too coarse for.
        dtype: Any = np.float64 if is_newton(self.experiment) else self.dtype
        inputs, targets = (
            self.device.put(rows, dtype) for rows in (objective.inputs, objective.targets)
        )
        landscape = Landscape(
            replace(objective, inputs=inputs, targets=targets), self.landscape.free
        )
        weights = self.device.put(weights, dtype)
        if self._is_tiny and len(weights) >= FEWEST_INTERLEAVED:
            weights = interleaved(weights)
        descent = descent_of(self.experiment, landscape, weights, rates, momenta)
        if self.device is not CPU:
            descent.draw_ahead(self.steps)
        return _Chunk(descent, self.steps, self.plane)

    def combine(self, results: list[Ends]) -> Ends:
        errors = np.concatenate([result.errors for result in results]).reshape(self.starts.shape)
        places = [result.places for result in results if result.places is not None]
        return Ends(errors, np.concatenate(places).reshape(*errors.shape, -1) if places else None)


@dataclass(eq=False)
class _Chunk(Task):
    descent: Descent
    steps: int
    plane: Plane | None

    @property
    def progress(self) -> float:
        return self.descent.steps_taken / self.steps if self.steps else 1

    def advance(self) -> None:
        self.descent.step()

    def finish(self) -> Ends:
        weights = self.descent.weights
        errors = self.descent.landscape.objective.error(weights)
        errors = np.where(np.isfinite(errors) & np.isfinite(weights).all(axis=-1), errors, np.inf)
        if self.plane is None:
            return Ends(on_host(errors), None)
        origin, directions = (
            np.asarray(array, dtype=weights.dtype, like=weights)
            for array in (self.plane.origin, self.plane.directions)
        )
        places = Plane(origin, directions).coordinates_of(weights)
        return Ends(on_host(errors), np.nan_to_num(on_host(places)))
