"""Experiment files for tests: the published ones, and seeded random ones of every kind."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from benchmarks.jobs import seeded_document
from engine import ACTIVATIONS, LOSSES

ROOT = Path(__file__).resolve().parents[1]
SMOOTH = ("sigmoid", "tanh", "identity", "softmax")


def example(name="koehn", **changes):
    """The bare example, without its source's figures."""
    document = json.loads((ROOT / "examples" / f"{name}.json").read_text(encoding="utf-8"))
    del document["source"]
    return document | changes


def single_unit(activation, weight, loss="half_squared", target=1, **changes):
    layers = [{"activation": activation, "weights": [[weight]], "bias": [0]}]
    core = {"loss": loss, "inputs": [[1]], "targets": [[target]], "learning_rate": 0.1}
    return {"version": 1, "layers": layers, **core, **changes}


def seeded(sizes, activation="tanh", examples=2, **changes):
    return seeded_document(sizes, activation, examples) | {"learning_rate": 0.5} | changes


@st.composite
def documents(draw, activations=tuple(ACTIVATIONS), widest=4):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    sizes = draw(st.lists(st.integers(1, widest), min_size=2, max_size=5))
    loss = draw(st.sampled_from(list(LOSSES)))
    names = [draw(st.sampled_from(activations)) for _ in sizes[1:]]
    if loss == "cross_entropy":
        names[-1] = draw(st.sampled_from(["sigmoid", "softmax"]))
    biases = [draw(st.booleans()) for _ in names]

    def numbers():
        return [
            {
                "weights": random.normal(size=(units, inputs)).tolist(),
                "bias": random.normal(size=units).tolist() if has_bias else None,
            }
            for (inputs, units), has_bias in zip(pairwise(sizes), biases, strict=True)
        ]

    examples = draw(st.integers(1, 4))
    document = {
        "version": 1,
        "layers": [{"activation": name, **own} for name, own in zip(names, numbers(), strict=True)],
        "loss": loss,
        "inputs": random.normal(size=(examples, sizes[0])).tolist(),
        "targets": random.uniform(size=(examples, sizes[-1])).tolist(),
        "learning_rate": draw(st.sampled_from([0.01, 0.1, 1])),
        "train_bias": draw(st.booleans()),
    }
    if draw(st.booleans()):
        document["example"] = draw(st.integers(0, examples - 1))
    if draw(st.booleans()):
        document |= {"momentum": 0.9, "previous_change": numbers()}
    return document
