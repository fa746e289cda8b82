"""Rules that turn a gradient into a change of weights."""

from .arrays import Array


def descent_change(
    gradient: Array, rate: float | Array, momentum: float | Array, previous: Array | None
) -> Array:
    """Koehn's Δw(n) = −µ ∂E/∂w + ρ Δw(n − 1)."""
    change = -rate * gradient
    return change if previous is None else change + momentum * previous
