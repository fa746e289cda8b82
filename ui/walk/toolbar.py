"""The front page's controls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from engine import editing
from engine.errors import InputError
from engine.experiment import Experiment
from engine.explain.notation import NOTATIONS
from engine.explain.quantities import UnitNames
from engine.files.presets import FRONT_PAGE_PRESETS, preset
from engine.files.toolkits import check_expressible

from .. import controls, editors, sharing, tables
from ..address import State
from ..exports import EXPORTS
from ..session import Session
from ..work import on_pool
from .view import WalkView, sheet_of

ALL_EXAMPLES = -1
# Further inputs and targets are under Data.
MOST_INPUT_FIELDS, MOST_TARGET_FIELDS = 3, 2


def toolbar(session: Session[WalkView]) -> Callable[[], None]:
    """Returns what redraws the preset and the fields, and all the rest only if that is out of date."""

    def state_of(name: str) -> State[WalkView]:
        return State(preset(name), replace(session.view, focus=0), name)

    with controls.row("toolbar", gap="xsmall"):
        fields = st.container(key="fields", horizontal=True, gap="xsmall", width="content")
        if len(session.experiment.inputs) > 1:
            _example_choice(session)
        with controls.row("drawers", horizontal_alignment="right", gap="xsmall"):
            are_open = [
                controls.drawer("Network", lambda: editors.network(session)),
                controls.drawer("Weights", lambda: tables.all_weights(session)),
                controls.drawer("Data", lambda: tables.examples(session)),
                controls.drawer("Learning", lambda: editors.learning(session)),
                controls.drawer("View", lambda: _view(session)),
                controls.drawer("Share", lambda: sharing.share(session, lambda: _exports(session))),
            ]

    def on_show() -> object:
        example = session.experiment.example, len(session.experiment.inputs)
        return session.version if any(are_open) else (*example, controls.renewals())

    drawn = on_show()

    def refresh() -> None:
        if on_show() != drawn:
            st.rerun()
        with fields:
            sharing.preset_choice(
                session, "Preset", sharing.preset_titles(FRONT_PAGE_PRESETS), state_of
            )
            _example_fields(session)

    return refresh


def _example_choice(session: Session[WalkView]) -> None:
    experiment = session.experiment
    count = len(experiment.inputs)
    options = {ALL_EXAMPLES: "All, summed"} | {n: f"{n + 1} of {count}" for n in range(count)}

    def choose(row: int) -> None:
        session.edit(lambda old: replace(old, example=None if row == ALL_EXAMPLES else row))

    chosen = ALL_EXAMPLES if experiment.example is None else experiment.example
    controls.choice("Example", "example", chosen, options, choose, width=134)


def _example_fields(session: Session[WalkView]) -> None:
    experiment, network = session.experiment, session.experiment.network
    row = (
        min(session.view.focus, len(experiment.inputs) - 1)
        if experiment.example is None
        else experiment.example
    )
    names = UnitNames(network)

    def with_cell(table: str, column: int, old: Experiment, value: float) -> Experiment:
        data = {"inputs": old.inputs.copy(), "targets": old.targets.copy()}
        data[table][row, column] = value
        return editing.with_data(old, **data)

    for table, word, units in (
        ("inputs", "Input", network.units(0)[:MOST_INPUT_FIELDS]),
        ("targets", "Target", network.units(network.depth)[:MOST_TARGET_FIELDS]),
    ):
        for unit in units:
            label = f"{word} {names.unit(unit)}"
            value = getattr(session.experiment, table)[row, unit.place]
            make = partial(with_cell, table, unit.place)
            editors.number(session, label, f"{table}-{unit.place}", value, make, width=64)


def _exports(session: Session[WalkView]) -> None:
    view, working = session.view, sheet_of(session.state).exact
    stem, refusal = sharing.file_stem(session.experiment.title), ""
    with controls.row(gap="xsmall"):
        for name, export in EXPORTS.items():
            try:
                if name in ("pytorch", "keras"):
                    check_expressible(session.experiment, export.label.split()[0])
                content = partial(
                    on_pool, partial(export.make, working, view.follow, view.matrices)
                )
                st.download_button(export.label, content, stem + export.ending, on_click="ignore")
            except InputError as error:
                st.button(export.label, disabled=True)
                refusal = refusal or str(error).partition(": ")[2]
    if refusal:
        st.caption(f"Not offered here, because {refusal}.")


def _view(session: Session[WalkView]) -> None:
    view, experiment = session.view, session.experiment
    labels = {name: notation.label for name, notation in NOTATIONS.items()}
    controls.segments(
        "Notation", "notation", view.notation, labels, lambda n: session.look(notation=n)
    )
    st.caption("Mori’s δ is the negative of Koehn’s. The weight changes are the same.")
    controls.switch("Matrix view", "matrices", view.matrices, lambda on: session.look(matrices=on))
    has_figures = bool(experiment.source.carried)
    controls.switch(
        "Follow the slides’ rounded figures",
        "follow",
        view.follow and has_figures,
        lambda on: session.look(follow=on),
        disabled=not has_figures,
        help=None if has_figures else "For a published example with its own numbers, like Koehn’s.",
    )

    def set_digits(digits: int) -> None:
        session.edit(lambda old: replace(old, digits=digits))

    controls.whole_number("Digits shown", "digits", experiment.digits, set_digits, range(2, 11))
