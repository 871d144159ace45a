"""Apriori: an itemset can be frequent only if all of its subsets are.

Agrawal and Srikant, "Fast algorithms for mining association rules" (1994). Level by level, itemsets that
differ only in their last item are joined into candidates, a candidate with an infrequent subset is pruned,
and the rest are counted in a new pass over the baskets. Threads share out the candidates by their first
item, and test each against that item's baskets 64 at a time. No basket ids pass from one level to the next.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.instructions import intersect, words_for
from mining.algorithms.kernels.output import FULL, PATTERNS, ROOM, USED, Out, run_tasks
from mining.algorithms.kernels.problem import Ints, Problem
from mining.algorithms.kernels.projection import (
    Occurrences,
    Scratch,
    Stack,
    dense_items,
    gather,
    has_room,
    keep_stacked,
    mark_baskets,
    occurrences_of,
    searcher,
)
from mining.algorithms.kernels.tasks import batches
from mining.algorithms.kernels.trail import Trails
from mining.algorithms.levelwise import ITEM, PARENT, keep_levels
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job


class Joinable(NamedTuple):
    """A level's itemsets, rarest item first. The rows from `eldest[r]` to `r` differ only in their last item.

    `sieve` has a bit set at the hash of each itemset. A collision only lets a doomed candidate be counted.
    """

    itemsets: NDArray[np.int32]
    eldest: NDArray[np.int64]
    sieve: NDArray[np.int64]


def mine(problem: Problem, job: Job) -> Trails:
    return keep_levels(problem, job, partial(climb, problem))


def climb(problem: Problem, job: Job, find_pairs: Callable[[Job], Ints] | None = None) -> Iterator[Ints]:
    """Yield the nodes of each level in turn. `find_pairs` stands in for the first join."""
    source = occurrences_of(problem, dense_items(problem))
    # The single items are the extensions of the empty itemset.
    itemsets, found = np.empty((1, 0), np.int32), np.zeros((len(problem.ids), 3), np.int32)
    found[:, ITEM], numbered = np.arange(len(found)), 0
    while len(found) > 1 and itemsets.shape[1] + 1 < problem.limits.max_length:
        level = job.run("Joining itemsets", partial(_joinable, itemsets, found))
        itemsets = level.itemsets
        found = find_pairs(job) if find_pairs and not numbered else _join(problem, job, source, level)
        yield found + np.array([numbered, 0, 0], np.int32)
        numbered += len(itemsets)


def record_tasks(
    problem: Problem, job: Job, search: Callable[..., None], tasks: list[tuple[int, int]]
) -> Ints:
    """What the tasks pass to `record`, as rows of (itemset, added item, count)."""
    parts = run_tasks(problem.limits, job, search, tasks)
    return np.concatenate([part.records for part in parts]).reshape(-1, 3)


@helper
def record(out: Out, row: int, item: int, count: int) -> bool:
    """Note that the itemset in `row` is frequent with `item`. False means: return at once."""
    buffer, state = out.buffer, out.state
    used = state[USED]
    if used + 3 > len(buffer):
        state[FULL] = 1
        return False
    buffer[used], buffer[used + 1], buffer[used + 2] = row, item, count
    state[USED] += 3
    state[PATTERNS] += 1
    return state[PATTERNS] <= state[ROOM]


def _joinable(shorter: Ints, found: Ints) -> Joinable:
    size = len(found)
    itemsets, sieve = (
        np.empty((size, shorter.shape[1] + 1), np.int32),
        np.zeros(1 << (size // 4).bit_length(), np.int64),
    )
    level = Joinable(itemsets, np.empty(size, np.int64), sieve)
    _index(shorter, found, level)
    return level


def _join(problem: Problem, job: Job, source: Occurrences, level: Joinable) -> Ints:
    roots = level.itemsets[:, 0]
    baskets = problem.counts[roots]
    candidates = np.arange(len(roots)) - level.eldest
    steps = candidates * (baskets // 256 + 10) + 8 * baskets // np.bincount(roots)[roots]
    return record_tasks(
        problem, job, searcher(source, partial(_count, source, level)), batches(steps, most=16)
    )


@helper
def _key(item: int) -> Any:
    """An item's share of an itemset's hash, which is their sum."""
    mixed = (np.int64(item) + 1) * 0x2545F4914F6CDD1D
    return (mixed ^ mixed >> 29) * 0x5851F42D4C957F2D >> 24


@helper
def _hash(itemset: Ints) -> int:
    total = 0
    for place in range(len(itemset)):
        total += _key(itemset[place])
    return total


@bare
def _index(shorter: Ints, found: Ints, level: Joinable) -> None:
    itemsets, eldest, sieve = level
    for row in range(len(itemsets)):
        parent = found[row, PARENT]
        for place in range(shorter.shape[1]):
            itemsets[row, place] = shorter[parent, place]
        itemsets[row, -1] = found[row, ITEM]
        eldest[row] = eldest[row - 1] if row and parent == found[row - 1, PARENT] else row
        code = _hash(itemsets[row])
        sieve[code >> 6 & len(sieve) - 1] |= 1 << (code & 63)


@bare
def _count(
    source: Occurrences, level: Joinable, first: int, last: int, scratch: Scratch, stack: Stack, out: Out
) -> None:
    """Join, prune and count the candidates that extend the rows from `first` up to `last`."""
    itemsets, eldest, _ = level
    while first < last:
        root, end, joins = itemsets[first, 0], first, 0
        while end < last and itemsets[end, 0] == root:
            joins += end - eldest[end]
            end += 1
        if joins:
            size = _stack_items(itemsets[eldest[first] : end], scratch.tally, stack)
            words = source.words if root < source.dense else words_for(source.counts[root])
            going = has_room(stack, size + itemsets.shape[1] + 1, words)
            if going:
                _scan(source, root, size, words, scratch, stack)
                going = _count_candidates(level, first, end, size, words, scratch.tally, stack.bits, out)
            else:
                out.state[FULL] = 1
            for place in range(size):
                scratch.tally[stack.items[place]] = 0
            if not going:
                return
        first = end


@helper
def _stack_items(itemsets: Ints, places: Ints, stack: Stack) -> int:
    """Stack the distinct items of the itemsets, note their places counted from 1, and count them."""
    size = 0
    for row in range(len(itemsets)):
        for item in itemsets[row]:
            if not places[item]:
                stack.items[size] = item
                size += 1
                places[item] = size
    return size


@helper
def _scan(source: Occurrences, root: int, size: int, words: int, scratch: Scratch, stack: Stack) -> None:
    """Pass over the root's baskets, and give each stacked item a bit for those that hold it."""
    if root < source.dense:
        for place in range(size):
            intersect(stack.bits, place * words, source.bits, root * words, stack.items[place] * words, words)
    else:
        lines = gather(source.layout, root, np.bool_(False), scratch)
        mark_baskets(scratch, keep_stacked(scratch, lines, size, stack), size, words, stack.bits)


