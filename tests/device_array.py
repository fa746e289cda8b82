"""A stand-in for a GPU array. Like CuPy's, it will not become or mix with a NumPy array."""

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

METHODS = {
    *(
        "all",
        "any",
        "argmax",
        "astype",
        "copy",
        "dot",
        "max",
        "mean",
        "min",
        "ravel",
        "reshape",
        "sum",
    ),
    *("swapaxes", "transpose"),
}
PLAIN_ATTRIBUTES = {"dtype", "flags", "itemsize", "ndim", "shape", "size", "strides"}


def _unwrapped(value):
    if isinstance(value, DeviceArray):
        return value._host
    if isinstance(value, np.ndarray):
        raise TypeError("a NumPy array was mixed with a device array")
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrapped, value))
    if isinstance(value, dict):
        return {key: _unwrapped(item) for key, item in value.items()}
    return value


def _wrapped(value):
    if isinstance(value, np.ndarray | np.generic):
        return DeviceArray(value)
    return tuple(map(_wrapped, value)) if isinstance(value, tuple) else value


def _call(function, arguments, options):
    return _wrapped(function(*_unwrapped(arguments), **_unwrapped(options)))


class DeviceArray(NDArrayOperatorsMixin):
    def __init__(self, host):
        self._host = np.asarray(host)

    def get(self):
        return self._host.copy()

    def __array__(self, *_, **__):
        raise TypeError("implicit conversion to a NumPy array is not allowed")

    def __bool__(self):
        raise TypeError("branching on a device array would wait for the device")

    def __array_ufunc__(self, ufunc, method, *arguments, **options):
        return _call(getattr(ufunc, method), arguments, options)

    def __array_function__(self, function, types, arguments, options):
        if function is np.asarray:  # with like=, the one explicit way onto the device
            return DeviceArray(np.array(*arguments, **options))
        return _call(function, arguments, options)

    def __getattr__(self, name):
        if name in METHODS:
            return lambda *args, **options: _call(getattr(self._host, name), args, options)
        if name in ("T", "mT"):
            return DeviceArray(getattr(self._host, name))
        if name in PLAIN_ATTRIBUTES:
            return getattr(self._host, name)
        raise AttributeError(name)

    def __len__(self):
        return len(self._host)

    def __getitem__(self, index):
        return DeviceArray(self._host[_unwrapped(index)])

    def __setitem__(self, index, value):
        self._host[_unwrapped(index)] = _unwrapped(value)
