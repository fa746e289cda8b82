"""`backprop-lab digits train`: a whole run in this process, on two cores or the GPU."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from ..arrays import Array, reuse_freed_memory
from ..links.convolution import Convolution
from .training import DigitDescent, DigitTraining, Report


@contextmanager
def on_both_cores(descent: DigitDescent) -> Iterator[None]:
    """Large products share themselves out. LeNet's are small, so it splits each batch instead."""
    reuse_freed_memory()
    if not isinstance(descent.model.network.layers[0].link, Convolution) or not isinstance(
        descent.weights, np.ndarray
    ):
        yield
        return
    with threadpool_limits(1), ThreadPoolExecutor(1) as descent.helper:
        yield


def reports_of(job: DigitTraining) -> Iterator[Report]:
    run = job.task(0)
    with on_both_cores(run.descent):
        while run.progress < 1:
            count = len(run.reports)
            run.advance()
            yield from run.reports[count:]


def as_stored(weights: Array) -> Array:
    """Half precision halves the file."""
    return weights.astype(np.float16)