@helper
def _count_candidates(
    level: Joinable, first: int, last: int, size: int, words: int, places: Ints, bits: Ints, out: Out
) -> bool:
    """After the `size` items' bit sets come one for a candidate and one for each prefix of the row."""
    itemsets, eldest, sieve = level
    length, previous = itemsets.shape[1], -1
    for row in range(first, last):
        if row == eldest[row]:
            continue
        itemset, shared, cover = itemsets[row], previous >= 0, 0
        for place in range(1, length):
            own = (places[itemset[place]] - 1) * words
            shared = shared and itemset[place] == itemsets[previous, place]
            if not shared:
                intersect(bits, (size + place) * words, bits, cover if place > 1 else own, own, words)
            cover = (size + place) * words
        previous, code = row, _hash(itemset)
        for sibling in range(eldest[row], row):
            item = itemsets[sibling, length - 1]
            if _subsets_are_frequent(itemset, code + _key(item), sieve):
                own = (places[np.uint32(item)] - 1) * words
                count = intersect(bits, size * words, bits, cover if length > 1 else own, own, words)
                if count >= out.limits.min_count and not record(out, row, item, count):
                    return False
        if stopped(out.stop):
            return False
    return True


@helper
def _subsets_are_frequent(itemset: Ints, candidate: int, sieve: Ints) -> bool:
    """The two subsets that were joined are known to be frequent, which leaves one for each other item."""
    for place in range(len(itemset) - 1):
        code = candidate - _key(itemset[place])
        if not sieve[np.uint64(code >> 6 & len(sieve) - 1)] >> (code & 63) & 1:
            return False
    return True
