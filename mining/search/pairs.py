"""How often each two items are bought together.

For each item, walk the baskets that hold it and tally the items that follow it there. One tally as long as
the range serves every item in turn, so memory grows with the pairs kept and never with items x items.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.baskets import Baskets
from mining.core.compiling import kernel
from mining.core.job import Job
from mining.core.rows import Rows
from mining.core.sparse import incidence
from mining.errors import TooManyPatterns

# Tally steps in one task. This bounds the task's output, and how long cancelling takes.
_TASK_STEPS = 4_000_000


class Pairs(NamedTuple):
    """Item ids with `first < second`, in ascending order of `first`, and the baskets that hold both."""

    first: NDArray[np.int32]
    second: NDArray[np.int32]
    counts: NDArray[np.int32]


class _Index(NamedTuple):
    """Item `a` occurs at `starts[a]:starts[a + 1]`, each time followed in its basket by `ids[begin:end]`."""

    starts: NDArray[np.int64]
    begins: NDArray[np.uint64]
    ends: NDArray[np.uint64]
    ids: NDArray[np.uint32]


def pair_counts(baskets: Baskets, min_count: int = 1, job: Job | None = None) -> Pairs:
    """All pairs bought together at least `min_count` times, or `TooManyPatterns` past the job's budget."""
    job = job or Job()
    min_count = max(min_count, 1)
    index = job.run("Counting pairs", lambda: _index(baskets, min_count))
    steps = np.append(0, np.cumsum((index.ends - index.begins).view(np.int64)))[index.starts]
    histograms: list[NDArray[np.int64]] = []
    sizes: list[int] = []

    def count(span: tuple[int, int]) -> NDArray[np.int32]:
        found = np.empty((3, steps[span[1]] - steps[span[0]]), np.int32)
        scratch = np.zeros((2, len(index.starts)), np.uint32)
        size = _tally(index, *span, min_count, scratch, found)
        sizes.append(size)
        histograms.append(np.bincount(found[2, :size]))
        # Past the budget only the histogram is needed, to name a threshold that fits.
        return found[:, : size if sum(sizes) <= job.budget else 0].copy()

    cuts = np.flatnonzero(np.diff(steps // _TASK_STEPS)) + 1
    parts = job.map("Counting pairs", count, pairwise([0, *cuts.tolist(), len(steps) - 1]))
    if sum(sizes) > job.budget:
        raise TooManyPatterns(_fitting_count(histograms, job.budget), job.budget, "pairs")
    return Pairs(*np.concatenate(parts, axis=1))


def pairs_that_fit(baskets: Baskets, min_count: int, job: Job) -> Pairs:
    """`pair_counts`, without the rarest pairs if all of them would pass the job's budget."""
    try:
        return pair_counts(baskets, min_count, job)
    except TooManyPatterns as error:
        return pair_counts(baskets, error.min_count, job)


def _index(baskets: Baskets, min_count: int) -> _Index:
    kept = np.flatnonzero((baskets.counts >= min_count)[baskets.rows.ids])
    rows = Rows(np.searchsorted(kept, baskets.rows.starts), baskets.rows.ids[kept])
    by_item = incidence(rows, len(baskets.counts), np.arange(1, len(kept) + 1, dtype=np.uint64)).tocsc()
    # Unsigned indices spare the kernel a check for negative ones at every step.
    ends = rows.starts[1:].view(np.uint64)[by_item.indices]
    return _Index(by_item.indptr.astype(np.int64), by_item.data, ends, rows.ids.view(np.uint32))


@kernel
def _tally(index: _Index, start: int, stop: int, min_count: int, scratch: Any, found: Any) -> int:
    tally, met = scratch[0], scratch[1]
    size = 0
    for first in range(start, stop):
        partners = 0
        for place in range(index.starts[first], index.starts[first + 1]):
            for entry in range(index.begins[place], index.ends[place]):
                second = index.ids[entry]
                met[partners] = second
                partners += tally[second] == 0
                tally[second] += 1
        for place in range(partners):
            second = met[place]
            if tally[second] >= min_count:
                found[0, size], found[1, size], found[2, size] = first, second, tally[second]
                size += 1
            tally[second] = 0
    return size


def _fitting_count(histograms: list[NDArray[np.int64]], budget: int) -> int:
    total = np.zeros(max(map(len, histograms)), np.int64)
    for histogram in histograms:
        total[: len(histogram)] += histogram
    at_least = np.cumsum(total[::-1])[::-1]
    return int(np.count_nonzero(at_least > budget))
