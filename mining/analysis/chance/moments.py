"""Sums over customers, or over days, from which the variance of any share or comparison of shares follows.

A share is `hits` among `trials`: the baskets that hold some items, among those that hold some others or among
all. A smooth function of such totals varies as the sum over units of a weighted total squared, which is the
sandwich estimate (Liang and Zeger 1986). So it is enough to keep the sums of products of each unit's totals.

Each pattern walks its own baskets once, so time grows in proportion to the lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mining.baskets import Baskets
from mining.core.compiling import helper, kernel, popcount, stopped
from mining.core.job import Job
from mining.core.rows import Rows
from mining.core.sparse import Ints
from mining.measures import Floats
from mining.search.counting import by_anchor, equal_parts, holders_of

# A unit has four totals: its hits and trials in one group, and its hits and trials in all the groups.
# These products of two are kept for each group. Summed over the groups, three of them give the other three.
PRODUCTS = [(0, 0), (0, 1), (1, 1), (0, 2), (0, 3), (1, 2), (1, 3)]
_SUMMED = {(2, 2): (0, 2), (2, 3): (0, 3), (3, 3): (1, 3)}
_STAGE = "Counting by customer and day"


class Shares(NamedTuple):
    """Patterns: the baskets that hold `items`, `among` those that hold other items, or else among all."""

    items: Rows
    among: Rows | None = None


@dataclass(frozen=True, eq=False)
class Moments:
    """For one kind of unit. Moments of parts of the data add up, if no unit lies in two parts."""

    # [pattern, group, figure]: hits, trials, then the sums of `PRODUCTS`.
    sums: Floats
    # [pattern, 1]: the number of units with a trial.
    units: Floats

    @classmethod
    def of(cls, hits: NDArray[Any], trials: NDArray[Any]) -> Self:
        """Those of one pattern, from its totals as [unit, group]. They may be any amounts, such as sales."""
        totals = hits, trials, hits.sum(axis=1, keepdims=True), trials.sum(axis=1, keepdims=True)
        figures = np.broadcast_arrays(hits, trials, *(totals[a] * totals[b] for a, b in PRODUCTS))
        return cls(np.sum(figures, axis=1).T[None], np.array([[np.count_nonzero(totals[3])]], np.float64))

    @classmethod
    def of_trials(cls, units: Ints, groups: Ints, n_groups: int, hits: NDArray[Any]) -> Self:
        """Those of one pattern, from its trials: each one's unit, group, and whether it is a hit."""
        distinct, places = np.unique(units, return_inverse=True)
        cells, size = places * n_groups + groups, len(distinct) * n_groups
        return cls.of(*(np.bincount(cells, weights, size).reshape(-1, n_groups) for weights in (hits, None)))

    @classmethod
    def joined(cls, patterns: Sequence[Self]) -> Self:
        """The patterns of several, one after another."""
        return cls(np.vstack([one.sums for one in patterns]), np.vstack([one.units for one in patterns]))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.sums + other.sums, self.units + other.units)

    @property
    def hits(self) -> Floats:
        return self.sums[..., 0]

    @property
    def trials(self) -> Floats:
        return self.sums[..., 1]

    def squares(self, hits: Any = 0, trials: Any = 0, rest_hits: Any = 0, rest_trials: Any = 0) -> Floats:
        """The sum over units of a square: that of its totals in a group, and in the rest, with these weights.

        With the gradient of an estimate as weights, this is its variance. All are as [pattern, group].
        """
        weights = hits - rest_hits, trials - rest_trials, rest_hits, rest_trials
        used, total = [np.any(weight) for weight in weights], np.zeros(self.hits.shape)
        for (one, other), product in self._products.items():
            if used[one] and used[other]:
                total += (1 if one == other else 2) * weights[one] * weights[other] * product
        return np.maximum(total, 0)

    @cached_property
    def _products(self) -> dict[tuple[int, int], Floats]:
        kept = dict(zip(PRODUCTS, np.moveaxis(self.sums[..., 2:], 2, 0).copy(), strict=True))
        ones = np.ones((self.sums.shape[1], 1))
        return kept | {product: kept[part] @ ones for product, part in _SUMMED.items()}


