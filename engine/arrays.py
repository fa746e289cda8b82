"""What the engine asks of an array.

The engine calls NumPy's functions, and NumPy hands each call to the library that owns the
arguments (NEP 13 and NEP 18). CuPy arrays therefore stay on the GPU with no switch to set.
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def product(left: Array, right: Array) -> Array:
    """The matrix product over the last two axes. Leading axes are a population of networks."""
    return left @ right


def transposed(matrices: Array) -> Array:
    return matrices.swapaxes(-1, -2)
