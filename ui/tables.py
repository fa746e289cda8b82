"""Weights and examples as tables that can be typed or pasted into."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from engine import editing, limits
from engine.arrays import Array
from engine.errors import InputError
from engine.experiment import Experiment
from engine.explain.numbers import format_typed, parse_number
from engine.explain.quantities import UnitNames
from engine.network import Edge

from . import controls, editors
from .session import Session


def _table(
    session: Session[Any],
    name: str,
    values: Array,
    rows: tuple[str, list[str]],
    columns: list[str],
    make: Callable[[Experiment, Array], Experiment],
    optional_columns: int = 0,
) -> None:
    """Cells are text, so that 0,5 and 3/4 mean here what they mean in every other field.

    A cell in the first `optional_columns` may be empty, which is NaN.
    """
    # The widget replays its edits over whatever it is given, so it starts afresh (under a new
    # key) whenever the values were changed by anything but itself.
    memory = st.session_state.setdefault(f"table-{name}", {"values": (), "generation": 0})
    if not np.array_equal(memory["values"], values, equal_nan=True):
        memory.update(values=values, generation=memory["generation"] + 1)
    key, (corner, row_names) = f"{name}-{memory['generation']}", rows

    def edited(experiment: Experiment) -> Experiment:
        new, memory["values"] = values.copy(), ()
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, typed in cells.items():
                try:
                    place, text = columns.index(column), (typed or "").strip()
                    is_gap = not text and place < optional_columns
                    new[int(row), place] = np.nan if is_gap else parse_number(text)
                except InputError as error:
                    raise InputError(f"{corner} {row_names[int(row)]}, {column}: {error}") from None
        memory["values"] = new
        return make(experiment, new)

    def changed() -> None:
        session.edit(edited)

    cells = {
        column: ["" if np.isnan(v) else format_typed(v) for v in values[:, n]]
        for n, column in enumerate(columns)
    }
    st.data_editor(
        {corner: row_names, **cells},
        key=key,
        hide_index=True,
        disabled=[corner],
        on_change=changed,
    )


def all_weights(session: Session[Any]) -> None:
    editors.random_weights(session)
    network = session.experiment.network
    for layer in range(1, network.depth + 1):
        _layer_weights(session, layer)
    st.caption("Empty a cell to take its edge away.")


def _layer_weights(session: Session[Any], layer: int) -> None:
    network = session.experiment.network
    name, units = UnitNames(network).unit, network.units(layer)
    senders, weights = (
        network.sources(layer),
        np.where(network.present(), session.experiment.weights, np.nan),
    )
    positions = np.array(
        [[network.position(Edge(to, source)) for source in senders] for to in units]
    )

    def with_layer(experiment: Experiment, values: Array) -> Experiment:
        changed = weights.copy()
        changed[positions] = values
        return editing.with_edges(experiment, changed)

    columns = [f"from {name(unit)}" + " (bias)" * unit.is_bias for unit in senders]
    rows = ("to", list(map(name, units)))
    _table(
        session,
        f"weights-{layer}",
        weights[positions],
        rows,
        columns,
        with_layer,
        network.layers[layer - 1].link.inputs,
    )


def examples(session: Session[Any]) -> None:
    experiment = session.experiment
    network, count = experiment.network, len(experiment.inputs)
    name, width = UnitNames(network).unit, network.sizes[0]
    table = np.hstack([experiment.inputs, experiment.targets])

    def with_table(old: Experiment, values: Array) -> Experiment:
        return editing.with_data(old, values[:, :width], values[:, width:])

    def resize(rows: int) -> None:
        padded = np.vstack([table, np.zeros((max(rows - count, 0), table.shape[1]))])
        session.edit(lambda old: with_table(old, padded[:rows]))

    controls.whole_number("Examples", "examples", count, resize, range(1, limits.EXAMPLES + 1))
    columns = [f"input {name(unit)}" for unit in network.units(0)]
    columns += [f"target {name(unit)}" for unit in network.units(network.depth)]
    rows = ("example", [str(row + 1) for row in range(count)])
    _table(session, "examples", table, rows, columns, with_table)
