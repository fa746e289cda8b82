"""What the engine asks of an array.

The engine calls NumPy's functions, and NumPy hands each call to the library that owns the
arguments (NEP 13 and NEP 18). CuPy arrays therefore stay on the GPU with no switch to set.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def product(left: Array, right: Array) -> Array:
    """The matrix product over the last two axes. Leading axes are a population of networks."""
    if left.ndim == right.ndim == 2:
        return left.dot(right)  # type: ignore[no-any-return]
    if not (_is_interleaved(left) or _is_interleaved(right)):
        return left @ right
    # Thousands of tiny products would be all overhead, so each step runs along the population.
    if left.ndim == 2:
        return (left @ right.T).T
    if right.ndim == 2:
        return (right.T @ left.transpose(1, 2, 0)).transpose(2, 0, 1)
    if left.shape[-1] == 1:
        return left * right
    result: Array = np.einsum("ikp,kjp->ijp", left.transpose(1, 2, 0), right.transpose(1, 2, 0))
    return result.transpose(2, 0, 1)


def interleaved(population: Array) -> Array:
    """The same `(members, weights)` array, stored so that members lie side by side in memory."""
    return population.T.copy().T


def _is_interleaved(array: Array) -> bool:
    return array.ndim == 3 and array.strides[0] == array.itemsize and array.shape[0] > 1
