"""What the practice page does when the player asks."""

from typing import Any

from engine.explain.working import Working
from engine.practice.marking import first_mistake, mark
from engine.practice.questions import questions

from ..player import Actions
from ..session import Session, hand_over
from .view import PracticeView, answers_of, converted, joined


def actions(session: Session[PracticeView], working: Working) -> Actions:
    asked = questions(working)

    def answer(request: dict[str, Any]) -> None:
        number = request["question"]
        answers = answers_of(session.view, asked) | {asked[number]: str(request["typed"])}
        session.look(answers=joined(answers, asked))
        own = mark(working, answers_of(session.view, asked)).get(asked[number])
        if own and own.status in ("right", "carried"):
            session.seek(number + 1)

    def keep(request: dict[str, Any]) -> None:
        # A click on the other notation can arrive together with what was typed just before it.
        typed = {
            quantity: str(text).strip()
            for quantity, text in zip(asked, request["texts"], strict=False)
        }
        session.look(
            answers=joined(converted(typed, request["notation"], session.view.notation), asked)
        )

    def check(request: dict[str, Any]) -> None:
        keep(request)
        if first := first_mistake(mark(working, answers_of(session.view, asked))):
            session.seek(asked.index(first))

    return {
        "answer": answer,
        "check": check,
        "keep": keep,
        "solution": lambda _: hand_over(
            "step", session.experiment, session.state.preset, back="practice"
        ),
    }
