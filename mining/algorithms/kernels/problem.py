"""What an algorithm is given: the baskets reduced to their frequent items, in the layouts it asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.instructions import LANES, aligned_words, words_for
from mining.algorithms.kernels.tasks import spread
from mining.core.compiling import bare
from mining.core.job import Job
from mining.core.rows import Rows

Ints = NDArray[Any]

_STRETCH_LINES = 1 << 17  # Few enough for a stretch to be turned around in the processor's cache.


class Limits(NamedTuple):
    """The inclusive bounds on an itemset. Its value is the sum of `values` over its items."""

    min_count: int
    min_length: int
    max_length: int
    min_value: int
    values: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Census:
    """Baskets cut into stretches that threads can work on apart, with the item counts of each stretch."""

    baskets: Rows
    edges: list[int]
    tallies: NDArray[np.int32]

    @classmethod
    def take(cls, baskets: Rows, items: int, job: Job) -> Self:
        stretches = max(len(baskets.ids) // max(_STRETCH_LINES, 8 * items), 1)
        cuts = np.searchsorted(baskets.starts, np.arange(stretches) * (len(baskets.ids) // stretches))
        # Two threads never write to the same word of a bit set.
        edges = [*(cuts // 64 * 64).tolist(), len(baskets)]
        census = cls(baskets, edges, np.zeros((stretches, items), np.int32))

        def count(part: int) -> None:
            _tally(
                baskets.ids[baskets.starts[edges[part]] : baskets.starts[edges[part + 1]]],
                census.tallies[part],
            )

        census.each_stretch("Counting items", count, job)
        return census

    def each_stretch(self, stage: str, work: Callable[[int], object], job: Job) -> None:
        lines = self.baskets.starts[self.edges]
        spread(job, stage, lambda first, last: [work(part) for part in range(first, last)], lines)

    def holding(self, ids: Ints, job: Job) -> Self:
        """The census of the baskets that hold all of these items."""
        wanted = np.isin(np.arange(len(self.counts)), ids)
        lines = np.flatnonzero(wanted[self.baskets.ids])
        owners, held = np.unique(np.searchsorted(self.baskets.starts, lines, "right") - 1, return_counts=True)
        return self.take(self.baskets.take(owners[held == len(ids)]), len(self.counts), job)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return self.tallies.sum(axis=0, dtype=np.int64)

    @cached_property
    def ranking(self) -> NDArray[np.int32]:
        """The item ids, most frequent first."""
        keys = np.sort(-self.counts << 32 | np.arange(len(self.counts)))
        return (keys & 0xFFFFFFFF).astype(np.int32)


class Layout(NamedTuple):
    """`ahead` tells, for each occurrence, how many items stand before the item in that basket."""

    starts: NDArray[np.int64]
    items: NDArray[np.int32]
    firsts: NDArray[np.int64]
    occurrences: NDArray[np.int32]
    ahead: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Problem:
    """Items are numbered from 0, most frequent first; `ids` leads back to the baskets' own item ids.

    A layout is built on first use, through the pool, so ask for it before starting tasks.
    """

    census: Census
    ids: NDArray[np.int32]
    limits: Limits
    job: Job
    # Items that decide whether an itemset is closed or maximal, but may not be part of one.
    barred: NDArray[np.bool_]
    # Only the number of patterns is wanted, so `collect` keeps none.
    rehearsal: bool = False

    @property
    def n(self) -> int:
        return len(self.census.baskets)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return self.census.counts[self.ids]

    @property
    def rows(self) -> Rows:
        """The items of each basket, ascending."""
        return Rows(self.layout.starts, self.layout.items[:-LANES])

    @property
    def occurrences(self) -> Rows:
        """The baskets of each item, ascending."""
        return Rows(self.layout.firsts, self.layout.occurrences)

    @cached_property
    def layout(self) -> Layout:
        """Both `rows` and `occurrences`. Turning the baskets around twice sorts them without comparing."""
        census, lines = self.census, int(self.counts.sum())
        numbers = np.full(len(census.counts), len(self.ids), np.int32)
        numbers[self.ids] = np.arange(len(self.ids))
        firsts = np.concatenate([[0], np.cumsum(self.counts)])
        # Mapping fresh pages costs more than filling them, and one large block gets huge pages sooner.
        occurrences, ahead, items = np.split(np.empty(3 * lines + LANES, np.int32), [lines, 2 * lines])
        layout = Layout(np.empty(self.n + 1, np.int64), items, firsts, occurrences, ahead)
        layout.starts[-1] = lines
        tallies = census.tallies[:, self.ids].astype(np.int64)
        before = np.cumsum(tallies, axis=0) - tallies

        def turn(part: int) -> None:
            first, last = census.edges[part : part + 2]
            starts = census.baskets.starts[first : last + 1]
            kept, owners = np.empty((2, starts[-1] - starts[0] + 1), np.int32)
            ends = np.empty(last - first, np.int32)
            offset = before[part].sum()
            size = _renumber(starts, census.baskets.ids, numbers, len(self.ids), kept, owners, ends)
            cursors = firsts[:-1] + before[part]
            _turn(kept[:size], owners, ends, first, offset, cursors, tallies[part], layout)

        census.each_stretch("Preparing baskets", turn, self.job)
        return layout

    def bit_sets(self, items: int) -> NDArray[np.int64]:
        """For each of the first `items` items, a bit for every basket: `words_for(n)` words each."""
        census, words = self.census, words_for.py_func(self.n)
        bits = aligned_words(items * words)
        bits.reshape(items, words)[:, self.n // 64 :] = 0

        def mark(part: int) -> None:
            first, last = census.edges[part : part + 2]
            pending = np.zeros(len(census.counts), np.int64)
            starts = census.baskets.starts[first : last + 1]
            _mark(starts, census.baskets.ids, self.ids[:items], pending, bits[first // 64 :], words)

        if items:
            census.each_stretch("Preparing baskets", mark, self.job)
        return bits


@bare
def _tally(ids: Ints, counts: Ints) -> None:
    for line in range(len(ids)):
        counts[np.uint32(ids[line])] += 1


@bare
def _renumber(starts: Ints, ids: Ints, numbers: Ints, rare: int, kept: Ints, owners: Ints, ends: Ints) -> int:
    """List the lines of frequent items with their baskets, and where each basket's lines end."""
    size = 0
    for basket in range(len(starts) - 1):
        for line in range(starts[basket], starts[basket + 1]):
            item = numbers[np.uint32(ids[np.uint64(line)])]
            kept[np.uint64(size)] = item
            owners[np.uint64(size)] = basket
            size += item != rare
        ends[basket] = size
    return size


