"""Plotly figures as plain dictionaries, which are many times faster to make than `go.Figure`.

A colour written "@forward" is looked up in the player's stylesheet, so it follows the theme.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def numbers(values: ArrayLike, digits: int = 5) -> list[float | None]:
    """Enough digits to draw with. Anything that is not finite becomes a gap."""
    array = np.asarray(values, dtype=float).ravel()
    return [float(f"{v:.{digits}g}") if abs(v) < 1e300 else None for v in array.tolist()]


def padded(low: float, high: float, share: float = 0.08) -> list[float]:
    low, high = max(float(low), -1e300), min(float(high), 1e300)
    margin = (high - low) * share or abs(high) * share or 1.0
    return [low - margin, high + margin]


def axis(title: str, span: list[float] | None = None, **more: Any) -> Json:
    return {"title": {"text": title}, **({"range": span} if span else {}), **more}


def line(name: str, colour: str, x: ArrayLike = (), y: ArrayLike = (), **look: Any) -> Json:
    style = {"color": f"@{colour}", "width": 2, **look}
    return {"name": name, "x": numbers(x), "y": numbers(y), "mode": "lines", "line": style}


def dots(name: str, colour: str, x: ArrayLike = (), y: ArrayLike = (), **look: Any) -> Json:
    style = {"color": f"@{colour}", "size": 10, **look}
    return {
        "name": name,
        "x": numbers(x),
        "y": numbers(y),
        "mode": "markers",
        "marker": style,
        "cliponaxis": False,
    }


def live(trace: Json) -> Json:
    """Marks a trace that frames will move."""
    return {**trace, "live": True}


def points(x: ArrayLike, y: ArrayLike) -> Json:
    """New positions for one of a figure's traces."""
    return {"x": numbers(x), "y": numbers(y)}


def tangent(x: float, y: float, slope: float, reach: float) -> Json:
    return points([x - reach, x + reach], [y - slope * reach, y + slope * reach])


def figure(traces: list[Json], x: Json, y: Json, **layout: Any) -> Json:
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, **layout}}
