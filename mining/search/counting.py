"""Count given itemsets, in all baskets or in each group of them.

An itemset can occur only in the baskets of its rarest item, its anchor. For each anchor, the other items that
are asked about become bit sets over just those baskets, so that a count is a few ANDs and a popcount.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.baskets import Baskets
from mining.core.compiling import kernel, popcount, stopped
from mining.core.job import Job
from mining.core.rows import Rows

# About a millisecond of work: a smaller task would cost more to hand over than to do.
_LEAST_TASK = 1_000_000


def holding(baskets: Baskets, ids: Sequence[int] | NDArray[Any]) -> NDArray[np.bool_]:
    """Which baskets hold all of these items."""
    wanted = np.unique(np.asarray(ids, np.int32))
    entries = np.flatnonzero(np.isin(baskets.rows.ids, wanted, kind="sort"))
    owners = np.searchsorted(baskets.rows.starts, entries, side="right") - 1
    return np.bincount(owners, minlength=len(baskets)) == len(wanted)


def count_by_group(
    baskets: Baskets,
    itemsets: Rows,
    groups: NDArray[Any] | None = None,
    n_groups: int | None = None,
    job: Job | None = None,
) -> NDArray[np.int64]:
    """`counts[itemset, group]`: how many baskets of the group hold the itemset.

    `groups` numbers each basket's group from 0, and a negative number leaves the basket out. With no groups
    the result has one column. Every basket holds the empty itemset.
    """
    job = job or Job()
    groups = np.zeros(len(baskets), np.int32) if groups is None else np.array(groups, np.int32)
    if groups.shape != (len(baskets),):
        raise ValueError("There must be one group number for each basket.")
    group_sizes = np.bincount(groups[groups >= 0], minlength=n_groups or 1)
    counts = np.zeros((len(itemsets), len(group_sizes)), np.int64)
    counts[itemsets.sizes == 0] = group_sizes
    if not len(itemsets.ids):
        return counts

    order, anchors = by_anchor(baskets, itemsets)
    by_group = np.argsort(groups, kind="stable")[len(baskets) - group_sizes.sum() :]
    rows, asked = (baskets.rows.starts, baskets.rows.ids), (itemsets.starts, itemsets.ids)
    holders = job.run("Counting", lambda: holders_of(baskets, anchors, by_group))

    def count(part: slice) -> None:
        _count(rows, groups, holders, asked, order[part], anchors[part], counts, job.stop)

    job.map("Counting", count, equal_parts(baskets, anchors, job.threads))
    return counts


def by_anchor(baskets: Baskets, itemsets: Rows) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The non-empty itemsets, arranged so that those with one anchor are neighbours, and their anchors."""
    by_rarity = np.argsort(baskets.counts, kind="stable")
    ranks = np.argsort(by_rarity).astype(np.min_scalar_type(len(by_rarity)))  # Narrow keys sort by radix.
    filled = np.flatnonzero(itemsets.sizes)
    rarest = np.minimum.reduceat(ranks[itemsets.ids], itemsets.starts[filled])
    order = np.argsort(rarest, kind="stable")
    return filled[order], by_rarity[rarest[order]]


def holders_of(baskets: Baskets, anchors: NDArray[np.int64], order: NDArray[np.int64]) -> Any:
    """`(firsts, ends, holders)`: of the baskets in `order`, an anchor's are `holders[firsts[a]:ends[a]]`."""
    room = np.zeros(len(baskets.counts) + 1, np.int64)
    room[anchors + 1] = baskets.counts[anchors]
    return _holders((baskets.rows.starts, baskets.rows.ids), order, np.cumsum(room))


def equal_parts(baskets: Baskets, anchors: NDArray[np.int64], threads: int) -> list[slice]:
    """Stretches of equal work: an anchor's baskets are read once, and each itemset takes its words."""
    basket_size = len(baskets.rows.ids) / max(len(baskets), 1)
    opens = np.diff(anchors, prepend=-1) != 0
    work = np.cumsum(baskets.counts[anchors] * (opens * basket_size + 1 / 32) + 10)
    shares = np.linspace(0, work[-1], min(int(work[-1] / _LEAST_TASK), 8 * threads) + 2)[1:-1]
    cuts = np.unique([0, *np.searchsorted(work, shares), len(anchors)])
    return [slice(start, end) for start, end in pairwise(cuts)]


@kernel
def _holders(rows: Any, by_group: Any, firsts: Any) -> Any:
    """For each item that has room in `firsts`, its baskets in the order of `by_group`."""
    starts, ids = rows
    holders = np.empty(firsts[-1], np.int32)
    ends = firsts.copy()
    for basket in by_group:
        for entry in range(starts[basket], starts[basket + 1]):
            item = ids[entry]
            if ends[item] < firsts[item + 1]:
                holders[ends[item]] = basket
                ends[item] += 1
    return firsts, ends, holders


@kernel
def _count(
    rows: Any, groups: Any, holders: Any, asked: Any, order: Any, anchors: Any, counts: Any, stop: Any
) -> None:
    firsts, ends, baskets = holders
    starts, ids = asked
    slots = np.zeros(len(firsts), np.int32)  # Each item's row of bits. Row 0 takes those not asked about.
    first = 0
    while first < len(order) and not stopped(stop):
        anchor, last, used = anchors[first], first, 1
        while last < len(order) and anchors[last] == anchor:
            for entry in range(starts[order[last]], starts[order[last] + 1]):
                if slots[ids[entry]] == 0:
                    slots[ids[entry]] = used
                    used += 1
            last += 1
        bits, word_groups = _project(rows, groups, baskets[firsts[anchor] : ends[anchor]], slots, used)
        for itemset in order[first:last]:
            _tally(bits, word_groups, slots, ids[starts[itemset] : starts[itemset + 1]], counts[itemset])
        for itemset in order[first:last]:
            for entry in range(starts[itemset], starts[itemset + 1]):
                slots[ids[entry]] = 0
        first = last


@kernel
def _project(rows: Any, groups: Any, baskets: Any, slots: Any, used: int) -> Any:
    """A bit for each item slot and each of `baskets`, and the group of each word, as no word has two."""
    starts, ids = rows
    places = np.empty(len(baskets), np.int64)
    place = 0
    for at in range(len(baskets)):
        if at and groups[baskets[at]] != groups[baskets[at - 1]]:
            place = (place + 63) & ~63
        places[at] = place
        place += 1
    bits = np.zeros((used, (place + 63) >> 6), np.int64)
    word_groups = np.zeros(bits.shape[1], np.int32)
    for at in range(len(baskets)):
        basket, word, bit = baskets[at], places[at] >> 6, 1 << (places[at] & 63)
        word_groups[word] = groups[basket]
        for entry in range(starts[basket], starts[basket + 1]):
            bits[slots[ids[entry]], word] |= bit
    return bits, word_groups


@kernel
def _tally(bits: Any, word_groups: Any, slots: Any, itemset: Any, counts: Any) -> None:
    common, words = bits[0], bits.shape[1]
    for word in range(words):
        common[word] = -1
    for item in itemset:
        row = bits[slots[item]]
        for word in range(words):
            common[word] &= row[word]
    if len(counts) == 1:
        total = 0
        for word in range(words):
            total += popcount(common[word])
        counts[0] = total
    else:
        for word in range(words):
            counts[word_groups[word]] += popcount(common[word])
