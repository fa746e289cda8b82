"""The front page's own settings."""

from dataclasses import dataclass

from engine import limits
from engine.errors import InputError
from engine.explain.markup import HTML
from engine.explain.notation import NOTATIONS
from engine.explain.sheet import Sheet
from engine.explain.working import exact_working
from engine.files.presets import preset

from ..address import State, setting


@dataclass(frozen=True)
class WalkView:
    notation: str = setting("koehn", NOTATIONS)
    follow: bool = setting(False)  # carry the source's rounded figures
    matrices: bool = setting(False)
    focus: int = setting(0, most=limits.EXAMPLES)  # the example shown in detail, of many


DEFAULT = State(preset("koehn"), WalkView(), "koehn")


def sheet_of(state: State[WalkView]) -> Sheet:
    view = state.view
    if len(state.experiment.inputs) > limits.EXAMPLES:
        raise InputError(
            f"it has more than {limits.EXAMPLES:,} examples; open it on the Train page"
        )
    working = exact_working(state.experiment, NOTATIONS[view.notation], view.focus)
    return Sheet(working, HTML, view.follow)
