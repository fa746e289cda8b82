"""The learning rate's slider."""

from math import ceil, log10

import numpy as np

from engine.arrays import Array
from engine.explain.numbers import format_number

from .charts import Json

_DECADE = (1, 1.2, 1.5, 1.8, 2.2, 2.7, 3.3, 4, 4.7, 5.6, 6.8, 8.2)
DECADES = 4


def slider_rates(rate: float, limit: float | None) -> Array:
    """Round rates, even on a log scale. They reach past the limit, where that is near enough."""
    rate = max(rate, 1e-12) if rate else 0.01
    is_near = limit is not None and rate / 100 < limit < rate * 300
    top = ceil(log10(max(rate, 2 * limit) if limit and is_near else 5 * rate) - 1e-9)
    rates = [float(f"{digit}e{power}") for power in range(top - DECADES, top) for digit in _DECADE]
    return np.array([*rates, 10.0**top])


def slider(rates: Array, rate: float, limit: float | None) -> Json:
    def share(value: float) -> float:
        return float(
            np.interp(np.log(max(value, 1e-300)), np.log(rates), np.linspace(0, 1, len(rates)))
        )

    is_marked = limit is not None and rates[0] <= limit <= rates[-1]
    return {
        "values": rates.tolist(),
        "labels": [format_number(value) for value in rates.tolist()],
        "index": round(share(rate) * (len(rates) - 1)),
        "label": format_number(rate),
        "limit": {"share": share(limit), "label": format_number(float(f"{limit:.3g}"), 7)}
        if limit and is_marked
        else None,
    }
