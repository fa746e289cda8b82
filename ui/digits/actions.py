"""What the digits page does when the player asks."""

from typing import Any

import streamlit as st

from engine import limits
from engine.digits.working import Cell

from ..player import Actions
from ..session import Session
from .view import NO_ANSWER, DigitsView


def inspected() -> tuple[str, Cell] | None:
    chosen: tuple[str, Cell] | None = st.session_state.get("digit-cell")
    return chosen


def actions(session: Session[DigitsView]) -> Actions:
    def draw(strokes: str) -> None:
        if len(strokes) > limits.DRAWING_CHARACTERS:
            session.message = "That is more ink than a digit needs. Press Clear and draw it again."
        else:
            session.look(drawing=strokes, answer=NO_ANSWER, updates=0)

    def pick(digit: int) -> None:
        session.look(digit=int(digit) % 1000, drawing="", answer=NO_ANSWER, updates=0)

    def apply(_: Any) -> None:
        if session.view.updates >= limits.DIGIT_UPDATES:
            session.message = f"One digit takes up to {limits.DIGIT_UPDATES} updates."
        elif session.look(updates=session.view.updates + 1):
            session.seek(0)

    def inspect(request: list[Any] | None) -> None:
        st.session_state["digit-cell"] = request and (request[0], Cell(*map(int, request[1:])))

    return {
        "draw": draw,
        "pick": pick,
        "answer": lambda digit: session.look(answer=int(digit) % 10, updates=0),
        "apply": apply,
        "undo": lambda _: session.look(updates=max(session.view.updates - 1, 0)),
        "inspect": inspect,
    }
