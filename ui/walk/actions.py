"""What the front page does when the player asks."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine import editing
from engine.explain.numbers import parse_number
from engine.network import Edge, Network

from ..player import Actions
from ..session import Session, go_to, hand_over
from .view import WalkView, sheet_of


def inspected_edge(network: Network) -> Edge | None:
    position = st.session_state.get("inspected", -1)
    return network.edge_at(position) if position in range(network.weight_count) else None


def actions(session: Session[WalkView]) -> Actions:
    def apply(_: Any) -> None:
        # What is applied is what is on screen, which may be a source's rounded arithmetic.
        if session.edit(lambda _: sheet_of(session.state).working.update.applied()):
            session.seek(0)

    def inspect(position: int | None) -> None:
        st.session_state["inspected"] = position

    def set_weight(request: dict[str, Any]) -> None:
        position, typed = request["position"], request["typed"]
        if position in range(session.experiment.network.weight_count):
            session.edit(lambda old: editing.with_weight(old, position, parse_number(typed)))

    def choose_row(row: int) -> None:
        if session.experiment.example is None:
            session.look(focus=row)
        else:
            session.edit(lambda old: replace(old, example=row))

    def go_back(_: Any) -> None:
        if page := st.session_state.pop("way-back", None):
            go_to(page)

    def hand(page: str) -> None:
        hand_over(page, session.experiment, session.state.preset)

    return {
        "apply": apply,
        "inspect": inspect,
        "weight": set_weight,
        "row": choose_row,
        "handOver": hand,
        "back": go_back,
    }
