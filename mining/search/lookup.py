"""Finding an itemset, or one of its subsets, among many in constant time.

An itemset's fingerprint is the sum of its items' random numbers, so dropping an item is one subtraction. One
64-bit sum picks a slot in a hash table and a second, independent one is compared there. A look-up meets a
wrong match with a chance of about 2**-63.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.instructions import prefetch
from mining.algorithms.kernels.problem import Ints
from mining.algorithms.kernels.tasks import spread
from mining.baskets import Baskets
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job
from mining.core.rows import Rows
from mining.errors import InputError
from mining.search.counting import count_by_group

_GROUP = 32  # Rows whose slots are fetched from memory together.
_ROWS_AT_ONCE = 1 << 20


class Index(NamedTuple):
    """`keys` has two random numbers for each item. A row of `slots` is a tag and a value, or 0 if empty."""

    keys: NDArray[np.int64]
    slots: NDArray[np.int64]

    @classmethod
    def of(cls, rows: Rows, values: Ints, items: int, job: Job) -> Self:
        """An index from each row to its value, which is positive."""
        keys = np.random.PCG64(0).random_raw((items, 2)).view(np.int64)
        index = cls(keys, np.zeros((_capacity(len(rows)), 2), np.int64))
        sums = np.empty((_GROUP, 2), np.int64)
        for first in range(0, len(rows), _ROWS_AT_ONCE):  # One thread at a time can write to the table.
            job.report("Indexing itemsets", first / len(rows))
            _insert(index, rows.starts[first:], rows.ids, values[first : first + _ROWS_AT_ONCE], sums)
        return index

    def find(self, rows: Rows) -> NDArray[np.int64]:
        """The value of each row, or 0."""
        values = np.empty(len(rows), np.int64)
        _find_all(self, rows.starts, rows.ids, values)
        return values


@dataclass(frozen=True, eq=False)
class Counter:
    """Tells the count of any itemset: from the mined ones if it is among them, or else from the baskets."""

    rows: Rows
    counts: NDArray[np.int64]
    n: int
    item_counts: NDArray[np.int64]
    baskets: Baskets | None

    @cached_property
    def _built(self) -> list[Index]:
        return []

    def index(self, job: Job) -> Index:
        if not self._built:
            self._built.append(Index.of(self.rows.widened(), self.counts, len(self.item_counts), job))
        return self._built[0]

    @property
    def nbytes(self) -> int:
        """With the index, whether it is built yet or not."""
        return self.rows.nbytes + self.counts.nbytes + 16 * _capacity(len(self.rows))

    def count(self, rows: Rows, job: Job) -> NDArray[np.int64]:
        counts, sizes = self.index(job).find(rows), rows.sizes
        counts[sizes == 0] = self.n
        counts[sizes == 1] = self.item_counts[rows.ids[rows.starts[:-1][sizes == 1]]]
        if len(missing := np.flatnonzero((counts == 0) & (sizes > 1))):
            wanted = rows.take(missing)
            firsts, copies = self._distinct(wanted, job)
            counts[missing] = self._count_in_baskets(wanted.take(firsts), job)[copies]
        return counts

    def knowing(self, rows: Rows, job: Job) -> Self:
        """A counter that has these itemsets, which occur, in its index too."""
        new = rows.take(self._distinct(rows, job)[0])
        counts = np.concatenate([self.counts, self._count_in_baskets(new, job)])
        return replace(self, rows=Rows.joined([self.rows, new]), counts=counts)

    def _distinct(self, rows: Rows, job: Job) -> tuple[Ints, Ints]:
        """One row of each kind, and for every row the place of its kind among those."""
        numbers = np.arange(len(rows))
        models = Index.of(rows, numbers + 1, len(self.item_counts), job).find(rows) - 1
        return np.flatnonzero(models == numbers), np.cumsum(models == numbers)[models] - 1

    def _count_in_baskets(self, rows: Rows, job: Job) -> NDArray[np.int64]:
        if self.baskets is None:
            raise InputError("This needs the count of an itemset that was not kept. Mine the baskets again.")
        return count_by_group(self.baskets, rows, job=job)[:, 0]


def unextended(rows: Rows, counts: Ints, items: int, same_count: bool, job: Job) -> NDArray[np.bool_]:
    """Which itemsets are no other's subset by one item: with `same_count` the closed, else the maximal."""
    index = Index.of(rows, np.arange(1, len(rows) + 1), items, job)
    kept = np.ones(len(rows), np.bool_)

    def strike(first: int, last: int) -> None:
        _strike_subsets(index, rows.starts, rows.ids, counts, first, last, same_count, kept, job.stop)

    spread(job, "Comparing itemsets", strike, rows.starts)
    return kept


def _capacity(rows: int) -> int:
    return 1 << (rows * 3 // 2 + 1).bit_length()


@helper
def fingerprint(keys: Ints, ids: Ints, first: int, last: int) -> tuple[int, int]:
    place = tag = 0
    for at in range(first, last):
        item = np.uint32(ids[np.uint64(at)])
        place += keys[item, 0]
        tag += keys[item, 1]
    return place, tag


@helper
def slot_of(slots: Ints, place: int, tag: int) -> int:
    """The slot that has this fingerprint, or the empty one where it belongs."""
    slot = place & (len(slots) - 1)
    while slots[np.uint64(slot), 0] != tag and slots[np.uint64(slot), 1]:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@bare
def _insert(index: Index, starts: Ints, ids: Ints, values: Ints, sums: Ints) -> None:
    keys, slots = index
    for first in range(0, len(values), _GROUP):
        size = len(values) - first if first + _GROUP > len(values) else _GROUP
        for row in range(size):
            sums[row, 0], sums[row, 1] = fingerprint(keys, ids, starts[first + row], starts[first + row + 1])
            prefetch(slots, 2 * (sums[row, 0] & (len(slots) - 1)))
        for row in range(size):
            slot = slot_of(slots, sums[row, 0], sums[row, 1])
            slots[slot, 0], slots[slot, 1] = sums[row, 1], values[first + row]


@bare
def _find_all(index: Index, starts: Ints, ids: Ints, values: Ints) -> None:
    for row in range(len(values)):
        place, tag = fingerprint(index.keys, ids, starts[row], starts[row + 1])
        values[row] = index.slots[slot_of(index.slots, place, tag), 1]


@bare
def _strike_subsets(
    index: Index,
    starts: Ints,
    ids: Ints,
    counts: Ints,
    first: int,
    last: int,
    same_count: bool,
    kept: Ints,
    stop: Ints,
) -> None:
    keys, slots = index
    for row in range(first, last):
        place, tag = fingerprint(keys, ids, starts[row], starts[row + 1])
        for item in ids[starts[row] : starts[row + 1]]:
            subset = slots[slot_of(slots, place - keys[item, 0], tag - keys[item, 1]), 1] - 1
            if subset >= 0 and (not same_count or counts[subset] == counts[row]):
                kept[subset] = False
        if stopped(stop):
            return
