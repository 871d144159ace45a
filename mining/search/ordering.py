"""The one order of results, whichever algorithm found them, and the choice of a result's top.

Items are ranked by count, most frequent first and by name in a tie. An itemset lists its items rarest first,
and itemsets stand in the lexicographic order of those ranks. No threshold enters into it, so a filtered
result is in the order of one that was mined anew. It is also the order of ECLAT's search.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.problem import Ints
from mining.algorithms.kernels.tasks import spread
from mining.core.compiling import bare
from mining.core.job import Job
from mining.core.rows import Rows
from mining.errors import InputError


def arrange(rows: Rows, counts: Ints, ranks: Ints, ranking: Ints, dtype: Any, job: Job) -> tuple[Rows, Ints]:
    """Put distinct itemsets in order, as ids of `dtype`. `ranks` has each item's rank. `rows` is used up."""
    stage, width = "Sorting itemsets", len(ranking).bit_length()
    rarest = np.empty(len(rows), np.int32)
    spread(
        job,
        stage,
        lambda first, last: _rank_items(rows.starts, rows.ids, ranks, first, last, rarest),
        rows.starts,
    )
    # Rows are dealt out by their first item, so that threads can sort the piles apart.
    order, (pile_rows, pile_starts) = np.empty(len(rows), np.int64), np.zeros((2, len(ranking) + 2), np.int64)
    _deal(rows.starts, rarest, pile_rows, pile_starts, order)
    starts, ids, sorted_counts = (
        np.empty_like(rows.starts),
        np.empty_like(rows.ids, dtype),
        np.empty_like(counts),
    )
    starts[-1] = len(ids)

    def sort(first: int, last: int) -> None:
        own = slice(pile_rows[first], pile_rows[last])
        _sort_rows(rows, order[own], width, job)
        _copy_rows(rows.starts, rows.ids, order[own], ranking, pile_starts[first], starts[own], ids)
        sorted_counts[own] = counts[order[own]]

    spread(job, stage, sort, pile_starts)
    return Rows(starts, ids), sorted_counts


def _sort_rows(ranks: Rows, order: Ints, width: int, job: Job) -> None:
    """Sort by as many items as fit in one number, then the rows that tie by their next items, and so on."""
    places, groups, done = np.arange(len(order)), np.zeros(len(order), np.int64), 0
    while len(places) and not job.stop[0]:
        step = (63 - int(groups[-1]).bit_length()) // width
        rows = order[places]
        _append_items(ranks.starts, ranks.ids, rows, done, step, width, groups)
        by_key = np.argsort(groups)
        order[places], keys = rows[by_key], groups[by_key]
        # Rows that have ended are equal for good, which only a faulty algorithm's can be.
        same = (keys[1:] == keys[:-1]) & (keys[1:] & ((1 << width) - 1) > 0)
        follows = np.concatenate([[False], same])
        tied = follows | np.concatenate([same, [False]])
        places, groups, done = places[tied], np.cumsum(~follows[tied]), done + step


def top_rows(scores: NDArray[Any], counts: Ints, k: int) -> Ints:
    """The `k` rows with the highest scores, best first. Ties go to the higher count, then the earlier row."""
    if not isinstance(k, int | np.integer) or k < 0:
        raise InputError(f"The number of rows must be a whole number of 0 or more, not {k!r}.", "top")
    costs = -scores  # NumPy sorts NaN last.
    rows = np.arange(len(costs) if k else 0)
    if 0 < k < len(costs):
        worst = np.partition(costs, k - 1)[k - 1]
        undefined = np.isnan(worst)
        better = np.flatnonzero(~np.isnan(costs) if undefined else costs < worst)
        tied = np.flatnonzero(np.isnan(costs) if undefined else costs == worst)
        room = k - len(better)
        rows = np.concatenate([better, tied[np.argpartition(-counts[tied] << 32 | tied, room - 1)[:room]]])
    return rows[np.lexsort((rows, -counts[rows], costs[rows]))]


def row_numbers(chosen: Any, size: int) -> Ints:
    """Row numbers from row numbers, a mask or a slice."""
    if isinstance(chosen, slice):
        return np.arange(*chosen.indices(size))
    rows = np.asarray(chosen)
    if rows.dtype != np.bool_:
        return rows.astype(np.int64, copy=False).reshape(-1)
    if len(rows) != size:
        raise IndexError(f"The mask has {len(rows):,} entries for {size:,} rows.")
    return np.flatnonzero(rows)


@bare
def _rank_items(starts: Ints, items: Ints, ranks: Ints, first: int, last: int, rarest: Ints) -> None:
    """Replace each row's items by their ranks, highest first."""
    for row in range(first, last):
        start = starts[row]
        for end in range(start, starts[row + 1]):
            # An insertion sort that carries the lower rank along, as a branch here cannot be predicted.
            carried = ranks[np.uint32(items[np.uint64(end)])]
            for at in range(start, end):
                here = items[np.uint64(at)]
                items[np.uint64(at)] = max(here, carried)
                carried = min(here, carried)
            items[np.uint64(end)] = carried
        rarest[row] = items[start]


@bare
def _deal(starts: Ints, piles: Ints, pile_rows: Ints, pile_starts: Ints, order: Ints) -> None:
    """A counting sort, which leaves the number of rows and of items before each pile."""
    for row in range(len(piles)):
        pile_rows[piles[row] + 2] += 1
        pile_starts[piles[row] + 1] += starts[row + 1] - starts[row]
    for pile in range(1, len(pile_rows)):
        pile_rows[pile] += pile_rows[pile - 1]
        pile_starts[pile] += pile_starts[pile - 1]
    for row in range(len(piles)):
        order[pile_rows[piles[row] + 1]] = row
        pile_rows[piles[row] + 1] += 1


@bare
def _append_items(
    starts: Ints, ranks: Ints, rows: Ints, done: int, step: int, width: int, keys: Ints
) -> None:
    """Shift each row's next `step` items into its key, as zeros where the row has ended."""
    for place in range(len(rows)):
        first, last, key = starts[rows[place]] + done, starts[rows[place] + 1], keys[place]
        size = last - first if last - first < step else step
        for at in range(first, first + size):
            key = key << width | (ranks[at] + 1)
        keys[place] = key << (width * (step - size))


@bare
def _copy_rows(
    starts: Ints, ranks: Ints, rows: Ints, ranking: Ints, size: int, firsts: Ints, ids: Ints
) -> None:
    for place in range(len(rows)):
        firsts[place] = size
        for at in range(starts[rows[place]], starts[rows[place] + 1]):
            ids[np.uint64(size)] = ranking[np.uint32(ranks[np.uint64(at)])]
            size += 1
