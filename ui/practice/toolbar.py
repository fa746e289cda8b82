"""The practice page's controls."""

from dataclasses import replace
from functools import partial

import streamlit as st
from cachetools import LRUCache

from engine import limits
from engine.explain.notation import NOTATIONS
from engine.explain.working import Working, exact_working
from engine.files.presets import WORKED_EXAMPLES, exercise_name, exercise_numbers, preset
from engine.practice.exercises import LAST_NUMBER, LEVELS
from engine.practice.questions import questions

from .. import controls, sharing
from ..address import State, address_of
from ..exports.variants import class_variants
from ..exports.worksheet import Variant, answer_key, worksheets
from ..session import Session, state_on
from ..walk.view import DEFAULT as FRONT_PAGE
from ..work import on_pool
from .view import PracticeView, answers_of, converted, joined

FROM_FRONT_PAGE = "front-page"
REMEMBERED = 50  # exercises


def toolbar(session: Session[PracticeView], working: Working) -> None:
    view, numbers = session.view, exercise_numbers(session.state.preset or "")
    number = numbers[1] if numbers else 1

    # Looking at another exercise must not cost the answers to this one.
    earlier = st.session_state.setdefault("answered", LRUCache(REMEMBERED))
    if not session.address.is_own:
        if view.answers:
            earlier[session.state.preset] = view
        else:
            earlier.pop(session.state.preset, None)

    def state_of(name: str) -> State[PracticeView]:
        fresh = replace(session.view, answers="")
        if name == FROM_FRONT_PAGE:
            front = state_on("step") or FRONT_PAGE
            return State(front.experiment, fresh, front.preset)
        return State(preset(name), replace(earlier.get(name, fresh), sheet=view.sheet), name)

    def go_to(new: int) -> None:
        if numbers and session.change(lambda: state_of(exercise_name(numbers[0], new))):
            session.seek(0)

    levels = {
        exercise_name(level, number): f"Level {level}: {label.lower()}"
        for level, label in LEVELS.items()
    }
    names = (
        levels
        | sharing.preset_titles(WORKED_EXAMPLES)
        | {FROM_FRONT_PAGE: "The network from Step through"}
    )
    with controls.row("toolbar", gap="xsmall"):
        sharing.preset_choice(session, "Exercise", names, state_of, width=260)
        if numbers:
            controls.whole_number(
                "Number", "number", number, go_to, range(1, LAST_NUMBER + 1), width=130
            )
        modes = {False: "One at a time", True: "Whole sheet"}
        controls.segments(
            "Answer", "sheet", view.sheet, modes, lambda sheet: session.look(sheet=sheet)
        )
        labels = {name: notation.label for name, notation in NOTATIONS.items()}
        controls.segments(
            "Notation",
            "practice-notation",
            view.notation,
            labels,
            partial(_notation, session, working),
        )
        with controls.row("drawers", horizontal_alignment="right", gap="xsmall"):
            controls.drawer("Worksheets", lambda: _worksheets(session, working))
            controls.drawer("Share", lambda: sharing.share(session))


def _notation(session: Session[PracticeView], working: Working, name: str) -> None:
    asked = questions(working)
    answers = converted(answers_of(session.view, asked), session.view.notation, name)
    session.look(notation=name, answers=joined(answers, asked))


def _worksheets(session: Session[PracticeView], working: Working) -> None:
    state, page = session.state, str(st.context.url)
    numbers, count = exercise_numbers(state.preset or ""), 1
    address = address_of(replace(state, view=PracticeView(state.view.notation)))
    if numbers and "x=" not in address.query:
        count = st.number_input(
            "Variants, numbered on from this exercise", 1, limits.VARIANTS, 1, key="variants"
        )
    else:
        numbers = None
        st.caption("Choose a level to make numbered variants for a class.")

    def variants() -> list[Variant]:
        if numbers is None:
            return [
                Variant(
                    exact_working(state.experiment, working.notation),
                    None if address.kept is not None else f"{page}?{address.query}",
                )
            ]
        return class_variants(*numbers, count, working.notation, page)

    with controls.row():
        for label, name, make in (
            ("Student sheets", "worksheet", worksheets),
            ("Answer key", "answer-key", answer_key),
        ):
            content = partial(on_pool, partial(lambda make: make(variants()), make), 20_000_000)
            st.download_button(
                label,
                content,
                f"{name}.html",
                "text/html",
                on_click="ignore",
                icon=":material/download:",
            )
    st.caption(
        "Open the file and print it, on A4 or Letter. Each sheet has a link that opens it here."
    )
