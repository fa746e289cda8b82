"""From an Experiment to an experiment file."""

import json
from dataclasses import asdict
from typing import Any

from ..arrays import Array
from ..experiment import Experiment, Source
from ..links import Dense
from ..network import Network
from .reading import VERSION

Document = dict[str, Any]


def to_document(experiment: Experiment) -> Document:
    """Optional keys are left out where they hold their defaults."""
    network, change = experiment.network, experiment.previous_change
    layers = zip(network.layers, by_layer(network, experiment.weights), strict=True)
    no_source = asdict(Source())
    source = {key: v for key, v in asdict(experiment.source).items() if v != no_source[key]}
    document = {
        "version": VERSION,
        "title": experiment.title or None,
        "layers": [{"activation": layer.activation.name, **numbers} for layer, numbers in layers],
        "loss": experiment.loss.name,
        "inputs": experiment.inputs.tolist(),
        "targets": experiment.targets.tolist(),
        "example": experiment.example,
        "learning_rate": experiment.learning_rate,
        "train_bias": None if experiment.train_bias else False,
        "momentum": experiment.momentum or None,
        "previous_change": None if change is None else by_layer(network, change),
        "history": list(experiment.history) or None,
        "initializer": experiment.initializer and asdict(experiment.initializer),
        "digits": None if experiment.digits == Experiment.digits else experiment.digits,
        "source": source or None,
    }
    return {key: value for key, value in document.items() if value is not None}


def by_layer(network: Network, weights: Array) -> list[Document]:
    """Anything shaped like the weights, as each layer's `weights` and `bias`."""
    shares = zip(network.layers, network.split(weights), strict=True)
    return [_layer_numbers(layer.link, share) for layer, share in shares]


def _layer_numbers(link: Dense, share: Array) -> Document:
    bias = link.bias(share).tolist() if link.has_bias else None
    return {"weights": link.matrix(share).tolist(), "bias": bias}


def to_text(experiment: Experiment) -> str:
    return _laid_out(to_document(experiment), "") + "\n"


def _laid_out(value: Any, indent: str) -> str:
    """JSON with each row of a matrix on one line, so that it reads as a matrix."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list) and isinstance(value[0], list | dict):
        lines = [_laid_out(item, inner) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"
