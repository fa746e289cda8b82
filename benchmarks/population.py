"""4,096 2-2-1 networks on XOR for 500 steps in float32, beside batched PyTorch and JAX."""

import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np

from engine import load_preset
from engine.arrays import Array
from engine.landscape import Landscape
from engine.pool import Pool
from engine.surfaces.populations import Population, RandomStarts

from .timing import median_seconds

MEMBERS, STEPS, RATE = 4096, 500, 2.0
XOR = replace(load_preset("koehn"), learning_rate=RATE)
INPUTS, TARGETS = XOR.inputs.astype(np.float32), XOR.targets[:, 0].astype(np.float32)
Contender = Callable[[], Array]


def run() -> dict[str, Any]:
    starts = RandomStarts(XOR.weights, tuple(range(9)), 1.0, MEMBERS)
    weights = starts.members(np.arange(MEMBERS)).weights.astype(np.float32)
    job = Population(XOR, Landscape(XOR.objective), starts, STEPS, np.float32)
    pool = Pool()

    def ours() -> Array:
        ends = pool.submit(job).result(60)
        assert ends is not None
        return ends.errors

    jax = _jax(weights)
    began = time.perf_counter()
    expected = jax()
    jax_first = time.perf_counter() - began
    contenders = {
        "ours": ours,
        "ours_one_core": lambda: job.run().errors,
        "pytorch": _pytorch(weights),
        "jax_warm": jax,
    }
    # A few runs pass so close to a saddle that float32's rounding decides when they leave it.
    gap = max(float(np.quantile(np.abs(one() - expected), 0.99)) for one in contenders.values())
    if gap > 1e-5:
        raise AssertionError(f"the final errors differ by {gap}")
    # Taking turns spreads any change in the machine's speed over all of them.
    rounds = [{name: median_seconds(one, 3) for name, one in contenders.items()} for _ in range(5)]
    pool.close()
    seconds = {name: median(times[name] for times in rounds) for name in contenders}
    return {"seconds": seconds | {"jax_first": jax_first}, "difference_p99": gap}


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
