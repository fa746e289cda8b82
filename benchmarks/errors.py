"""The errors of as many 2-2-1 networks as a surface of 1,001 × 1,001 has, with drawing their weights."""

from typing import Any

from . import population


def run() -> dict[str, Any]:
    return population.run(1001**2, 0)
