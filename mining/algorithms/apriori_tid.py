"""AprioriTid: what one level learned about the baskets spares the next a pass over all of them.

After Agrawal and Srikant, "Fast algorithms for mining association rules" (1994). Each frequent itemset
carries the ids of its baskets, and is extended only by items that occur in those baskets. The ids of a whole
level can outgrow any memory, so the search goes level by level while they fit, and else longest first.
"""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mining.algorithms.kernels.problem import Ints, Problem
from mining.algorithms.kernels.trail import Trails
from mining.algorithms.levelwise import COUNT, ITEM, keep_levels
from mining.core.compiling import helper, kernel, stopped
from mining.core.job import Job

MOST_IDS = 1 << 23
_PIECE_IDS = 1 << 17
_PIECES_A_ROUND = 8


class TidLists(NamedTuple):
    """Itemsets of one `length` that are numbered from `first`, with the last item and the baskets of each."""

    first: int
    length: int
    ends: Ints
    starts: Ints
    baskets: Ints


def mine(problem: Problem, job: Job) -> Trails:
    return keep_levels(problem, job, partial(_search, problem))


def _search(problem: Problem, job: Job) -> Iterator[Ints]:
    rows, limits, numbered = problem.rows, problem.limits, len(problem.ids)
    singles = TidLists(
        0, 1, np.arange(numbered, dtype=np.int32), problem.occurrences.starts, problem.occurrences.ids
    )
    waiting = deque(_cut(singles, limits.max_length))

    def extend(piece: TidLists) -> tuple[Ints, Ints]:
        return _extend((rows.starts, rows.ids), piece, limits.min_count, job.budget, job.stop)

    while waiting:
        take = waiting.popleft if sum(len(piece.baskets) for piece in waiting) < MOST_IDS else waiting.pop
        pieces = [take() for _ in range(min(len(waiting), _PIECES_A_ROUND))]
        for piece, (found, baskets) in zip(pieces, job.map("Mining itemsets", extend, pieces), strict=True):
            nodes = found.reshape(-1, 3).copy()
            yield nodes
            starts = np.append(0, np.cumsum(nodes[:, COUNT] * (nodes[:, ITEM] > 0)))
            longer = TidLists(numbered, piece.length + 1, nodes[:, ITEM].copy(), starts, baskets)
            waiting.extend(_cut(longer, limits.max_length))
            numbered += len(nodes)


def _cut(whole: TidLists, max_length: int) -> Iterator[TidLists]:
    """Pieces of about `_PIECE_IDS` ids, if there is anything to extend."""
    if whole.length < max_length:
        cuts = np.unique(whole.starts.searchsorted(np.arange(0, len(whole.baskets), _PIECE_IDS), "right") - 1)
        for first, last in pairwise([*cuts.tolist(), len(whole.ends)]):
            starts = whole.starts[first : last + 1]
            baskets = whole.baskets[starts[0] : starts[-1]]
            yield TidLists(
                whole.first + first, whole.length, whole.ends[first:last], starts - starts[0], baskets
            )


@kernel
def _extend(
    rows: tuple[Ints, Ints], piece: TidLists, min_count: int, room: int, stop: Ints
) -> tuple[Ints, Ints]:
    """The nodes of the frequent extensions of a piece's itemsets, in one flat run, and their baskets.

    An itemset grows only by lower items, so an extension by item 0 needs no ids.
    """
    first, _, ends, starts, ids = piece
    width = ends.max()
    tally, seen, cursors = np.zeros(width, np.int32), np.empty(width + 1, np.int32), np.empty(width, np.int64)
    found, carried = np.empty(3 * len(ends), np.int32), np.empty(len(ids), np.int32)
    noted = used = 0
    for itemset in range(len(ends)):
        if noted > 3 * room or stopped(stop):
            break
        baskets = ids[starts[itemset] : starts[itemset + 1]]
        distinct, lines = _tally(rows, baskets, ends[itemset], tally, seen)
        found, carried = _widened(found, noted + 3 * distinct), _widened(carried, used + lines)
        before = used
        for item in np.sort(seen[:distinct]):
            count = int(tally[item])
            tally[item], cursors[item] = 0, -1
            if count >= min_count:
                found[noted], found[noted + 1], found[noted + 2] = first + itemset, item, count
                noted += 3
                if item:
                    cursors[item] = used
                    used += count
        if used > before:
            _deliver(rows, baskets, ends[itemset], cursors, carried)
    return found[:noted], carried[:used]


@kernel
def _widened(array: Ints, size: int) -> Ints:
    return array if size <= len(array) else np.concatenate((array, np.empty(size, np.int32)))


@helper
def _tally(rows: tuple[Ints, Ints], baskets: Ints, end: int, tally: Ints, seen: Ints) -> tuple[int, int]:
    """Count and list the items below `end` in baskets that all hold it. Returns how many, and their lines."""
    starts, items = rows
    distinct = lines = 0
    for basket in baskets:
        line = starts[np.uint32(basket)]
        while items[np.uint64(line)] < end:
            item = np.uint32(items[np.uint64(line)])
            seen[np.uint64(distinct)] = item
            distinct += tally[item] == 0
            tally[item] += 1
            line += 1
            lines += 1
    return distinct, lines


@helper
def _deliver(rows: tuple[Ints, Ints], baskets: Ints, end: int, cursors: Ints, carried: Ints) -> None:
    """Hand each basket's id to the frequent extensions that it holds."""
    starts, items = rows
    for basket in baskets:
        line = starts[np.uint32(basket)]
        while items[np.uint64(line)] < end:
            item = np.uint32(items[np.uint64(line)])
            if cursors[item] >= 0:
                carried[np.uint64(cursors[item])] = basket
                cursors[item] += 1
            line += 1
