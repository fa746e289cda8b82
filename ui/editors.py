"""The controls that edit an experiment, grouped by purpose. Any page can offer them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import editing, limits
from engine.activations import ACTIVATIONS
from engine.errors import InputError
from engine.experiment import Experiment
from engine.explain.numbers import format_typed, parse_number
from engine.files.reading import check_size
from engine.files.settings import LARGEST_SEED
from engine.initializers import SCHEMES, Initializer
from engine.losses import LOSSES
from engine.network import Network

from . import controls
from .session import Session


def number(
    session: Session[Any],
    label: str,
    key: str,
    value: float,
    make: Callable[[Experiment, float], Experiment],
    **look: Any,
) -> None:
    def edited(experiment: Experiment, typed: str) -> Experiment:
        try:
            value = parse_number(typed)
        except InputError as error:
            raise InputError(f"{label}: {error}") from None
        return make(experiment, value)

    changed = partial(_edit, session, edited)
    controls.text(label, key, format_typed(value), changed, **look)


def _edit(session: Session[Any], make: Callable[[Experiment, Any], Experiment], value: Any) -> None:
    session.edit(lambda experiment: make(experiment, value))


def sets(key: str) -> Callable[[Experiment, Any], Experiment]:
    return lambda experiment, value: replace(experiment, **{key: value})


def sets_training(key: str) -> Callable[[Experiment, Any], Experiment]:
    return lambda old, value: replace(old, training=replace(old.training, **{key: value}))


def training_setter(session: Session[Any], key: str) -> Callable[[Any], None]:
    return partial(_edit, session, sets_training(key))


def batch_size(session: Session[Any]) -> None:
    examples, change = len(session.experiment.inputs), training_setter(session, "batch_size")
    controls.whole_number(
        "Batch size",
        "batch",
        min(session.experiment.training.batch_size or examples, examples),
        lambda size: change(size if size < examples else None),
        range(1, examples + 1),
    )


def network(
    session: Session[Any],
    most_hidden: int = limits.LAYERS - 1,
    most_units: int = limits.UNITS_PER_LAYER,
    has_fixed_ends: bool = False,
) -> None:
    """With `has_fixed_ends`, the data decides how many inputs and outputs there are."""
    current = session.experiment.network

    def edit(make: Callable[..., Experiment], *fixed: Any) -> Callable[[Any], None]:
        return partial(_edit, session, lambda experiment, value: make(experiment, *fixed, value))

    def size(label: str, layer: int, **look: Any) -> None:
        is_fixed, units = has_fixed_ends and layer in (0, current.depth), current.sizes[layer]
        span = range(1, max(most_units, units) + 1)
        controls.whole_number(
            label,
            f"units-{layer}",
            units,
            edit(_with_units, layer),
            span,
            disabled=is_fixed,
            **look,
        )

    with controls.row():
        size("Inputs", 0)
        controls.whole_number(
            "Hidden layers", "hidden", current.depth - 1, edit(_with_hidden), range(most_hidden + 1)
        )
    activations = {name: activation.label for name, activation in ACTIVATIONS.items()}
    for n, layer in enumerate(current.layers, start=1):
        name = "Output" if n == current.depth else f"Layer {n}"
        with controls.row():
            size(f"{name} units", n, width=140)
            controls.choice(
                f"{name} activation",
                f"activation-{n}",
                layer.activation.name,
                activations,
                edit(editing.with_activation, n),
            )
            controls.switch("Bias", f"bias-{n}", layer.link.has_bias, edit(editing.with_biases, n))


def _with_units(experiment: Experiment, layer: int, units: int) -> Experiment:
    sizes = list(experiment.network.sizes)
    sizes[layer] = units
    return _resized(experiment, sizes)


def _with_hidden(experiment: Experiment, count: int) -> Experiment:
    inputs, *hidden, outputs = experiment.network.sizes
    hidden += [hidden[-1] if hidden else 2] * count
    return _resized(experiment, [inputs, *hidden[:count], outputs])


def _resized(experiment: Experiment, sizes: list[int]) -> Experiment:
    examples = 1 if experiment.data else len(experiment.inputs)
    check_size(sizes, Network.dense(sizes, bias=False).weight_count, examples)
    return editing.with_sizes(experiment, sizes)


def random_weights(session: Session[Any]) -> None:
    last = session.experiment.initializer
    initializer = last or Initializer()

    def draw(**changes: Any) -> None:
        _edit(session, editing.with_random_weights, replace(initializer, **changes))

    with controls.row():
        labels = {name: scheme.label for name, scheme in SCHEMES.items()}
        controls.choice(
            "Random range",
            "scheme",
            initializer.scheme,
            labels,
            lambda s: draw(scheme=s, scale=1.0),
        )
        if initializer.scheme == "unit":

            def with_range(old: Experiment, scale: float) -> Experiment:
                if not 1e-9 <= scale <= 1e6:
                    raise InputError("the range must be above 0 and at most a million")
                return editing.with_random_weights(old, replace(initializer, scale=scale))

            number(session, "Within ±", "range", initializer.scale, with_range, width=80)
        seeds = range(LARGEST_SEED + 1)
        controls.whole_number(
            "Seed", "seed", initializer.seed, lambda s: draw(seed=s), seeds, width=130
        )
        next_seed = (initializer.seed + bool(last)) % len(seeds)
        st.button("Randomize", on_click=lambda: draw(seed=next_seed))


def loss(session: Session[Any]) -> None:
    def with_loss(experiment: Experiment, name: str) -> Experiment:
        return replace(experiment, loss=LOSSES[name], history=())

    labels = {name: option.label for name, option in LOSSES.items()}
    controls.choice(
        "Loss", "loss", session.experiment.loss.name, labels, partial(_edit, session, with_loss)
    )


def learning(session: Session[Any]) -> None:
    experiment = session.experiment
    with controls.row():
        number(session, "Learning rate", "rate", experiment.learning_rate, sets("learning_rate"))
        number(session, "Momentum", "momentum", experiment.momentum, sets("momentum"))
    loss(session)
    changed = partial(_edit, session, sets("train_bias"))
    controls.switch("Train the biases", "train-bias", experiment.train_bias, changed)
