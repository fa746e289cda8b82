"""4,096 2-2-1 networks on XOR for 500 steps, beside batched PyTorch and JAX."""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from engine.arrays import Array
from engine.placement import Placement
from engine.pool import Pool
from engine.surfaces.populations import Population

from .timing import Contender, race
from .xor import crowd, in_jax, in_pytorch


def race_on_pool(
    job: Population, peers: Mapping[str, Callable[[], Contender]], tolerance: float
) -> dict[str, Any]:
    with closing(Pool(placed=Placement())) as pool:

        def ours() -> Array:
            ends = pool.submit(job).result(60)
            assert ends is not None
            return ends.errors

        return race({"ours": ours, "ours_one_core": lambda: job.run().errors}, peers, tolerance, 11)


def run(members: int = 4096, steps: int = 500) -> dict[str, Any]:
    job = crowd(members, steps)
    return race_on_pool(
        job, {"pytorch": partial(in_pytorch, job), "jax": partial(in_jax, job)}, 1e-5
    )
