"""4,096 2-2-1 networks on XOR for 500 steps in float32, beside batched PyTorch and JAX."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine import load_preset
from engine.arrays import Array
from engine.landscape import Landscape
from engine.placement import Placement
from engine.pool import Pool
from engine.surfaces.populations import Population, RandomStarts

from .timing import Contender, race

MEMBERS, STEPS, RATE = 4096, 500, 2.0
XOR = replace(load_preset("koehn"), learning_rate=RATE)
INPUTS, TARGETS = XOR.inputs.astype(np.float32), XOR.targets[:, 0].astype(np.float32)


def run() -> dict[str, Any]:
    starts = RandomStarts(XOR.weights, tuple(range(9)), 1.0, MEMBERS)
    weights = starts.members(np.arange(MEMBERS)).weights.astype(np.float32)
    job = Population(XOR, Landscape(XOR.objective), starts, STEPS, np.float32)
    pool = Pool(placed=Placement())

    def ours() -> Array:
        ends = pool.submit(job).result(60)
        assert ends is not None
        return ends.errors

    peers = {"pytorch": lambda: _pytorch(weights), "jax": lambda: _jax(weights)}
    results = race(
        {"ours": ours, "ours_one_core": lambda: job.run().errors}, peers, 1e-5, rounds=15
    )
    pool.close()
    return results


def _jax(weights: Array) -> Contender:
    """Matrix products on one flat vector, three times as fast here as a tree of parameters."""
    import jax

    def error(w: Any) -> Any:
        hidden = jax.nn.sigmoid(INPUTS @ w[:4].reshape(2, 2).T + w[4:6])
        return 0.5 * ((jax.nn.sigmoid(hidden @ w[6:8] + w[8]) - TARGETS) ** 2).sum()

    def train(start: Any) -> Any:
        end, _ = jax.lax.scan(
            lambda w, _: (w - RATE * jax.grad(error)(w), None), start, length=STEPS
        )
        return error(end)

    compiled = jax.jit(jax.vmap(train))
    return lambda: np.asarray(compiled(weights))


def _pytorch(weights: Array) -> Contender:
    """The population is the innermost axis, which suits PyTorch better than `bmm` does."""
    import torch

    inputs, targets = torch.tensor(INPUTS), torch.tensor(TARGETS)[:, None]

    def errors(first: Any, hidden_bias: Any, second: Any, bias: Any) -> Any:
        hidden = torch.sigmoid(inputs @ first + hidden_bias)
        return 0.5 * ((torch.sigmoid((hidden * second).sum(0) + bias) - targets) ** 2).sum(0)

    def train() -> Array:
        pieces = torch.tensor(weights.T).split([4, 2, 2, 1])
        shapes = [(2, 2, -1), (2, 1, -1), (2, 1, -1), (1, -1)]
        own = [
            p.reshape(s).contiguous().requires_grad_() for p, s in zip(pieces, shapes, strict=True)
        ]
        for _ in range(STEPS):
            gradients = torch.autograd.grad(errors(*own).sum(), own)
            with torch.no_grad():
                torch._foreach_add_(own, gradients, alpha=-RATE)
        return np.asarray(errors(*own).detach())

    return train