class _Way(NamedTuple):
    """One kind of unit. A cell is a unit's baskets in one group, and units are numbered on from the cells."""

    # [basket]: its cell, unit and group.
    places: Ints
    # The sums of `Moments`.
    sums: Floats
    units: Floats
    # By [cell or unit], if every basket is a trial and otherwise 0: its baskets, and a unit's first cell.
    sizes: Floats
    firsts: Ints
    # By [cell].
    groups: Ints


def moments(
    baskets: Baskets, units: Sequence[Ints], groups: Ints, n_groups: int, shares: Shares, job: Job
) -> list[Moments]:
    """The moments of some `shares`, for each way to number the baskets' `units`.

    `groups` numbers the baskets from 0, and -1 leaves one out. A pattern with an empty `among` is skipped.
    """
    items, among = shares
    ways = job.map(_STAGE, lambda numbers: _way(numbers, groups, n_groups, shares), units)
    if ways and len((among or items).ids):
        order, anchors = by_anchor(baskets, among or items)
        holders = job.run(_STAGE, lambda: holders_of(baskets, anchors, np.flatnonzero(groups >= 0)))
        given = among or Rows.from_sizes(np.zeros(len(items), np.int64), items.ids[:0])
        rows = baskets.rows.starts, baskets.rows.ids
        asked = given.starts, given.ids, items.starts, items.ids

        def walk(part: slice) -> None:
            room = baskets.counts[anchors[part]].max()
            tallies = tuple(
                (way, np.empty((room, 3), np.uint32), np.column_stack([np.zeros(len(way.sizes)), way.sizes]))
                for way in ways
            )
            _walk(rows, holders, asked, (order[part], anchors[part]), tallies, job.stop)

        job.map(_STAGE, walk, equal_parts(baskets, anchors, job.threads))
    return [Moments(way.sums, way.units) for way in ways]


def _way(units: Ints, groups: Ints, n_groups: int, shares: Shares) -> _Way:
    kept, n_units = groups >= 0, int(units.max(initial=0)) + 1
    keys = units[kept] * np.int64(n_groups) + groups[kept]
    sums = np.zeros((len(shares.items), n_groups, 2 + len(PRODUCTS)))
    with_trials = np.zeros((len(shares.items), 1))
    # Only the cells that occur are numbered, since there may be thousands of groups.
    occurring, cells, counts = np.unique(keys, return_inverse=True, return_counts=True)
    owners, cell_groups = np.divmod(occurring, n_groups)
    sizes, firsts = np.zeros(len(occurring) + n_units), np.zeros(len(occurring) + n_units + 1, np.int64)
    if shares.among is None:
        of_unit = np.bincount(owners, counts, n_units)
        # These sums of trials alone are the same for every pattern.
        for column, figures in (1, counts), (4, counts**2), (8, counts * of_unit[owners]):
            sums[..., column] = np.bincount(cell_groups, figures, n_groups)
        with_trials[:] = np.count_nonzero(of_unit)
        sizes[:] = np.append(counts, of_unit)
        firsts[len(occurring) :] = np.searchsorted(owners, np.arange(n_units + 1))
    places = np.zeros((len(groups), 3), np.uint32)
    places[kept] = np.column_stack([cells, units[kept] + len(sizes) - n_units, groups[kept]])
    return _Way(places, sums, with_trials, sizes, firsts, cell_groups)


