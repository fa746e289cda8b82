"""Experiments to measure."""

from typing import Any

import numpy as np


def seeded_document(
    sizes: list[int], activation: str = "tanh", examples: int = 4
) -> dict[str, Any]:
    random = np.random.default_rng(0)
    return {
        "version": 1,
        "layers": [{"activation": activation, "units": units} for units in sizes[1:]],
        "initializer": {"scheme": "glorot", "seed": 1},
        "loss": "half_squared",
        "inputs": random.uniform(-1, 1, (examples, sizes[0])).round(1).tolist(),
        "targets": random.integers(0, 2, (examples, sizes[-1])).tolist(),
        "example": 0,
        "learning_rate": 0.1,
    }


def playground_document(hidden: list[int]) -> dict[str, Any]:
    layers = [{"activation": "tanh", "units": units} for units in hidden]
    return {
        "version": 1,
        "layers": [*layers, {"activation": "sigmoid", "units": 1}],
        "initializer": {"scheme": "glorot", "seed": 1},
        "loss": "cross_entropy",
        "data": {"name": "circles", "test_share": 0.5},
        "learning_rate": 0.01,
        "training": {"batch_size": 10},
    }
