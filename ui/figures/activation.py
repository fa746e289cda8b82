"""The small plot beside each step: the activation function, the current point and its tangent."""

import numpy as np

from engine.activations import Softmax
from engine.explain.numbers import format_number
from engine.explain.quantities import Kind, Quantity
from engine.explain.steps import Step
from engine.explain.working import Working
from engine.network import Unit

from . import charts
from .charts import Json

# Every activation does its bending here. The two tiny values keep a threshold's jump upright.
_BEND = np.concatenate([np.linspace(-6, 6, 49), [-1e-9, 1e-9]])


class ActivationPlots:
    """One figure for each layer, with scales that fit all of its units before and after."""

    def __init__(self, working: Working) -> None:
        self.working = working
        self.figures: dict[str, Json] = {}

    def for_step(self, step: Step) -> Json:
        working, depth = self.working, self.working.network.depth
        unit = step.unit or Unit(1 if step.action == "start" else depth, 0)
        after = step.action in ("again", "result")
        activation = working.network.activation_of(unit)
        key = (
            f"{unit}{after}"
            if isinstance(activation, Softmax)
            else f"{unit.layer}{activation.name}"
        )
        if key not in self.figures:
            self.figures[key] = self._figure(unit, after)
        if step.action == "start":
            return {"figure": key, "patch": {}, "caption": activation.label}

        def value(kind: Kind, after: bool = after) -> float:
            return working.value(Quantity(kind, unit, example=working.focus, after=after))

        s, y, slope = value("sum"), value("output"), value("slope")
        low, high = self.figures[key]["layout"]["xaxis"]["range"]
        patch = {
            "point": charts.points([s], [y]),
            "tangent": charts.tangent(s, y, slope, (high - low) / 5),
        }
        if after:
            patch["before"] = charts.points([value("sum", False)], [value("output", False)])
        caption = f"{activation.label} at {working.names.unit(unit)}, slope {format_number(slope)}"
        return {"figure": key, "patch": patch, "caption": caption}

    def _figure(self, unit: Unit, after: bool) -> Json:
        working, update = self.working, self.working.update
        activation = working.network.activation_of(unit)
        sums = np.stack(
            [t.sums[unit.layer - 1][working.focus] for t in (update.trace, update.after)]
        )
        is_straight = activation.name not in ("sigmoid", "tanh", "softmax", "gaussian")
        least = 1 if is_straight else 3 if activation.name in ("tanh", "gaussian") else 5
        reach = min(max(float(np.abs(sums).max()) * 1.2, least), 1e299)
        # A squared distance is negative only by its bias.
        low = -reach if activation.rule != "distance" else max(min(float(sums.min()), 0), -600)
        if isinstance(activation, Softmax):
            # The other sums are held where they are, which leaves a shifted sigmoid.
            others = np.delete(sums[int(after)], unit.place)
            x = np.sort(np.append(_BEND + (others.max() if others.size else 0), [-reach, reach]))
            layer = np.tile(sums[int(after)], (len(x), 1))
            layer[:, unit.place] = x
            y = activation.forward(layer)[:, unit.place]
        else:
            x = np.sort(np.append(_BEND[(low < _BEND) & (reach > _BEND)], [low, reach]))
            y = activation.forward(x)
        traces = [
            charts.line("curve", "muted", x, y),
            charts.live(charts.line("tangent", "backward")),
            charts.live(charts.dots("before", "forward", symbol="circle-open")),
            charts.live(charts.dots("point", "forward")),
        ]
        letter = working.notation.value_letter(unit.layer, working.network.depth)
        return charts.figure(
            traces,
            charts.axis(f"sum <i>{working.notation.sum}</i>", [low, reach]),
            charts.axis(f"output <i>{letter}</i>", charts.padded(y.min(), y.max())),
        )
