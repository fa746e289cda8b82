"""The training page's controls."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine import limits
from engine.data.built_in import DATA_SETS
from engine.data.prepared import FEATURES
from engine.errors import InputError
from engine.experiment import Experiment
from engine.files.presets import TRAINING_RUNS, preset
from engine.files.settings import LARGEST_SEED
from engine.training.setup import with_data

from .. import controls, editors, sharing, tables
from ..address import State
from ..session import Session
from .upload import upload
from .view import TrainView

OPTIMIZERS = {
    "descent": "Gradient descent",
    "adam": "Adam",
    "newton": "Newton-Raphson",
    "damped_newton": "Damped Newton",
}


def toolbar(session: Session[TrainView]) -> None:
    with controls.row("toolbar", gap="xsmall"):
        titles = sharing.preset_titles(TRAINING_RUNS)
        sharing.preset_choice(
            session,
            "Data set",
            titles,
            lambda name: State(preset(name), TrainView(), name),
            width=220,
        )
        _features(session)
        rate = session.experiment.learning_rate
        editors.number(
            session, "Learning rate", "rate", rate, editors.sets("learning_rate"), width=90
        )
        with controls.row("drawers", horizontal_alignment="right", gap="xsmall"):
            controls.drawer("Data", lambda: _data(session))
            controls.drawer("Upload", lambda: upload(session))
            controls.drawer(
                "Network",
                lambda: editors.network(
                    session, limits.HIDDEN_LAYERS, limits.HIDDEN_UNITS, has_fixed_ends=True
                ),
            )
            controls.drawer("Start", lambda: tables.all_weights(session))
            controls.drawer("Learning", lambda: _learning(session))
            controls.drawer("Share", lambda: sharing.share(session))


def _with(experiment: Experiment, **changes: Any) -> Experiment:
    assert experiment.data is not None
    return with_data(experiment, replace(experiment.data, **changes))


def _features(session: Session[TrainView]) -> None:
    data = session.experiment.data
    width = len(data.samples.columns) if data else 0
    options = {name: label for name, (label, needs, _) in FEATURES.items() if needs <= width <= 2}
    if data is None or not options:
        return

    def with_features(old: Experiment, chosen: list[str]) -> Experiment:
        if not chosen:
            raise InputError("the network needs at least one feature")
        return _with(old, features=tuple(name for name in options if name in chosen))

    chosen = list(data.features or ("x1", "x2")[:width])
    controls.ticks(
        "Input features",
        f"features-{width}",
        chosen,
        options,
        lambda new: session.edit(lambda old: with_features(old, new)),
    )


def _data(session: Session[TrainView]) -> None:
    data = session.experiment.data
    if data is None:
        tables.examples(session)
        return

    def change(**changes: Any) -> None:
        session.edit(lambda old: _with(old, **changes))

    with controls.row():
        if data.name and DATA_SETS[data.name].has_noise:
            editors.number(
                session,
                "Noise, 0 to 1",
                "noise",
                data.noise,
                lambda old, noise: _with(old, noise=noise),
            )
        editors.number(
            session,
            "Test share, 0 to 0.9",
            "share",
            data.test_share,
            lambda old, share: _with(old, test_share=share),
        )
        controls.whole_number(
            "Seed", "data-seed", data.seed, lambda seed: change(seed=seed), range(LARGEST_SEED + 1)
        )
    prepared = data.prepared
    st.caption(
        f"{len(prepared.train.inputs):,} examples train and {len(prepared.test.inputs):,} "
        "test. The seed draws the points and the split."
    )


def _learning(session: Session[TrainView]) -> None:
    experiment, training = session.experiment, session.experiment.training
    with controls.row():
        choose = editors.training_setter(session, "optimizer")
        controls.choice("Optimizer", "optimizer", training.optimizer, OPTIMIZERS, choose)
        editors.number(
            session, "Momentum", "momentum", experiment.momentum, editors.sets("momentum")
        )
    with controls.row():
        editors.batch_size(session)
        editors.loss(session)
    with controls.row():
        for label, key in (("L1 penalty", "l1"), ("L2 penalty", "l2"), ("Dropout", "dropout")):
            editors.number(session, label, key, getattr(training, key), editors.sets_training(key))
    st.caption(
        "Changing any of these, or the learning rate, forks the run at the moment on screen: the old "
        "and the new settings both carry on from the same weights. A step sums over its batch."
    )