@kernel
def _walk(rows: Any, holders: Any, asked: Any, part: Any, tallies: Any, stop: Any) -> None:
    """As in counting, the other items that are asked about become bit sets over each anchor's baskets."""
    (starts, ids), (firsts, ends, all_holders) = rows, holders
    order, anchors = part
    given_starts, given_ids, item_starts, item_ids = asked
    slots = np.zeros(len(firsts), np.int32)
    first = 0
    while first < len(order) and not stopped(stop):
        anchor, last, used = anchors[first], first, 2
        slots[:] = 0
        slots[anchor] = 1
        while last < len(order) and anchors[last] == anchor:
            pattern = order[last]
            used = _give_slots(slots, given_ids[given_starts[pattern] : given_starts[pattern + 1]], used)
            used = _give_slots(slots, item_ids[item_starts[pattern] : item_starts[pattern + 1]], used)
            last += 1
        baskets = all_holders[firsts[anchor] : ends[anchor]]
        bits = np.zeros((used, (len(baskets) + 63) >> 6), np.int64)
        for at in range(len(baskets)):
            bits[1, at >> 6] |= 1 << (at & 63)
            if used > 2:
                for entry in range(starts[baskets[at]], starts[baskets[at] + 1]):
                    bits[slots[ids[entry]], at >> 6] |= 1 << (at & 63)
        # The anchor's baskets are visited again and again, so their places are brought close together.
        for way, places, _ in tallies:
            for at in range(len(baskets)):
                for column in range(3):
                    places[at, column] = way.places[baskets[at], column]
        hits, trials = np.empty((2, len(baskets)), np.uint32)
        for pattern in order[first:last]:
            given = given_ids[given_starts[pattern] : given_starts[pattern + 1]]
            items = item_ids[item_starts[pattern] : item_starts[pattern + 1]]
            n_trials = _holding(bits, slots, given, given[:0], trials) if len(given) else 0
            n_hits = _holding(bits, slots, given, items, hits)
            for way, places, tally in tallies:
                _add(way, places, pattern, hits[:n_hits], trials[:n_trials], tally)
        first = last


@helper
def _give_slots(slots: Any, items: Any, used: int) -> int:
    for item in items:
        if slots[item] == 0:
            slots[item] = used
            used += 1
    return used


@helper
def _holding(bits: Any, slots: Any, some: Any, others: Any, found: Any) -> int:
    """Put into `found` the anchor's baskets that hold all of both lists of items, and count them."""
    size = 0
    for at in range(bits.shape[1]):
        word = bits[1, at]
        for item in some:
            word &= bits[slots[item], at]
        for item in others:
            word &= bits[slots[item], at]
        while word:
            found[size] = (at << 6) + popcount(~word & (word - 1))
            word &= word - 1
            size += 1
    return size


@helper
def _add(way: Any, places: Any, pattern: int, hits: Any, trials: Any, tally: Any) -> None:
    """Add one pattern's sums. `tally` has the hits and trials of each cell and unit, and is left as it was.

    A sum over units of hits times anything is the sum over hits of their unit's anything. Likewise trials.
    """
    sums = way.sums[pattern]
    for basket in trials:
        way.units[pattern, 0] += tally[places[basket, 1], 1] == 0
        tally[places[basket, 0], 1] += 1
        tally[places[basket, 1], 1] += 1
    for basket in hits:
        tally[places[basket, 0], 0] += 1
        tally[places[basket, 1], 0] += 1
    for basket in hits:
        cell, unit, group = places[basket, 0], places[basket, 1], places[basket, 2]
        sums[group, 0] += 1
        sums[group, 2] += tally[cell, 0]
        sums[group, 3] += tally[cell, 1]
        sums[group, 5] += tally[unit, 0]
        sums[group, 6] += tally[unit, 1]
        for other in range(way.firsts[unit], way.firsts[unit + 1]):
            sums[way.groups[other], 7] += way.sizes[other]
    for basket in trials:
        cell, unit, group = places[basket, 0], places[basket, 1], places[basket, 2]
        sums[group, 1] += 1
        sums[group, 4] += tally[cell, 1]
        sums[group, 7] += tally[unit, 0]
        sums[group, 8] += tally[unit, 1]
    for basket in hits:
        tally[places[basket, 0], 0] = tally[places[basket, 1], 0] = 0
    for basket in trials:
        tally[places[basket, 0], 1] = tally[places[basket, 1], 1] = 0
