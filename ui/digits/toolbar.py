"""The digits page's controls."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.digits import mnist
from engine.digits.models import MODELS
from engine.explain.numbers import format_typed

from .. import controls, sharing
from ..session import Session
from ..work import Work
from .view import NO_ANSWER, RATES, DigitsView, known_answer


def toolbar(session: Session[DigitsView], work: Work) -> None:
    view = session.view

    def sets(name: str, **more: Any) -> Callable[[Any], object]:
        """Updates belong to one digit, answer and network, so any change starts them afresh."""
        return lambda value: session.look(**{name: value, "updates": 0, **more})

    def opens(name: str, **more: Any) -> Callable[[Any], object]:
        def changed(value: Any) -> None:
            sets(name, **more)(value)
            session.seek(None)

        return changed

    def train() -> None:
        work.actions["resume"](None)
        opens("trained")(True)

    with controls.row("toolbar", gap="small"):
        controls.choice(
            "Network",
            "model",
            view.model,
            {name: model.label for name, model in MODELS.items()},
            opens("model", trained=False),
            width=200,
        )
        controls.segments(
            "Show",
            "show",
            view.show,
            {"inside": "One digit", "training": "Training"},
            opens("show"),
        )
        if view.show == "inside":
            answer = known_answer(view)
            answers = ({NO_ANSWER: "Not named"} if answer is None else {}) | {
                n: str(n) for n in range(10)
            }
            controls.choice(
                "Right answer",
                "answer",
                NO_ANSWER if answer is None else answer,
                answers,
                sets("answer"),
                width=130,
            )
            controls.switch("Centre and scale", "centre", view.centre, sets("centre"))
        else:
            if mnist.provided_folder():
                controls.choice(
                    "Digits",
                    "data",
                    view.data,
                    {"sample": "The sample", "full": "All of MNIST"},
                    sets("data", trained=False),
                    width=160,
                )
            controls.whole_number(
                "Seed", "seed", view.seed, sets("seed", trained=False), range(2**32), width=130
            )
            st.button("Train", type="primary", on_click=train)
        with controls.row("drawers", horizontal_alignment="right", gap="xsmall"):
            if view.show == "inside":
                controls.drawer("Settings", lambda: _settings(view, sets))
            controls.drawer("Share", lambda: sharing.share_view(session))


def _settings(view: DigitsView, sets: Callable[[str], Callable[[Any], object]]) -> None:
    controls.slider(
        "Shift a picked digit right and down, in pixels",
        "shift",
        view.shift,
        sets("shift"),
        (0, 6, 1),
    )
    st.caption("Turn off Centre and scale to let the shift reach the network.")
    rates = {rate: format_typed(rate) for rate in sorted({*RATES, view.rate})}
    controls.choice("Learning rate", "rate", view.rate, rates, sets("rate"))
    controls.segments(
        "Weights",
        "trained",
        view.trained,
        {False: "Shipped", True: "Trained here"},
        sets("trained"),
    )
