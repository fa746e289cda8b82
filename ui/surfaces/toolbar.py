"""The surfaces page's controls."""

from functools import partial

import streamlit as st

from engine import limits
from engine.experiment import Experiment
from engine.explain.quantities import UnitNames
from engine.files.presets import SURFACE_LESSONS, preset
from engine.files.settings import LARGEST_SEED
from engine.surfaces.methods import METHODS, method_of, with_method
from engine.surfaces.study import Study

from .. import controls, editors, sharing, tables
from ..address import State
from ..session import Session, state_on
from ..walk.view import DEFAULT as FRONT_PAGE
from .lessons import shown
from .view import SurfaceView

FROM_FRONT_PAGE = "front-page"
PICTURES = {
    "map": "Map of two weights",
    "3d": "3D surface",
    "curve": "Curve of one weight",
    "basins": "Where each start ends",
    "rates": "Error against rate",
    "momentum": "Rate × momentum",
    "starts": "1,000 random starts",
}
COMPARISONS = {
    "rates": "Compare four rates",
    "momentum": "Plain against momentum",
    "stochastic": "Plain against stochastic",
    "newton": "Newton against damped",
    "race": "Race all seven",
}


def toolbar(session: Session[SurfaceView], study: Study) -> None:
    def state_of(name: str) -> State[SurfaceView]:
        if name == FROM_FRONT_PAGE:
            front = state_on("step") or FRONT_PAGE
            return State(front.experiment, SurfaceView(), front.preset)
        return State(preset(name), SurfaceView(), name)

    lessons = sharing.preset_titles(SURFACE_LESSONS) | {
        FROM_FRONT_PAGE: "The network from Step through"
    }
    with controls.row("toolbar", gap="xsmall"):
        sharing.preset_choice(session, "Lesson", lessons, state_of)
        _picture(session)
        _method(session)
        with controls.row("drawers", horizontal_alignment="right", gap="xsmall"):
            controls.drawer("Axes", lambda: _axes(session, study))
            controls.drawer("Descent", lambda: _descent(session))
            controls.drawer("Network", lambda: editors.network(session))
            controls.drawer("Weights", lambda: tables.all_weights(session))
            controls.drawer("Data", lambda: tables.examples(session))
            controls.drawer("Share", lambda: sharing.share(session))


def _picture(session: Session[SurfaceView]) -> None:
    picture = session.experiment.surface.picture
    controls.choice(
        "Picture",
        "picture",
        picture,
        PICTURES,
        lambda new: session.edit(shown(picture=new)),
        width=200,
    )


def _method(session: Session[SurfaceView]) -> None:
    experiment = session.experiment
    options = METHODS | {f"compare {name}": label for name, label in COMPARISONS.items()}
    compare = experiment.surface.compare

    def choose(option: str) -> None:
        if option in METHODS:
            session.edit(lambda old: shown(compare="none")(with_method(old, option)))
        else:
            session.edit(shown(compare=option.removeprefix("compare ")))

    chosen = method_of(experiment) if compare == "none" else f"compare {compare}"
    controls.choice("Method", "method", chosen, options, choose, width=220)


def _axes(session: Session[SurfaceView], study: Study) -> None:
    network, surface = session.experiment.network, session.experiment.surface
    names = {n: UnitNames(network).arrow(network.edge_at(n)) for n in study.trainable}

    def put_on(axis: int, position: int) -> None:
        chosen = list(study.chosen)
        if position in chosen:
            chosen[chosen.index(position)] = chosen[axis]
        chosen[axis] = position
        session.edit(shown(weights=tuple(chosen), window=(), train_all=False))

    with controls.row():
        for axis, label in enumerate(("Weight across", "Weight up")[: len(study.axes)]):
            changed = partial(put_on, axis)
            controls.choice(label, f"axis-{axis}", study.axes[axis], names, changed)
    if not study.shows_every_weight:
        controls.segments(
            "The other weights",
            "train-all",
            surface.train_all,
            {False: "Hold them", True: "Train all, and show the path’s plane"},
            lambda train_all: session.edit(shown(train_all=train_all, window=())),
        )
    controls.switch("Log height", "log", surface.log, lambda log: session.edit(shown(log=log)))


def _descent(session: Session[SurfaceView]) -> None:
    experiment, training = session.experiment, session.experiment.training

    def with_spread(old: Experiment, spread: float) -> Experiment:
        return shown(spread=spread)(old)

    editors.learning(session)
    with controls.row():
        steps = range(1, limits.STEPS + 1)
        controls.whole_number(
            "Steps", "steps", training.steps, editors.training_setter(session, "steps"), steps
        )
        editors.batch_size(session)
    with controls.row():
        editors.number(
            session, "Random starts within ±", "spread", experiment.surface.spread, with_spread
        )
        seeds = range(LARGEST_SEED + 1)
        controls.whole_number(
            "Seed", "training-seed", training.seed, editors.training_setter(session, "seed"), seeds
        )
    st.caption("The seed sets the order of the examples, and the random starts.")
