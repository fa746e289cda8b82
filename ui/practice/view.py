"""The practice page's own settings, which include the answers so far."""

from dataclasses import dataclass

from engine.explain.notation import NOTATIONS
from engine.explain.quantities import Quantity
from engine.explain.working import Working, exact_working
from engine.files.presets import exercise_name, preset
from engine.practice.questions import questions

from ..address import State, setting

SEPARATOR = "_"
LONGEST_ANSWER = 24


@dataclass(frozen=True)
class PracticeView:
    notation: str = setting("koehn", NOTATIONS)
    sheet: bool = setting(False)  # the whole sheet at once, rather than one question at a time
    answers: str = setting("", most=4000)


DEFAULT = State(preset(exercise_name(2, 1)), PracticeView(), exercise_name(2, 1))


def working_of(state: State[PracticeView]) -> Working:
    working = exact_working(state.experiment, NOTATIONS[state.view.notation])
    questions(working)  # refuses what is too long to do by hand
    return working


def answers_of(view: PracticeView, asked: list[Quantity]) -> dict[Quantity, str]:
    texts = (text[:LONGEST_ANSWER] for text in view.answers.split(SEPARATOR))
    return {quantity: text for quantity, text in zip(asked, texts, strict=False) if text}


def converted(answers: dict[Quantity, str], old: str, new: str) -> dict[Quantity, str]:
    """The two notations' deltas have opposite signs, so those already typed are turned round."""
    turns = NOTATIONS[old].delta_sign != NOTATIONS[new].delta_sign

    def turned(text: str) -> str:
        return text[1:] if text[0] in "-−–" else f"-{text.removeprefix('+')}"

    return {
        q: turned(text) if turns and text and q.kind == "delta" else text
        for q, text in answers.items()
    }


def joined(answers: dict[Quantity, str], asked: list[Quantity]) -> str:
    texts = (
        answers.get(quantity, "").strip().replace(SEPARATOR, "?")[:LONGEST_ANSWER]
        for quantity in asked
    )
    return SEPARATOR.join(texts).rstrip(SEPARATOR)
