"""One item's share of the search: the items that are frequent in its baskets, each with a bit set of them.

A bit set over only those baskets is short however sparse the data is. All of them together take no more bits
than the data has lines, because every candidate is at least as frequent as the item itself.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.instructions import (
    BLOCK,
    LANES,
    aligned_words,
    copy_lanes,
    fill_lanes,
    intersect,
    lowest_bit,
    prefetch,
    words_for,
)
from mining.algorithms.kernels.output import Out, take_spare
from mining.algorithms.kernels.problem import Ints, Layout, Problem
from mining.algorithms.kernels.tasks import batches
from mining.core.compiling import helper

_DENSE_SHARE = 8  # An item in one basket out of so many gains too little from shorter bit sets.
_SPARSEST_SHARE = 128  # Bounds the loss when a search is deeper than it looked.
_BLOCKS_PER_LINE = 10  # Intersected in the time that a line takes to lay out and project.
_LOOK_AHEAD = 24
_MOST_PAIRS = 1 << 23


class Occurrences(NamedTuple):
    """The first `dense` items have a bit set of `words` words in `bits`. The others are in `layout`."""

    counts: NDArray[np.int64]
    dense: int
    words: int
    bits: NDArray[np.int64]
    layout: Layout


class Scratch(NamedTuple):
    """The lines of one item's baskets, counters by item that are zero between uses, and room for pairs."""

    lines: NDArray[np.int32]
    owners: NDArray[np.int32]
    tally: NDArray[np.int32]
    slots: NDArray[np.int32]
    marks: NDArray[np.int64]
    pairs: NDArray[np.int32]


class Stack(NamedTuple):
    """The candidates of every level of a search, with their counts and baskets, and a row for each level.

    `places` is for searches that do not keep the sets of baskets in the order of the candidates.
    """

    items: NDArray[np.int32]
    counts: NDArray[np.int32]
    places: NDArray[np.int64]
    bits: NDArray[np.int64]
    levels: NDArray[np.int64]


def occurrences_of(problem: Problem, dense: int) -> Occurrences:
    """Give `dense` items a bit set over all baskets, and lay out the baskets only if other items remain."""
    wide, narrow = np.empty(0, np.int64), np.empty(0, np.int32)
    layout = problem.layout if dense < len(problem.ids) else Layout(wide, narrow, wide, narrow, narrow)
    return Occurrences(problem.counts, dense, words_for.py_func(problem.n), problem.bit_sets(dense), layout)


def dense_items(problem: Problem) -> int:
    """How many items are best searched in bit sets over all baskets."""
    counts, n = problem.counts, problem.n
    if counts[-1] * _SPARSEST_SHARE >= n:
        # A shallow search is over before the baskets would be laid out. Guess its width from a lift of 2.
        partners = np.searchsorted(-counts, -problem.limits.min_count / 2 * n / counts, "right")
        triples = np.minimum(partners, np.arange(len(counts))) ** 2 / 2
        blocks = (len(counts) ** 2 / 2 + triples.sum()) * n / (64 * BLOCK)
        if blocks < _BLOCKS_PER_LINE * counts.sum():
            return len(counts)
    return int(np.count_nonzero(counts * _DENSE_SHARE >= n))


