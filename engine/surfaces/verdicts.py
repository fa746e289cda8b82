"""How a run ended, why we think so, and what to try. The first rule that fits decides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..experiment import Experiment
from ..explain.numbers import format_number
from ..explain.quantities import UnitNames
from ..explain.sentences import THRESHOLD_CANNOT_LEARN, listed
from ..landscape import Landscape
from ..network import Unit
from . import remedies
from .methods import batch_size, is_newton, method_of
from .paths import Path
from .remedies import Remedy
from .symptoms import SATURATED_SLOPE, Symptoms

TITLES = {
    "converged": "Converged",
    "slice_bottom": "At the bottom of this slice",
    "local_optimum": "Local optimum",
    "slice_dip": "In a dip of this slice",
    "stuck": "Stuck",
    "saddle": "At a saddle",
    "plateau": "On a plateau",
    "descending": "Still descending",
    "oscillating": "Oscillating",
    "diverged": "Diverged",
    "twins": "Twin units",
    "dead": "Dead units",
    "saturated": "Saturated units",
    "unsure": "Not sure",
    "overfitting": "Overfitting",
    "too_simple": "Too simple a network",
    "levelled": "Levelled off",
}
FEWEST_STEPS = 8
# A run has flattened out when its last quarter closed less than this share of the gap.
FLAT_SHARE = 0.03
RAVINE_RATIO = 20


class Verdict(NamedTuple):
    kind: str
    evidence: str
    remedy: Remedy | None = None

    @property
    def title(self) -> str:
        return TITLES[self.kind]


def verdict(experiment: Experiment, landscape: Landscape, path: Path, lowest: float) -> Verdict:
    """`lowest` is the lowest error known on this landscape."""
    return verdict_on(Symptoms(experiment, landscape, path, lowest))


def verdict_on(run: Symptoms) -> Verdict:
    rules: list[Callable[[Symptoms], Verdict | None]] = [
        _diverged, _oscillating, _at_minimum, _low, _too_thin, _dead, _twins, _saddle, _noisy,
        _in_bowl, _falling, _stuck, _saturated, _plateau,
    ]  # fmt: skip
    with np.errstate(all="ignore"):
        found = next(filter(None, (rule(run) for rule in rules)), None)
    fall = run.shown(run.fall_in_quarter(4))
    return found or Verdict(
        "unsure",
        f"The error is {run.shown(run.error)} and fell by {fall} in the last quarter, with a gradient of "
        f"{run.shown(run.slope)}. That fits no clear pattern.",
        remedies.more_steps(run.experiment),
    )


def stability_limit(experiment: Experiment, landscape: Landscape, path: Path) -> float | None:
    """2/λmax where the run ends, or 2(1 + ρ)/λmax with momentum: above it, descent cannot settle."""
    run = Symptoms(experiment, landscape, path, 0)
    if run.curvature is None:
        return None
    has_run_off = path.stopped_at is not None or run.error > run.first_error
    steepest = (landscape.curvature(path.weights[0]) if has_run_off else run.curvature).values[-1]
    if not has_run_off and batch_size(experiment) is None:
        # A run that jumps to and fro lands on a valley's flatter sides, and never on its floor.
        steepest = max(
            steepest, landscape.curvature(path.tail_weights[-2:].mean(axis=0)).values[-1]
        )
    return float(2 * (1 + experiment.momentum) / steepest) if steepest > 1e-6 else None


def _n(value: float) -> str:
    return format_number(float(value), 3)


def _names(run: Symptoms, units: list[Unit]) -> str:
    return listed([UnitNames(run.network).unit(unit) for unit in units])


def calmer(run: Symptoms) -> tuple[str, Remedy]:
    """What to say about a rate that is too high, and a lower one."""
    experiment, rate = run.experiment, run.experiment.learning_rate
    if is_newton(experiment):
        return "", remedies.DAMP
    is_plain = experiment.training.optimizer == "descent" and run.is_exact
    limit = stability_limit(experiment, run.landscape, run.path) if is_plain else None
    if limit is None or rate < 0.7 * limit:
        if run.error > 3 * run.first_error:
            return " The learning rate is too high.", remedies.set_rate(rate / 10)
        return "", remedies.set_rate(rate / 3)
    where = "above" if rate > limit else "close to"
    return f" The rate is {where} the stability limit, {_n(limit)}.", remedies.set_rate(limit / 2)


def _diverged(run: Symptoms) -> Verdict | None:
    tail, stopped_at = run.path.tail_errors, run.path.stopped_at
    is_climbing = (
        len(tail) > 4 and (np.diff(tail[-10:]) > 0).all() and tail[-1] > 1.05 * tail[-10:][0]
    )
    start = max(run.first_error, run.low)
    # Batch noise hides a steady climb, but not an error that stays far above where it began.
    is_huge = run.error > 1e3 * start or bool(
        batch_size(run.experiment) and np.median(tail) > 3 * start
    )
    if stopped_at is None and not is_huge and not (is_climbing and run.error > run.first_error):
        return None
    why, remedy = calmer(run)
    evidence = f"The error grew from {run.shown(run.first_error)} to {run.shown(run.error)}"
    if stopped_at is not None:
        evidence += f", and the run stops at step {stopped_at:,}, just before its numbers overflow"
    return Verdict("diverged", f"{evidence}.{why}", remedy)


def _oscillating(run: Symptoms) -> Verdict | None:
    tail = run.path.tail_errors
    if batch_size(run.experiment) or len(tail) <= FEWEST_STEPS or tail[-10:].max() <= run.low:
        return None
    is_swinging = np.ptp(tail) > 0.1 * (run.low - run.lowest) or run.slope > 0.1 * run.error
    if not is_swinging or (run.reversals < 0.6 and run.rises < 0.25):
        return None
    why, remedy = calmer(run)
    what = (
        f"{run.reversals:.0%} of the last {len(tail) - 1} steps jumped back across the valley"
        if run.reversals >= 0.6
        else f"The error rose in {run.rises:.0%} of the last {len(tail) - 1} steps"
    )
    return Verdict(
        "oscillating", f"{what}, ending at an error of {run.shown(run.error)}.{why}", remedy
    )


def _at_minimum(run: Symptoms) -> Verdict | None:
    bottom = run.bottom
    if bottom is None or run.error - bottom.error > 0.25 * (run.low - run.lowest):
        return None
    if run.is_far_from_bottom:
        return None
    shape = f"The ground curves up in every direction around a minimum with error {run.shown(bottom.error)}"
    if bottom.error <= run.low:
        return _good(run, f"{shape}, and no clearly lower one is known.")
    if run.is_slice:
        evidence = (
            f"With the other weights held, the error has a dip of {run.shown(bottom.error)} here and "
            f"reaches {run.shown(run.lowest)} elsewhere. The whole network need not have an optimum here."
        )
        return Verdict("slice_dip", evidence, remedies.TRAIN_ALL)
    evidence = (
        f"{shape}, so no small step helps; yet {run.shown(run.lowest)} can be reached elsewhere."
    )
    return Verdict("local_optimum", evidence, remedies.RESTART)


def _good(run: Symptoms, evidence: str) -> Verdict:
    if run.is_slice and run.error > 0.02 * run.first_error:
        return Verdict(
            "slice_bottom", f"{evidence} The other weights are held.", remedies.TRAIN_ALL
        )
    return Verdict("converged", evidence)


def _low(run: Symptoms) -> Verdict | None:
    if run.error > run.low or (not run.slope and run.error > 1e-6 and run.error == run.first_error):
        return None
    if run.is_far_from_bottom:
        return None
    if not run.is_exact:
        return _good(
            run,
            f"The error is down to {run.shown(run.error)}, under 2% of what guessing the mean "
            "would give.",
        )
    best = run.shown(run.lowest) if run.lowest > 1e-6 else "about 0"
    return _good(
        run,
        f"The error is down to {run.shown(run.error)}: over 98% of the way from guessing "
        f"to the lowest known, {best}.",
    )


def _too_thin(run: Symptoms) -> Verdict | None:
    experiment = run.experiment
    if is_newton(experiment):
        return None
    if not experiment.learning_rate:
        return Verdict(
            "unsure", "The learning rate is 0, so nothing moved.", remedies.set_rate(0.1)
        )
    if run.path.steps[-1] < FEWEST_STEPS:
        return Verdict(
            "unsure", "There are too few steps to judge by.", remedies.more_steps(experiment)
        )
    return None


def _dead(run: Symptoms) -> Verdict | None:
    if not _is_flat(run):
        return None
    if run.units_with_slope_below(("threshold",), 0):
        return Verdict("dead", THRESHOLD_CANNOT_LEARN, remedies.SMOOTH)
    if units := run.units_with_slope_below(("relu",), 0):
        evidence = (
            f"No example switches on {_names(run, units)}. A ReLU that is off has slope 0, so no "
            "error passes back through it."
        )
        return Verdict("dead", evidence, remedies.LEAK)
    return None


def _twins(run: Symptoms) -> Verdict | None:
    if run.is_slice or not _is_flat(run) or not (twins := run.twins()):
        return None
    evidence = (
        f"{_names(run, list(twins))} have the same weights in and out, so they get the same "
        f"gradients and can never differ. The error stays at {run.shown(run.error)}."
    )
    if run.slope < 1e-14 and run.error == run.first_error:
        evidence += " Here the gradient is 0, so nothing moves at all."
    return Verdict("twins", evidence, remedies.RESTART)


def _saddle(run: Symptoms) -> Verdict | None:
    if run.curvature is None:
        return None
    least, most = run.curvature.values[[0, -1]]
    is_level = run.distance_to_level_ground < 0.05 and run.slope < 0.05 * abs(least)
    if not (is_level and least < -1e-3 * max(abs(most), run.error)):
        return None
    ways = (
        f"up one way ({_n(most)}) and down another ({_n(least)})" if most > 0 else "down every way"
    )
    evidence = (
        f"The gradient is {run.shown(run.slope) if run.slope > 1e-12 else 0}, yet the ground "
        f"curves {ways}."
    )
    if run.path.uphill_steps and is_newton(run.experiment):
        evidence += f" Newton’s method went uphill on {run.path.uphill_steps} of its steps."
    remedy = remedies.DAMP if method_of(run.experiment) == "newton" else remedies.RESTART
    return Verdict("saddle" if most > 0 else "unsure", evidence, remedy)


def _is_flat(run: Symptoms) -> bool:
    return run.fall_in_quarter(4) <= FLAT_SHARE * (run.error - run.lowest)


def _noisy(run: Symptoms) -> Verdict | None:
    tail = run.path.tail_errors
    noise = float(np.ptp(tail))
    if not batch_size(run.experiment) or noise < max(
        run.fall_in_quarter(3) + run.fall_in_quarter(4), FLAT_SHARE * (run.error - run.lowest)
    ):
        return None
    evidence = (
        f"Each step sees only some of the examples, so the error jitters between {run.shown(tail.min())} "
        f"and {run.shown(tail.max())}."
    )
    return Verdict("oscillating", evidence, remedies.set_rate(run.experiment.learning_rate / 3))


def _in_bowl(run: Symptoms) -> Verdict | None:
    """Slow progress towards a known bottom is not a plateau."""
    if run.bottom is None or run.curvature is None or is_newton(run.experiment):
        return None
    least, most = run.curvature.values[[0, -1]]
    evidence = (
        f"The error is {run.shown(run.error)}, on its way to a minimum of "
        f"{run.shown(run.bottom.error)}."
    )
    rate, is_plain = run.experiment.learning_rate, method_of(run.experiment) == "descent"
    if run.slope < 0.01 * run.error and most < run.error:
        return None
    if is_plain and rate * most < 0.3:
        evidence += f" The rate is far below the stability limit, {_n(2 / most)}."
        return Verdict("descending", evidence, remedies.set_rate(min(1 / most, 20 * rate)))
    if is_plain and most > RAVINE_RATIO * least:
        evidence += (
            f" This is a ravine, {most / least:,.0f} times as curved across as along: a rate that "
            "is safe across it crawls along it."
        )
        is_unscaled = remedies.has_unscaled_inputs(run.experiment)
        return Verdict(
            "descending", evidence, remedies.STANDARDIZE if is_unscaled else remedies.MOMENTUM
        )
    return Verdict("descending", evidence, remedies.more_steps(run.experiment))


def _falling(run: Symptoms) -> Verdict | None:
    fall = run.fall_in_quarter(4)
    is_steep = fall > 0 and run.slope > 0.2 * (run.error - run.lowest)
    if _is_flat(run) and not is_steep:
        return None
    evidence = (
        f"The error fell by {run.shown(fall)} in the last quarter of the run, to "
        f"{run.shown(run.error)}, and the "
        f"gradient is still {run.shown(run.slope)}."
    )
    faster = remedies.set_rate(5 * run.experiment.learning_rate)
    return Verdict(
        "descending", evidence, faster if _is_flat(run) else remedies.more_steps(run.experiment)
    )


def _stuck(run: Symptoms) -> Verdict | None:
    has_fallen = run.first_error - run.error > 0.1 * (run.first_error - run.lowest)
    is_slowing = 0 <= run.fall_in_quarter(4) <= run.fall_in_quarter(3)
    if not (has_fallen and is_slowing and run.size_at(4) > run.size_at(2) * 1.002):
        return None
    evidence = (
        f"The error is flattening out as high as {run.shown(run.error)}, while the "
        f"weights keep growing (size {_n(run.size_at(2))} to {_n(run.size_at(4))} in the second "
        "half)."
    )
    return (
        None
        if run.bottom
        else Verdict("stuck", evidence, remedies.TRAIN_ALL if run.is_slice else remedies.RESTART)
    )


def _saturated(run: Symptoms) -> Verdict | None:
    if not (units := run.units_with_slope_below(("sigmoid", "tanh"), SATURATED_SLOPE)):
        return None
    evidence = (
        f"A plateau: every example drives {_names(run, units)} to where the slope is below "
        f"{SATURATED_SLOPE}, so the gradient is only {run.shown(run.slope)} at an error of "
        f"{run.shown(run.error)}."
    )
    was_thrown = run.size_at(4) > 3 * run.size_at(0) + 3
    return Verdict("saturated", evidence, calmer(run)[1] if was_thrown else remedies.RESTART)


def _plateau(run: Symptoms) -> Verdict | None:
    if run.slope > 0.2 * max(run.error - run.lowest, 0.1 * run.error):
        return None
    evidence = (
        f"The ground is nearly flat: the gradient is {run.shown(run.slope)} at an error of "
        f"{run.shown(run.error)}."
    )
    is_moving = run.slope > 1e-3 * run.error and not is_newton(run.experiment)
    faster = remedies.set_rate(10 * run.experiment.learning_rate)
    return Verdict("plateau", evidence, faster if is_moving else remedies.RESTART)
