"""Sorts a population by how its members ended."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..explain.numbers import format_number
from .populations import Ends
from .study import Backdrop
from .survey import Findings

COMMON_SHARE = 0.04


class Outcome(NamedTuple):
    label: str
    members: Array  # a mask
    is_rest: bool = False


def minimum_names(findings: Findings, low: float, is_slice: bool) -> list[str]:
    """A dip in a slice is never called an optimum of the network."""
    best, other = (
        ("slice’s lowest", "dip in this slice") if is_slice else ("best optimum", "local optimum")
    )
    return [best if minimum.error <= low else other for minimum in findings.minima]


def outcomes(
    ends: Ends, findings: Findings, backdrop: Backdrop, low: float, is_slice: bool, worst: float
) -> list[Outcome]:
    """Every member is in exactly one. An error above `worst` counts as diverged."""
    assert ends.places is not None
    errors, left = ends.errors, np.ones(ends.errors.shape, dtype=bool)
    found: list[Outcome] = []

    def take(label: str, members: Array, is_rest: bool = False) -> None:
        if (members := members & left).any():
            found.append(Outcome(label, members, is_rest))
            left[members] = False

    size = np.diff(backdrop.window)[::2][: ends.places.shape[-1]]
    names = minimum_names(findings, low, is_slice)
    for name, minimum in list(zip(names, findings.minima, strict=True))[:4]:
        offset = (ends.places - backdrop.plane.coordinates_of(minimum.weights)) / size
        is_there = (np.abs(offset).max(axis=-1) < 0.12) & (
            errors - minimum.error < low - findings.lowest
        )
        take(f"{name}, error {format_number(minimum.error, 3)}", is_there)
    take(f"error below {format_number(low)}", errors <= low)
    is_diverged = ~(errors <= worst)
    # Runs that flatten out with growing weights share an error, though not a place.
    step = (
        10 ** np.floor(np.log10(np.median(errors[~is_diverged]) + low) - 1)
        if (~is_diverged).any()
        else 1
    )
    levels = np.round(np.where(is_diverged, -step, errors) / step)
    values, counts = np.unique(levels[left & ~is_diverged], return_counts=True)
    for n in np.argsort(-counts)[:2]:
        if counts[n] > COMMON_SHARE * errors.size:
            take(f"error near {format_number(float(values[n] * step), 2)}", levels == values[n])
    take("diverged", is_diverged)
    take("elsewhere, or still moving", left.copy(), is_rest=True)
    return found
