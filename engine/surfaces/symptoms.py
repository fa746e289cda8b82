"""What can be measured about the end of a run. `verdicts` draws the conclusions."""

from functools import cached_property
from itertools import combinations

import numpy as np

from .. import limits
from ..activations import Softmax
from ..experiment import Experiment
from ..explain.numbers import format_number
from ..landscape import Curvature, Landscape
from ..losses import CrossEntropy
from ..network import Unit
from ..objective import Objective
from .paths import Path
from .survey import Minimum, minimum_near

# An error is low once it is this close to the lowest known, on the way from guessing to that.
LOW_SHARE = 0.02
SATURATED_SLOPE = 0.01


def guessing_error(objective: Objective) -> float:
    """The error of always answering the mean of the targets."""
    mean = objective.targets.mean(axis=0) + 0 * objective.targets
    activation, sums = objective.network.layers[-1].activation, mean
    if isinstance(objective.loss, CrossEntropy):
        odds = np.clip(mean, 1e-12, 1 - 1e-12)
        sums = np.log(odds if isinstance(activation, Softmax) else odds / (1 - odds))
    return float(
        objective.loss.total(objective.loss.errors(activation, sums, mean, objective.targets))
    )


def low_error(objective: Objective, lowest: float) -> float:
    """Errors up to this count as solved: 0.01 for XOR, whose guessing error is 0.5."""
    # Where the targets are all alike, guessing is perfect, so all-zero weights set the scale.
    scale = guessing_error(objective)
    if not np.ptp(objective.targets, axis=0).any():
        scale = float(objective.error(np.zeros(objective.network.weight_count)))
    return lowest + max(LOW_SHARE * (scale - lowest), 0.005 * lowest, 1e-6)


class Symptoms:
    """Errors are multiplied by `shown_scale` in words. Without `is_exact`, as for a run on noisy
    data in batches, `lowest` is only a bound and the curvature is not looked at.
    """

    def __init__(
        self,
        experiment: Experiment,
        landscape: Landscape,
        path: Path,
        lowest: float,
        shown_scale: float = 1.0,
        is_exact: bool = True,
    ) -> None:
        self.shown_scale, self.is_exact = shown_scale, is_exact
        self.experiment, self.landscape, self.path = experiment, landscape, path
        self.network = experiment.network
        self.weights, self.error = path.weights[-1], float(path.errors[-1])
        self.first_error = float(path.errors[0])
        self.lowest = min(lowest, float(path.errors.min()))
        self.is_slice = len(landscape.positions) < experiment.trainable.sum()
        self.quarters = [int(np.searchsorted(path.steps, path.steps[-1] * n / 4)) for n in range(5)]

    def shown(self, error: float) -> str:
        return format_number(float(error) * self.shown_scale, 3)

    @cached_property
    def low(self) -> float:
        return low_error(self.landscape.objective, self.lowest)

    @cached_property
    def slope(self) -> float:
        return float(np.linalg.norm(self.landscape.gradient(self.weights)))

    @cached_property
    def curvature(self) -> Curvature | None:
        is_affordable = len(self.landscape.positions) <= limits.CURVATURE_WEIGHTS
        return self.landscape.curvature(self.weights) if is_affordable and self.is_exact else None

    @cached_property
    def bottom(self) -> Minimum | None:
        """The strict minimum of the bowl that the run is in, if it is in one."""
        if self.curvature is None or not self.curvature.is_bowl:
            return None
        return minimum_near(self.landscape, self.weights)

    @property
    def is_far_from_bottom(self) -> bool:
        """On a ravine's floor the error is nearly at its least long before the weights are."""
        if self.bottom is None:
            return False
        start, end = np.linalg.norm(self.path.weights[[0, -1]] - self.bottom.weights, axis=-1)
        return bool(end > 0.5 * start + 0.1)

    @property
    def distance_to_level_ground(self) -> float:
        """How far Newton's step is from the nearest point where the slope is zero."""
        assert self.curvature is not None
        step = self.curvature.newton_step(self.landscape.gradient(self.weights))
        return float(np.linalg.norm(step))

    def fall_in_quarter(self, quarter: int) -> float:
        """How much the error fell, with the ends of the quarter averaged to quieten noise."""
        steps, errors = self.path.steps, self.path.errors
        around = np.array([-0.02, -0.01, 0]) * steps[-1]
        before, after = (
            np.interp(steps[-1] * n / 4 + around, steps, errors).mean()
            for n in (quarter - 1, quarter)
        )
        return float(before - after)

    def size_at(self, quarter: int) -> float:
        return float(np.linalg.norm(self.path.weights[self.quarters[quarter]]))

    @cached_property
    def reversals(self) -> float:
        """The share of the last steps that turned back on the step before."""
        moves = np.diff(self.path.tail_weights, axis=0)
        turns = (moves[1:] * moves[:-1]).sum(axis=-1)
        return float((turns < -1e-12).mean()) if len(turns) else 0.0

    @cached_property
    def rises(self) -> float:
        """The share of the last steps that raised the error by more than a trifle."""
        errors = self.path.tail_errors
        return float((np.diff(errors) > 1e-4 * errors[1:] + 1e-12).mean())

    def twins(self) -> tuple[Unit, Unit] | None:
        """Two hidden units with the same weights in and out, which get the same gradients."""
        parameters = self.network.parameters(self.weights)
        for layer in range(1, self.network.depth) if self.network.is_plain else ():
            own, later = parameters[layer - 1], parameters[layer]
            rows = np.hstack([own.matrix, own.bias.reshape(len(own.matrix), -1), later.matrix.T])
            for first, second in combinations(range(len(rows)), 2):
                if np.abs(rows[first] - rows[second]).max() < 1e-9:
                    return Unit(layer, first), Unit(layer, second)
        return None

    def units_with_slope_below(self, activations: tuple[str, ...], least: float) -> list[Unit]:
        """Those of a layer in which no unit has a larger slope, on any example."""
        trace = self.landscape.objective.trace(self.weights)
        for layer, slopes in enumerate(trace.slopes, start=1):
            is_cancelled = layer == self.network.depth and isinstance(trace.loss, CrossEntropy)
            is_kind = self.network.activation(layer).name in activations
            if is_kind and not is_cancelled and slopes.max() <= least:
                return self.network.units(layer)
        return []
