"""`backprop-lab digits train`: a whole run in this process, on two cores or the GPU."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import numpy as np
from loky import cpu_count
from threadpoolctl import threadpool_limits

from ..arrays import Array
from ..links.convolution import Convolution
from .helper import Helper
from .training import DigitDescent, DigitTraining, Report, gradient_of


@contextmanager
def on_both_cores(descent: DigitDescent) -> Iterator[None]:
    """Large products share themselves out. LeNet's are small, so it splits each batch instead."""
    model = descent.model
    is_convolutional = isinstance(model.network.layers[0].link, Convolution)
    if not is_convolutional or not isinstance(descent.weights, np.ndarray) or cpu_count() < 2:
        yield
        return
    helper = Helper(partial(gradient_of, model), model.network.weight_count)
    with closing(helper) as descent.helper, threadpool_limits(1):
        yield
    descent.helper = None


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
