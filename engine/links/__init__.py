"""How a layer reads what comes before it. Each backward rule stands beneath its forward rule."""

from .dense import Dense
from .edgewise import Edgewise
from .link import Link, Parameters

__all__ = ["Dense", "Edgewise", "Link", "Parameters"]
