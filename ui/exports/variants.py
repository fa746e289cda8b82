"""A numbered run of exercises for a class."""

from urllib.parse import urlencode

from engine.explain.notation import KOEHN, Notation
from engine.explain.working import exact_working
from engine.files.presets import exercise_name, preset
from engine.practice.exercises import LAST_NUMBER

from .worksheet import Variant


def class_variants(
    level: int, first: int, count: int, notation: Notation, page: str
) -> list[Variant]:
    """`page` is the address of the practice page."""
    names = [exercise_name(level, (first + n - 1) % LAST_NUMBER + 1) for n in range(count)]
    style = {} if notation == KOEHN else {"notation": notation.name}
    return [
        Variant(
            exact_working(preset(name), notation), f"{page}?{urlencode({'preset': name, **style})}"
        )
        for name in names
    ]
