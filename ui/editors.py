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
from engine.explain.quantities import UnitNames, shown_units
from engine.files.settings import LARGEST_SEED
from engine.initializers import SCHEMES, Initializer
from engine.losses import LOSSES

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
    is_general = st.session_state.setdefault("general", False) or not current.is_plain
    for n, layer in enumerate(current.layers, start=1):
        name = "Output" if n == current.depth else f"Layer {n}"
        with controls.row():
            size(f"{name} units", n, width=140)
            controls.choice(
                f"{name} activation",
                f"activation-{n}",
                layer.activation.name,
                activations | ({"mixed": "mixed"} if layer.activation.name == "mixed" else {}),
                edit(editing.with_activation, n),
            )
            controls.switch("Bias", f"bias-{n}", layer.link.has_bias, edit(editing.with_biases, n))
        if is_general:
            _wiring(session, n, activations)
    controls.switch(
        "Skip links, and an activation for each unit",
        "is-general",
        is_general,
        lambda on: st.session_state.update(general=on),
        disabled=not current.is_plain,
    )


def _wiring(session: Session[Any], layer: int, activations: dict[str, str]) -> None:
    network = session.experiment.network

    def with_unit(place: int, old: Experiment, name: str) -> Experiment:
        return editing.with_activation(old, layer, name, place)

    with controls.row():
        for unit in shown_units(network, layer) if network.sizes[layer] > 1 else ():
            controls.choice(
                f"Unit {UnitNames(network).unit(unit)}",
                f"unit-{layer}-{unit.place}",
                own := network.activation_of(unit).name,
                # Softmax is for a whole layer.
                {
                    name: label
                    for name, label in activations.items()
                    if name != "softmax" or name == own
                },
                partial(_edit, session, partial(with_unit, unit.place)),
                width=120,
            )
    if layer > 1:
        controls.ticks(
            f"{'The output' if layer == network.depth else f'Layer {layer}'} also reads",
            f"skips-{layer}",
            list(network.layers[layer - 1].skips),
            {n: f"Layer {n}" if n else "The inputs" for n in range(layer - 1)},
            partial(_edit, session, lambda old, skips: editing.with_skips(old, layer, skips)),
        )


def _with_units(experiment: Experiment, layer: int, units: int) -> Experiment:
    sizes = list(experiment.network.sizes)
    sizes[layer] = units
    return editing.with_sizes(experiment, sizes)


def _with_hidden(experiment: Experiment, count: int) -> Experiment:
    inputs, *hidden, outputs = experiment.network.sizes
    hidden += [hidden[-1] if hidden else 2] * count
    return editing.with_sizes(experiment, [inputs, *hidden[:count], outputs])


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
