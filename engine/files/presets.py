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


@cache
def preset(name: str) -> Experiment:
    if name not in WORKED_EXAMPLES:
        raise InputError(f"there is no preset {quoted(name)}; {suggestion(name, WORKED_EXAMPLES)}")
    experiment = read_file(FOLDER / f"{name}.json")
    # Every visitor shares this one copy.
    for array in (experiment.weights, experiment.inputs, experiment.targets):
        array.flags.writeable = False
    return experiment
