"""A million 2-2-1 networks for 100 steps on the GPU. It needs only NumPy, CuPy and PyTorch."""

from typing import Any

import numpy as np

from engine.devices import find_gpu

from .timing import race
from .xor import crowd, in_pytorch


def run() -> dict[str, Any]:
    gpu, why_not = find_gpu()
    if gpu is None:
        return {"skipped": why_not}
    job, exact = crowd(10**6, 100), crowd(10**4, 100, np.float64)
    gap = float(np.abs(exact.on(gpu).run().errors - exact.run().errors).max())
    if gap > 1e-9:
        raise AssertionError(f"in float64 the GPU and the CPU differ by {gap}")
    ours = {"ours": lambda: job.on(gpu).run().errors, "ours_one_cpu_core": lambda: job.run().errors}
    return race(ours, {"pytorch": lambda: in_pytorch(job, "cuda")}, 1e-5, 3) | {
        "float64_difference": gap
    }
