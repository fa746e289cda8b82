"""The verdict on a run so far: that of the surfaces page, plus overfitting."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..data.prepared import Prepared
from ..experiment import Experiment
from ..explain.numbers import format_number
from ..landscape import Landscape
from ..surfaces import remedies
from ..surfaces.methods import batch_size
from ..surfaces.paths import TAIL, Path
from ..surfaces.survey import Survey
from ..surfaces.symptoms import Symptoms, guessing_error
from ..surfaces.verdicts import Verdict, calmer, verdict_on
from .history import Keyframe
from .runs import Checkpoint, Runner, settings_at
from .scores import Score, score

# Errors on the page are measured on at most this many rows of each kind.
SCORED_ROWS = 2000
# Up to this many examples × weights, a full-batch run gets the search for lower errors.
MOST_SURVEYED_TERMS = 2000


class Review(NamedTuple):
    checkpoint: Checkpoint
    verdict: Verdict | None  # None before the first step
    train: Score
    test: Score | None


def error_scale(experiment: Experiment, prepared: Prepared) -> int:
    """Turns a mean error into the one shown: the lectures' sum, for a few rows with no test."""
    is_total = (
        not len(prepared.test.inputs)
        and len(prepared.train.inputs) < 100
        and not experiment.loss.is_mean
    )
    return len(prepared.train.inputs) if is_total else 1


def review(
    experiment: Experiment,
    prepared: Prepared,
    keyframes: list[Keyframe],
    start: Checkpoint,
    seen: int,
) -> Review:
    """`start` is a checkpoint at least TAIL steps before `seen`, or else the run's beginning."""
    runner = Runner(experiment, start)
    runner.run_to(seen - TAIL * runner.batch_size)
    tail = [runner.checkpoint]
    while runner.seen < seen and not runner.has_diverged:
        runner.advance(seen, most_steps=1)
        tail.append(runner.checkpoint)
    # One more step tells whether the run ends here.
    runner.advance(runner.seen + 1, most_steps=1)
    now = tail[-1]._replace(has_diverged=runner.has_diverged)
    train, test = (
        score(experiment, now.weights, rows.first(SCORED_ROWS))
        for rows in (prepared.train, prepared.test)
    )
    assert train is not None
    past = [keyframe for keyframe in keyframes if keyframe.moment.seen < now.seen]
    found = None
    if now.seen or now.has_diverged:
        with np.errstate(all="ignore"):
            run = _symptoms(experiment, prepared, past, tail[-TAIL - 1 :])
            found = _diverged(run, now) or _overfitting(run, past, train, test) or _judged(run)
    return Review(now, found, train, test)


def _symptoms(
    experiment: Experiment, prepared: Prepared, past: list[Keyframe], tail: list[Checkpoint]
) -> Symptoms:
    settings, rows = (
        settings_at(experiment, tail[-1].seen - 1)[0],
        prepared.train.first(SCORED_ROWS),
    )
    free = tuple(np.flatnonzero(experiment.trainable).tolist())
    landscape = Landscape(
        replace(settings.objective, inputs=rows.inputs, targets=rows.targets), free
    )
    points = [
        Checkpoint(0, experiment.weights),
        *(k.moment.main for k in past if k.moment.seen),
        tail[-1],
    ]
    weights, tail_weights = (np.stack([own.weights for own in group]) for group in (points, tail))
    size = batch_size(settings) or len(settings.inputs)
    steps = np.array([-(-own.seen // size) for own in points])
    errors = (
        np.nan_to_num(landscape.error(own), nan=1e150).clip(max=1e150)
        for own in (weights, tail_weights)
    )
    path = Path(steps, weights, next(errors), tail_weights, next(errors), 0, None)

    training = settings.training
    is_plain = not (batch_size(settings) or training.dropout or training.l1 or training.l2)
    is_surveyed = is_plain and len(rows.inputs) * len(free) <= MOST_SURVEYED_TERMS
    lowest = Survey(landscape, experiment.weights).run().lowest if is_surveyed else 0.0
    scale = error_scale(experiment, prepared) / (1 if settings.loss.is_mean else len(rows.inputs))
    return Symptoms(settings, landscape, path, lowest, shown_scale=scale, is_exact=is_surveyed)


def _diverged(run: Symptoms, now: Checkpoint) -> Verdict | None:
    if not now.has_diverged:
        return None
    evidence = (
        "Each step overshot by more than the one before, until the weights were about to overflow "
        "and turn every number into NaN. The run stops at its last sound step."
    )
    return Verdict("diverged", evidence, calmer(run)[1])


def _overfitting(
    run: Symptoms, past: list[Keyframe], train: Score, test: Score | None
) -> Verdict | None:
    if test is None or len(past) < 4:
        return None
    best = min(past, key=lambda keyframe: keyframe.test_error or 0)
    lowest = best.test_error or 0
    # Each of the last few keyframes must agree, or a noisy batch could pass for a trend.
    lately = min(test.error, *(keyframe.test_error or 0 for keyframe in past[-3:]))
    margin = max(0.15 * lowest, 0.03 * guessing_error(run.landscape.objective) * run.shown_scale)
    if lately < lowest + margin or train.error >= best.train_error:
        return None
    epoch = format_number(best.moment.seen / len(run.experiment.inputs), 3)
    evidence = (
        f"Since epoch {epoch} the training error fell to {format_number(train.error, 3)}, but the test "
        f"error rose from {format_number(lowest, 3)} to {format_number(test.error, 3)}: the network "
        "is learning quirks of its training rows."
    )
    return Verdict("overfitting", evidence, remedies.penalize(run.experiment))


def _judged(run: Symptoms) -> Verdict:
    found = verdict_on(run)
    guess = guessing_error(run.landscape.objective)
    is_calm = np.ptp(run.path.tail_errors) < 0.1 * guess
    is_level = (
        found.kind in ("stuck", "plateau", "oscillating", "unsure") and run.path.steps[-1] > TAIL
    )
    if not run.is_exact and is_level and is_calm and run.error < 0.5 * guess:
        # With noise in the data an error of 0 is out of reach, and no failure.
        evidence = (
            f"The training error has settled near {run.shown(run.error)}, {run.error / guess:.0%} of "
            "what guessing the mean would give. What is left may be noise, or may need a larger network."
        )
        return Verdict("levelled", evidence)
    if not run.is_exact and is_level and is_calm and run.network.depth == 1:
        evidence = (
            f"The error has settled at {run.shown(run.error)}, {run.error / guess:.0%} of what guessing "
            "the mean would give. With no hidden layer, the network can only weigh the features that "
            "it is given: add a layer, or other features."
        )
        return Verdict("too_simple", evidence)
    if found.remedy and found.remedy.action == "steps":
        return found._replace(remedy=None)  # here that is the Play button
    return found
