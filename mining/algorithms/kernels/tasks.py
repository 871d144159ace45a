"""Cutting work into tasks for the shared pool."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from mining.core.job import Job

R = TypeVar("R")

_BATCH_STEPS = 200_000  # Up to a millisecond, against which handing over a task costs little.
_LONG_BATCH_STEPS = 4_000_000


def batches(weights: NDArray[Any], most: int = 64) -> list[tuple[int, int]]:
    """Cut items into runs `(first, last)` of about equal weight, which is a guess at their steps of work."""
    ends = np.concatenate([[0], np.cumsum(weights, dtype=np.float64)])
    return _cut(ends, min(ends[-1] // _BATCH_STEPS + 1, most))


def spread(job: Job, stage: str, work: Callable[[int, int], R], starts: NDArray[Any]) -> list[R]:
    """Run `work(first, last)` over rows whose steps of work are known, and add up as `starts` does.

    Each thread gets a few runs, none of them long. A small pass is over before a thread would wake for it,
    so it runs in place.
    """
    steps = starts[-1]
    if steps < _BATCH_STEPS:
        job.report(stage)
        return [work(0, len(starts) - 1)]
    parts = max(min(steps // _BATCH_STEPS + 1, 2 * job.threads), steps // _LONG_BATCH_STEPS)
    return job.map(stage, lambda task: work(*task), _cut(starts, parts))


def _cut(starts: NDArray[Any], parts: float) -> list[tuple[int, int]]:
    cuts = np.searchsorted(starts, (np.arange(1, int(parts)) * (starts[-1] / parts)).astype(starts.dtype))
    return list(pairwise(sorted({0, *cuts.tolist(), len(starts) - 1})))