def item_batches(problem: Problem, per_thread: int = 3) -> list[tuple[int, int]]:
    """Tasks for a search that starts at each item and adds more frequent ones."""
    # Where baskets are full, the depth of the search costs far more than reading them.
    lines = int(problem.counts.sum())
    depth = max(lines / problem.n / 4, 1)
    # Much data or a low support makes a long search, which must let other jobs take turns.
    more = min(lines // 400_000 + problem.n // problem.limits.min_count // 200, 32)
    weights = problem.counts * np.log2(np.arange(len(problem.ids)) + 2) * depth
    return batches(weights, most=per_thread * problem.job.threads + more)


def searcher(source: Occurrences, search: Callable[..., Any]) -> Callable[[tuple[int, int], Out], None]:
    """Lend working memory to `search(first, last, scratch, stack, out)`. It grows with the output buffer."""
    items, lines = len(source.counts), len(source.layout.items) + LANES
    spares: dict[int, list[tuple[Scratch, Stack]]] = {}

    def allocate(size: int) -> tuple[Scratch, Stack]:
        # Pages that are never touched cost nothing, so these are generous.
        tally, slots = np.zeros((2, items + 1), np.int32)
        gathered, owners = np.empty(lines, np.int32), np.empty(lines, np.int32)
        pairs = np.empty(min(items * items // 2, _MOST_PAIRS), np.int32)
        scratch = Scratch(gathered, owners, tally, slots, np.zeros(items // 64 + 1, np.int64), pairs)
        candidates, counts = np.empty((2, size // 256 + 2 * items), np.int32)
        bits = aligned_words(size // 4 + int(source.counts.sum()) // 8)
        places, levels = np.empty(len(counts), np.int64), np.empty((items + 2, 8), np.int64)
        return scratch, Stack(candidates, counts, places, bits, levels)

    def run(task: tuple[int, int], out: Out) -> None:
        size = len(out.buffer)
        memory = take_spare(spares.setdefault(size, []), lambda: allocate(size))
        search(*task, *memory, out)
        spares[size].append(memory)

    return run


@helper
def has_room(stack: Stack, candidates: int, words: int) -> bool:
    return candidates < len(stack.items) and (candidates + 1) * words <= len(stack.bits)


@helper
def meet_dense(source: Occurrences, item: int, others: int, min_count: int, stack: Stack) -> int:
    """Stack those of the first `others` items that are frequent with a dense item, and count them."""
    words, size = source.words, 0
    for other in range(others):
        count = intersect(stack.bits, size * words, source.bits, item * words, other * words, words)
        stack.items[size] = other
        stack.counts[size] = count
        size += count >= min_count and other != item
    return size


@helper
def gather(layout: Layout, item: int, whole: bool, scratch: Scratch) -> int:
    """Copy the lines of the item's baskets, or only those of more frequent items, and count them.

    With the lines in one flat run, no later pass has to guess where a basket ends.
    """
    starts, items, firsts, occurrences, ahead = layout
    first, last, size = firsts[item], firsts[item + 1], 0
    for at in range(first, last):
        if at + 2 * _LOOK_AHEAD < len(occurrences):
            prefetch(starts, occurrences[np.uint64(at + 2 * _LOOK_AHEAD)])
            soon = starts[np.uint32(occurrences[np.uint64(at + _LOOK_AHEAD)])]
            prefetch(items, soon)
            prefetch(items, soon + LANES - 1)
        basket = occurrences[np.uint64(at)]
        start = starts[np.uint32(basket)]
        length = starts[np.uint32(basket + 1)] - start if whole else ahead[np.uint64(at)]
        copy_lanes(scratch.lines, size, items, start, length)
        fill_lanes(scratch.owners, size, at - first, length)
        size += length
    return size


@helper
def elect(scratch: Scratch, lines: int, others: int, min_count: int, stack: Stack) -> int:
    """Stack the items that are frequent in the gathered lines, in ascending order, and count them."""
    gathered, _, tally, _, marks, _ = scratch
    for line in range(lines):
        tally[np.uint32(gathered[line])] += 1
    size = 0
    if others <= 4 * lines:
        for other in range(others):
            stack.items[np.uint64(size)] = other
            stack.counts[np.uint64(size)] = tally[other]
            size += tally[other] >= min_count
            tally[other] = 0
    else:  # Too few lines to look at every item.
        for line in range(lines):
            item = gathered[line]
            marks[np.uint32(item >> 6)] |= np.int64(tally[np.uint32(item)] >= min_count) << (item & 63)
        for word in range((others + 63) >> 6):
            while marks[word]:
                stack.items[size] = 64 * word + lowest_bit(marks[word])
                stack.counts[size] = tally[stack.items[size]]
                marks[word] &= marks[word] - 1
                size += 1
        for line in range(lines):
            tally[np.uint32(gathered[line])] = 0
    return size


@helper
def keep_stacked(scratch: Scratch, lines: int, size: int, stack: Stack) -> int:
    """Keep only the lines of the stacked items, as their places on the stack, and count them."""
    gathered, owners, _, slots, _, _ = scratch
    for slot in range(size):
        slots[np.uint32(stack.items[slot])] = slot + 1
    kept = 0
    for line in range(lines):
        place = slots[np.uint32(gathered[line])]
        gathered[np.uint64(kept)] = place - 1
        owners[np.uint64(kept)] = owners[line]
        kept += place > 0
    for slot in range(size):
        slots[np.uint32(stack.items[slot])] = 0
    return kept


@helper
def mark_baskets(scratch: Scratch, lines: int, size: int, words: int, bits: Ints) -> None:
    """Fill the bit sets of the `size` stacked items from their lines."""
    gathered, owners = scratch.lines, scratch.owners
    for word in range(size * words):
        bits[word] = 0
    for line in range(lines):
        owner = owners[line]
        bits[np.uint64(gathered[line] * words + (owner >> 6))] |= 1 << (owner & 63)


@helper
def pairs_pay(size: int, words: int, lines: int, baskets: int, room: int) -> bool:
    """Compare rough costs in nanoseconds: intersecting all pairs, and counting those that occur."""
    intersecting = size * size * (1.0 + 0.6 * words / BLOCK)
    return size * size <= 2 * room and intersecting > 2.0 * lines * lines / baskets + 12.0 * lines


@helper
def count_pairs(scratch: Scratch, lines: int, size: int, pairs: Ints) -> None:
    """Count the pairs of stacked items into a triangle: places `a > b` are at `a * (a - 1) // 2 + b`."""
    gathered, owners = scratch.lines, scratch.owners
    for cell in range(size * (size - 1) // 2):
        pairs[cell] = 0
    start = 0
    for line in range(1, lines):
        if owners[line] != owners[line - 1]:
            start = line
        row = np.int64(gathered[line]) * (gathered[line] - 1) >> 1
        for earlier in range(start, line):
            pairs[np.uint64(row + gathered[np.uint64(earlier)])] += 1
