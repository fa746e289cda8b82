"""One weight's gradient by the chain rule, factor by factor, checked by a finite difference."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product
from math import prod
from operator import add, mul

import numpy as np

from ..activations import Softmax
from ..differences import EPSILON, central_differences, nudged
from ..losses import CrossEntropy
from ..network import Edge, Unit
from .expressions import Constant, Equation, Expression, Named, Partial, over_examples, over_units
from .formulas import Formulas, weight
from .notation import MORI
from .quantities import ANY, Kind, Quantity, of_edge
from .sentences import THRESHOLD_CANNOT_LEARN
from .working import Working

MOST_PATHS = 6


@dataclass(frozen=True)
class ChainRule:
    sentence: str
    equations: list[Equation]
    gradient: float  # the product of the factors shown
    difference: float | None  # (E(w + ε) − E(w − ε)) / 2ε, unless that overflows
    note: str


def chain_rule(working: Working, edge: Edge) -> ChainRule:
    chain = _Chain(working, edge)
    sentence, form = chain.explained()
    gradient = form.value(working.value)
    equations = [Equation(chain.by_weight(chain.error, gradient), (form,))]
    if working.is_batch:
        total = over_examples(chain.of_example, working.examples)
        gradient = total.value(working.value)
        equations.append(Equation(chain.by_weight(Quantity("error"), gradient), (total,)))
    experiment, position = working.experiment, working.network.position(edge)
    with np.errstate(all="ignore"):
        difference = central_differences(
            experiment.update_objective, experiment.weights, [position]
        )
        note = _caveat(working, edge)
    finite = float(difference[0]) if np.isfinite(difference[0]) else None
    return ChainRule(sentence, equations, gradient, finite, note)


class _Chain:
    def __init__(self, working: Working, edge: Edge) -> None:
        self.working, self.edge, self.network = working, edge, working.network
        self.error = Quantity("error", example=working.focus)

    def _of(self, kind: Kind, unit: Unit) -> Quantity:
        return Quantity(kind, unit, example=self.working.focus)

    def by_weight(self, error: Quantity, value: float) -> Expression:
        return Partial(error, of_edge("weight", self.edge), Constant(value, "backward"))

    def of_example(self, n: int) -> Expression:
        value = 0.0
        if n != ANY:
            source = self.working.value(Quantity("output", self.edge.source, example=n))
            value = self._engine_delta(self.edge.to, n) * source
        return self.by_weight(Quantity("error", example=n), value)

    def _engine_delta(self, unit: Unit, example: int) -> float:
        return float(self.working.update.trace.deltas[unit.layer - 1][example, unit.place])

    def _error_by_sum(self, unit: Unit) -> Expression:
        value = 0.0 if unit.place == ANY else self._engine_delta(unit, self.working.focus)
        return Partial(self.error, self._of("sum", unit), Constant(value, "backward"))

    def _output_by_sum(self, unit: Unit) -> Expression:
        slope = Named(self._of("slope", unit))
        return Partial(self._of("output", unit), self._of("sum", unit), slope)

    def _sum_by_output(self, to: Unit, source: Unit) -> Expression:
        return Partial(self._of("sum", to), self._of("output", source), weight(Edge(to, source)))

    def _from_error(self, unit: Unit) -> Expression:
        """∂E/∂s at an output unit: as ∂E/∂y · ∂y/∂s wherever that split holds and is finite."""
        working, y = self.working, self._of("output", unit)
        slope = working.value(self._of("slope", unit))
        if self._is_softmax(unit.layer):
            return self._error_by_sum(unit)
        if not isinstance(working.experiment.loss, CrossEntropy):
            # Mori's blame is ∂E/∂y itself, whichever notation is on show.
            by_output = Formulas(working.update, MORI).forms(self._of("blame", unit))[0]
            value = by_output.value(working.value)
        elif slope > 1e-12:
            value = self._engine_delta(unit, working.focus) / slope
        else:
            return self._error_by_sum(unit)
        return Partial(self.error, y, Constant(value, "backward")) * self._output_by_sum(unit)

    def _is_softmax(self, layer: int) -> bool:
        return isinstance(self.network.activation(layer), Softmax)

    def _along(self, path: tuple[Unit, ...]) -> Expression:
        factors = [self._from_error(path[-1])]
        for source, to in reversed(list(pairwise(path))):
            factors += [self._sum_by_output(to, source), self._output_by_sum(source)]
        return reduce(mul, factors)

    def explained(self) -> tuple[str, Expression]:
        network, (unit, source) = self.network, self.edge
        name = self.working.names.unit(unit)
        carried = Named(self._of("output", source))
        last = Partial(self._of("sum", unit), of_edge("weight", self.edge), carried)
        later = range(unit.layer + 1, network.depth + 1)
        count = prod(network.sizes[layer] for layer in later)
        if later and self._is_softmax(unit.layer):
            return (
                f"Softmax spreads {name}’s sum over its whole layer, and {name}’s delta gathers "
                "all of those paths.",
                self._error_by_sum(unit) * last,
            )
        if count > MOST_PATHS or any(self._is_softmax(layer) for layer in later[:-1]):

            def through(place: int) -> Expression:
                to = Unit(unit.layer + 1, place)
                return self._error_by_sum(to) * self._sum_by_output(to, unit)

            grouped = over_units(through, range(network.sizes[unit.layer + 1]))
            return (
                "Many paths lead from this weight to the error, and the next layer’s deltas "
                "already hold their sums: that is what makes backpropagation fast.",
                grouped * self._output_by_sum(unit) * last,
            )
        paths = [(unit, *rest) for rest in product(*map(network.units, later))]
        form = reduce(add, (self._along(path) * last for path in paths))
        if count > 1:
            return (
                f"This weight reaches the error along {count} paths, and their products add.",
                form,
            )
        return (
            "This weight reaches the error along one path, so the rates of change multiply.",
            form,
        )


def _caveat(working: Working, edge: Edge) -> str:
    """Why the chain rule and the finite difference may disagree here, or both be useless."""
    network, experiment = working.network, working.experiment
    layers = range(edge.to.layer, network.depth + 1)
    if any(network.activation(layer).name == "threshold" for layer in layers):
        return THRESHOLD_CANNOT_LEARN
    pair = nudged(experiment.weights, network.position(edge))
    sums, _ = experiment.update_objective.forward(pair)
    for layer in layers:
        activation = network.activation(layer)
        above, below = sums[layer - 1] > 0
        for example, place in np.argwhere(above != below)[: activation.has_kink]:
            name = working.names.unit(Unit(layer, int(place)))
            if abs(working.update.trace.sums[layer - 1][example, place]) < EPSILON**2:
                return (
                    f"{name}’s sum is on the kink of its {activation.label}, and there is no "
                    "derivative there. The chain rule takes one side; the finite difference "
                    "averages both."
                )
            return f"Nudging this weight by ε takes {name} across its kink, so the two differ."
    if edge.source.is_bias and not experiment.train_bias:
        return "Biases are held fixed in this experiment, so this gradient is not used."
    return ""
