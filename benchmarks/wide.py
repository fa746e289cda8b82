"""256 networks of 2-8-8-1 tanh, on 64 points for 200 steps, in float32."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.files.reading import from_document
from engine.landscape import Landscape
from engine.surfaces.populations import Population, RandomStarts

from .jobs import seeded_document
from .population import race_on_pool
from .timing import Contender, fastest

MEMBERS, STEPS, RATE = 256, 200, 0.002
JOB = from_document(seeded_document([2, 8, 8, 1], examples=64) | {"learning_rate": RATE})
INPUTS, TARGETS = JOB.inputs.astype(np.float32), JOB.targets.astype(np.float32)


def population(members: int = MEMBERS, steps: int = STEPS) -> Population:
    starts = RandomStarts(JOB.weights, tuple(range(len(JOB.weights))), 0.5, members)
    return Population(JOB, Landscape(JOB.objective), starts, steps, np.float32)


def run() -> dict[str, Any]:
    job = population()
    weights = job.starts.members(np.arange(MEMBERS)).weights.astype(np.float32)
    start = [(own.matrix.copy(), own.bias.copy()) for own in JOB.network.parameters(weights)]
    return race_on_pool(job, {"pytorch": lambda: _pytorch(start), "jax": lambda: _jax(start)}, 1e-3)


def _pytorch(start: list[tuple[Array, Array]]) -> Contender:
    import torch

    targets = torch.tensor(TARGETS).T

    def errors(own: list[Any]) -> Any:
        values = torch.tensor(INPUTS).T.expand(MEMBERS, -1, -1)
        for matrix, bias in zip(own[::2], own[1::2], strict=True):
            values = torch.tanh(torch.baddbmm(bias, matrix, values))
        return 0.5 * ((values - targets) ** 2).sum((1, 2))

    def train(threads: int) -> Array:
        torch.set_num_threads(threads)
        own = [
            torch.tensor(a, requires_grad=True)
            for matrix, bias in start
            for a in (matrix, bias.mT.copy())
        ]
        for _ in range(STEPS):
            gradients = torch.autograd.grad(errors(own).sum(), own)
            with torch.no_grad():
                torch._foreach_add_(own, gradients, alpha=-RATE)
        return np.asarray(errors(own).detach())

    return fastest([lambda: train(1), lambda: train(2)])


def _jax(start: list[tuple[Array, Array]]) -> Contender:
    import jax

    def error(own: Any) -> Any:
        values = INPUTS
        for matrix, bias in own:
            values = jax.numpy.tanh(values @ matrix.T + bias)
        return 0.5 * ((values - TARGETS) ** 2).sum()

    def step(own: Any, _: None) -> Any:
        return jax.tree.map(lambda w, g: w - RATE * g, own, jax.grad(error)(own)), None

    compiled = jax.jit(jax.vmap(lambda own: error(jax.lax.scan(step, own, length=STEPS)[0])))
    return lambda: np.asarray(compiled(start))