@bare
def _turn(
    kept: Ints, owners: Ints, ends: Ints, first: int, offset: int, cursors: Ints, tally: Ints, layout: Layout
) -> None:
    """Deal one stretch's lines out to their items, then back to their baskets in the order of the items."""
    starts, items, _, occurrences, ahead = layout
    for line in range(len(kept)):
        item = np.uint32(kept[line])
        occurrences[np.uint64(cursors[item])] = first + owners[line]
        cursors[item] += 1
    start = offset
    for basket in range(len(ends)):
        starts[first + basket] = start
        start = offset + ends[basket]
        ends[basket] = 0
    for number in range(len(cursors)):
        for at in range(cursors[number] - tally[number], cursors[number]):
            owner = occurrences[np.uint64(at)]
            place = ends[np.uint32(owner - first)]
            ends[np.uint32(owner - first)] = place + 1
            ahead[np.uint64(at)] = place
            items[np.uint64(starts[np.uint32(owner)] + place)] = number


@bare
def _mark(starts: Ints, ids: Ints, wanted: Ints, pending: Ints, bits: Ints, words: int) -> None:
    """Gather a word for every item, 64 baskets at a time, and keep those of the wanted items."""
    baskets = len(starts) - 1
    for basket in range(baskets):
        bit = 1 << (basket & 63)
        for line in range(starts[basket], starts[basket + 1]):
            pending[np.uint32(ids[np.uint64(line)])] |= bit
        if basket & 63 == 63 or basket == baskets - 1:
            for item in range(len(wanted)):
                bits[item * words + (basket >> 6)] = pending[wanted[item]]
                pending[wanted[item]] = 0
