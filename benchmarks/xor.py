"""Crowds of 2-2-1 networks on XOR, in float32, for us and for each peer."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine import load_preset
from engine.arrays import Array
from engine.landscape import Landscape
from engine.surfaces.populations import Population, RandomStarts

from .timing import Contender, fastest

RATE = 2.0
XOR = replace(load_preset("koehn"), learning_rate=RATE)
INPUTS, TARGETS = XOR.inputs.astype(np.float32), XOR.targets[:, 0].astype(np.float32)


def crowd(members: int, steps: int, dtype: type = np.float32) -> Population:
    starts = RandomStarts(XOR.weights, tuple(range(9)), 1.0, members)
    return Population(XOR, Landscape(XOR.objective), starts, steps, dtype)


def _starts(job: Population) -> Array:
    return job.starts.members(np.arange(job.count)).weights.astype(np.float32)


def in_jax(job: Population) -> Contender:
    """Matrix products on one flat vector, three times as fast here as a tree of parameters."""
    import jax

    def error(w: Any) -> Any:
        hidden = jax.nn.sigmoid(INPUTS @ w[:4].reshape(2, 2).T + w[4:6])
        return 0.5 * ((jax.nn.sigmoid(hidden @ w[6:8] + w[8]) - TARGETS) ** 2).sum()

    def train(start: Any) -> Any:
        end, _ = jax.lax.scan(
            lambda w, _: (w - RATE * jax.grad(error)(w), None), start, length=job.steps
        )
        return error(end)

    compiled = jax.jit(jax.vmap(train))
    return lambda: np.asarray(compiled(_starts(job)))


def in_pytorch(job: Population, device: str = "cpu") -> Contender:
    """The population is the innermost axis, which suits PyTorch better than `bmm` does."""
    import torch

    inputs, targets = (
        torch.tensor(INPUTS, device=device),
        torch.tensor(TARGETS, device=device)[:, None],
    )

    def errors(first: Any, hidden_bias: Any, second: Any, bias: Any) -> Any:
        hidden = torch.sigmoid(inputs @ first + hidden_bias)
        return 0.5 * ((torch.sigmoid((hidden * second).sum(0) + bias) - targets) ** 2).sum(0)

    def train(threads: int) -> Array:
        torch.set_num_threads(threads)
        pieces = torch.tensor(_starts(job).T, device=device).split([4, 2, 2, 1])
        shapes = [(2, 2, -1), (2, 1, -1), (2, 1, -1), (1, -1)]
        own = [
            p.reshape(s).contiguous().requires_grad_() for p, s in zip(pieces, shapes, strict=True)
        ]
        for _ in range(job.steps):
            gradients = torch.autograd.grad(errors(*own).sum(), own)
            with torch.no_grad():
                torch._foreach_add_(own, gradients, alpha=-RATE)
        with torch.no_grad():
            return np.asarray(errors(*own).cpu())

    return fastest([lambda: train(1), lambda: train(2)])
