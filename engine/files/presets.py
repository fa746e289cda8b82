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
TRAINING_RUNS = (
    *("circles", "quadrants", "clusters", "moons", "spirals", "three-classes", "wave", "hills"),
    *("and", "or", "xor", "iris", "restaurant", "own-points", "overfitting"),
)


@cache
def preset(name: str) -> Experiment:
    names = (*WORKED_EXAMPLES, *SURFACE_LESSONS, *TRAINING_RUNS)
    if name not in names:
        raise InputError(f"there is no preset {quoted(name)}; {suggestion(name, names)}")
    folder = "lessons" if name in SURFACE_LESSONS else "training" if name in TRAINING_RUNS else ""
    experiment = read_file(FOLDER / folder / f"{name}.json")
    # Every visitor shares this one copy.
    for array in (experiment.weights, experiment.inputs, experiment.targets):
        array.flags.writeable = False
    return experiment
