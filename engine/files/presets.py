"""The experiments that come with the package.

Links store only what differs from a preset, so a released preset's numbers must never change.
"""

from functools import cache
from pathlib import Path

from ..errors import InputError
from ..experiment import Experiment
from .fields import quoted, suggestion
from .reading import read_file

FOLDER = Path(__file__).resolve().parents[2] / "examples"
WORKED_EXAMPLES = ("koehn", "mazur", "han-kamber", "hmkcode", "jurafsky-martin")
SURFACE_LESSONS = (
    *("two-valleys", "one-weight", "basins", "four-rates", "unscaled", "saturated", "all-zero"),
    *("twins", "ravine", "saddle", "xor-stuck", "random-starts", "escape", "race", "newton"),
)


@cache
def preset(name: str) -> Experiment:
    names = (*WORKED_EXAMPLES, *SURFACE_LESSONS)
    if name not in names:
        raise InputError(f"there is no preset {quoted(name)}; {suggestion(name, names)}")
    experiment = read_file(FOLDER / ("" if name in WORKED_EXAMPLES else "lessons") / f"{name}.json")
    # Every visitor shares this one copy.
    for array in (experiment.weights, experiment.inputs, experiment.targets):
        array.flags.writeable = False
    return experiment
