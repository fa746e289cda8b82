"""The front page's own settings."""

from dataclasses import dataclass, replace
from functools import partial

from engine import limits
from engine.errors import InputError
from engine.explain.markup import HTML
from engine.explain.notation import NOTATIONS
from engine.explain.sheet import Sheet
from engine.explain.working import exact_working
from engine.files.presets import preset
from engine.jobs import Once
from engine.network import Edge

from ..address import State, setting
from ..figures.charts import as_json
from ..figures.walk import walk_scene


@dataclass(frozen=True)
class WalkView:
    notation: str = setting("koehn", NOTATIONS)
    follow: bool = setting(False)  # carry the source's rounded figures
    matrices: bool = setting(False)
    focus: int = setting(0, most=limits.EXAMPLES)  # the example shown in detail, of many


QUICK_TERMS = 200  # examples × weights
DEFAULT = State(preset("koehn"), WalkView(), "koehn")


def scene_job(state: State[WalkView], inspected: Edge | None) -> Once[bytes]:
    weights, inputs = state.experiment.weights, state.experiment.inputs
    # Without the table that it came from, an experiment is quick to send to a worker.
    light = replace(state, experiment=replace(state.experiment, data=None))
    return Once(
        partial(_encoded_scene, light, inspected),
        100 * len(weights),
        len(weights) * len(inputs) <= QUICK_TERMS,
    )


def _encoded_scene(state: State[WalkView], inspected: Edge | None) -> bytes:
    return as_json(walk_scene(sheet_of(state), state.view.matrices, inspected))


def sheet_of(state: State[WalkView]) -> Sheet:
    view = state.view
    if len(state.experiment.inputs) > limits.EXAMPLES:
        raise InputError(
            f"it has more than {limits.EXAMPLES:,} examples; open it on the Train page"
        )
    working = exact_working(state.experiment, NOTATIONS[view.notation], view.focus)
    return Sheet(working, HTML, view.follow)
