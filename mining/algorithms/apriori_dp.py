"""Apriori with dynamic programming: pairs are not generated as candidates, but tallied in a table.

One pass over the baskets fills a triangular table that has each item's count on the diagonal and each pair's
below it. That replaces Apriori's largest level; the later ones are joined and pruned as usual. Threads share
out the table in bands of rows, which also bounds its memory.
"""

from functools import partial

import numpy as np

from mining.algorithms.apriori import climb, record, record_tasks
from mining.algorithms.kernels.output import Out
from mining.algorithms.kernels.problem import Ints, Problem
from mining.algorithms.kernels.tasks import batches
from mining.algorithms.kernels.trail import Trails
from mining.algorithms.levelwise import keep_levels
from mining.core.compiling import bare, stopped
from mining.core.job import Job

_BAND_CELLS = 1 << 21


def mine(problem: Problem, job: Job) -> Trails:
    return keep_levels(problem, job, partial(climb, problem, find_pairs=partial(_find_pairs, problem)))


def _find_pairs(problem: Problem, job: Job) -> Ints:
    rows, widths = problem.rows, np.arange(1, len(problem.ids) + 1)

    def fill(band: tuple[int, int], out: Out) -> None:
        _fill(rows.starts, rows.ids, *band, np.zeros(widths[slice(*band)].sum(), np.int32), out)

    bands = batches(widths * problem.n, most=max(job.threads, int(widths.sum()) // _BAND_CELLS))
    return record_tasks(problem, job, fill, bands)


@bare
def _fill(starts: Ints, items: Ints, first: int, last: int, table: Ints, out: Out) -> None:
    """Count into the table's rows from `first` up to `last`, and record the frequent pairs."""
    skipped = first * (first + 1) // 2
    for basket in range(len(starts) - 1):
        if stopped(out.stop):
            return
        start = starts[basket]
        for line in range(starts[basket + 1] - 1, start - 1, -1):
            item = np.int64(items[line])
            if item < first:
                break
            if item < last:
                row = item * (item + 1) // 2 - skipped
                for earlier in range(start, line + 1):
                    table[np.uint64(row + items[np.uint64(earlier)])] += 1
    for rarer in range(first, last):
        cells = table[rarer * (rarer + 1) // 2 - skipped :]
        for other in range(rarer):
            if cells[other] >= out.limits.min_count and not record(out, rarer, other, cells[other]):
                return
