"""What the engine asks of an array.

The engine calls NumPy's functions, and NumPy hands each call to the library that owns the
arguments (NEP 13 and NEP 18). CuPy arrays therefore stay on the GPU with no switch to set.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def product(left: Array, right: Array, out: Array | None = None) -> Array:
    """The matrix product over the last two axes. Leading axes are a population of networks."""
    if left.ndim == right.ndim == 2 and (out is None or out.flags.c_contiguous):
        return left.dot(right, out)
    if not (_is_interleaved(left) or _is_interleaved(right)):
        return np.matmul(left, right, out=out)
    if out is None:
        return _along_population(left, right)
    out[...] = _along_population(left, right)
    return out


def _along_population(left: Array, right: Array) -> Array:
    """Thousands of tiny products would be all overhead, so each step runs along the population."""
    if left.ndim == 2:
        return (left @ right.T).T
    if right.ndim == 2:
        return (right.T @ left.transpose(1, 2, 0)).transpose(2, 0, 1)
    if left.shape[-1] == 1:
        return left * right
    result: Array = np.einsum("ikp,kjp->ijp", left.transpose(1, 2, 0), right.transpose(1, 2, 0))
    return result.transpose(2, 0, 1)


def side_by_side(tables: list[Array]) -> Array:
    """Joins tables along their last axis. One that a whole population shares is repeated."""
    if len(tables) == 1:
        return tables[0]
    leading = np.broadcast_shapes(*(table.shape[:-1] for table in tables))
    whole = [np.broadcast_to(table, (*leading, table.shape[-1])) for table in tables]
    return np.concatenate(whole, axis=-1)


class Fixed:
    """A table that never changes. It is copied to a device once, and not at every step."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = np.asarray(values)
        self._copies: dict[tuple[type, Any], Array] = {}

    def beside(self, array: Array) -> Array:
        """Where `array` is, and in its precision unless the table is of true and false."""
        dtype = self.values.dtype if self.values.dtype == bool else array.dtype
        key = type(array), dtype
        if key not in self._copies:
            self._copies[key] = np.asarray(self.values, dtype=dtype, like=array)
        return self._copies[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return Fixed, (self.values,)


def reuse_freed_memory() -> None:
    """Has glibc keep freed arrays for reuse. Fetching fresh pages makes LeNet three times slower.

    It raises its own thresholds to the size of the largest block freed so far, up to 32 MB.
    """
    np.empty(30_000_000, np.uint8)


def interleaved(population: Array) -> Array:
    """The same `(members, weights)` array, stored so that members lie side by side in memory."""
    return population.T.copy().T


def _is_interleaved(array: Array) -> bool:
    return array.ndim == 3 and array.strides[0] == array.itemsize and array.shape[0] > 1
