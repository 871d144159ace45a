"""How often two things would share a basket if only basket size, store range and season linked them.

Plain lift expects `count(a) * count(b) / N`. That is far too few on a real till, where big baskets hold more
of everything and two products may be stocked in the same few stores or months.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy import sparse

from mining.analysis.chance.quick import meeting_rate
from mining.analysis.chance.strata import Strata
from mining.analysis.chance.units import customers_of, numbered
from mining.analysis.people import Customers
from mining.baskets import Baskets
from mining.core.rows import Rows
from mining.core.sparse import Ints, incidence, singles
from mining.measures import Floats
from mining.search.pairs import Pairs

# Counts some sides in each group.
Counting = Callable[[Rows, Strata], sparse.csr_array]

# The largest basket of a band is at most this many times the smallest.
_BAND_WIDTH = 1.25
# A store or month gets a band of its own from this many baskets, and there are at most so many such bands.
_LEAST_CELL, _MOST_CELLS = 50, 300
# Below this expected count, noise is far larger than what those bands would add.
_LEAST_TO_REFINE = 20
# In groups of a few baskets a real excess cannot be told from the group, and most of it stays with chance.
_MOST_ABSORBED = 0.1


class Expected(NamedTuple):
    """The mean and variance of the number of baskets that hold both sides."""

    mean: Floats
    variance: Floats

    @classmethod
    def poisson(cls, mean: Floats) -> Self:
        return cls(mean, mean)


class Chance:
    """The model of one set of baskets. `groupings` numbers each basket's store and month, where known.

    `visits` has each basket's `time`, or null, and its `customer` as `people.Customers` numbers them.
    """

    def __init__(
        self,
        rows: Rows,
        width: int,
        groupings: Sequence[Ints],
        customers: Ints | None,
        visits: pl.DataFrame | None = None,
    ) -> None:
        self.n, self.sizes, self.customers, self.visits = len(rows), rows.sizes, customers, visits
        self.by_basket = incidence(rows, width)
        self.by_item = self.by_basket.T.tocsr()
        self.counts = np.diff(self.by_item.indptr).astype(np.int64)
        self.bands = Strata(self.by_item, self.sizes, _bands(self.sizes))
        self.groupings = [Strata(self.by_item, self.sizes, groups) for groups in groupings]

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        info = baskets.info
        groupings = [info["store"]] if baskets.has("store") else []
        groupings += [info["time"].dt.truncate("1mo")] if baskets.has("time") else []
        numbers = [numbered(column) for column in groupings]
        visits = None
        if baskets.has("customer"):
            times = info.get_column("time", default=None)
            visits = pl.DataFrame({"customer": Customers.of(baskets).numbers}).with_columns(time=times)
        return cls(baskets.rows, len(baskets.names), numbers, customers_of(baskets), visits)

    @property
    def nbytes(self) -> int:
        """About how much memory it takes: two matrices of the lines, and a few numbers for each basket."""
        return 16 * self.by_item.nnz + 64 * self.n

    @property
    def most_groups(self) -> int:
        """The most groups by which `expect` has a side counted at once."""
        return len(self.bands) + max(
            (max(len(grouping), _MOST_CELLS) for grouping in self.groupings), default=0
        )

    def holding(self, *items: int) -> Ints:
        """The baskets that hold all of these items."""
        starts, baskets = self.by_item.indptr, self.by_item.indices
        lists = (baskets[starts[item] : starts[item + 1]] for item in items)
        return reduce(lambda some, others: np.intersect1d(some, others, assume_unique=True), lists)

    def counts_beside(self, *items: int) -> Ints:
        """For each other item, the number of baskets that hold it and all of these."""
        counts = np.bincount(self.by_basket[self.holding(*items)].indices, minlength=len(self.counts))
        counts[list(items)] = 0
        return counts

    def among_commonest(self, items: int) -> Pairs:
        """All pairs, even those never bought together, of the items that most often share a basket."""
        accompanied = self.by_item @ (self.sizes > 1).astype(np.int64)
        top = np.argsort(-accompanied, kind="stable")[: min(items, np.count_nonzero(accompanied))]
        return self.among(np.sort(top))

    def among(self, items: Ints) -> Pairs:
        """All pairs of a few items, whose ids ascend."""
        ids = items.astype(np.int32)
        first, second = np.triu_indices(len(ids), 1)
        together = (self.by_item[ids] @ self.by_item[ids].T).toarray()
        return Pairs(ids[first], ids[second], together[first, second])

    def given(self, item: int) -> "Chance":
        """The model of the baskets that hold `item`, with that item taken out."""
        kept = self.holding(item)
        ids = self.by_basket[kept].indices
        rows = Rows.from_sizes(self.sizes[kept] - 1, ids[ids != item])
        customers = None if self.customers is None else self.customers[kept]
        return Chance(
            rows, len(self.counts), [grouping.groups[kept] for grouping in self.groupings], customers
        )

    def expect_items(self, left: Ints, right: Ints, counts: Ints, generous: bool = True) -> Expected:
        """`expect` for pairs of item ids."""
        items = singles(np.arange(len(self.counts)))
        return self.expect(
            items, lambda sides, strata: strata.tally[sides.ids], left, right, counts, generous
        )

    def expect(
        self, sides: Rows, count: Counting, left: Ints, right: Ints, counts: Ints, generous: bool = True
    ) -> Expected:
        """What chance gives for each `left` side with its `right` side, which meet in `counts` baskets.

        A test for excess must not expect too little, so a `generous` answer keeps only those corrections
        that raise it. A test for shortage takes them as they come.
        """
        sides, left, right = _used(sides, left, right)
        by_band = count(sides, self.bands)
        banded = self.bands.meetings(sides, by_band, left, right)[:2]
        plain = self._plain(by_band.sum(axis=1)[np.array([left, right])])
        figures = np.where(generous & (plain.mean > banded[0]), plain, banded)

        rate = meeting_rate(self.sizes)
        unlinked = _apart_from(counts, plain.mean * self.n * rate, rate)
        for grouping in self.groupings:
            linked = grouping.overlap(count(sides, grouping), left, right)[0]
            factor = _factor(_apart_from(counts, linked, grouping.absorbed), unlinked)
            figures *= np.maximum(factor, 1) if generous else factor

        rows = np.flatnonzero((figures[0] >= _LEAST_TO_REFINE) & stands_out(counts, Expected(*figures)))
        if len(rows) and self._crossings:
            refined = self._refine(
                count, *_used(sides, left[rows], right[rows]), counts[rows], banded[0, rows]
            )
            figures[:, rows] *= np.maximum(refined / figures[0, rows], 1)
        return Expected(*figures)

    def unevenness(self, left: Ints, right: Ints) -> Floats:
        """How much the chance of the other item varies over the baskets of the left, and of the right item.

        These are coefficients of variation, from basket size, store and month together.
        """
        counts, spread = self.counts[np.array([left, right])], np.ones((2, len(left)))
        for strata in self.bands, *self.groupings:
            sums = strata.overlap(strata.tally, left, right)
            spread *= _factor(sums[1:] * counts, sums[0] ** 2)
        return np.sqrt(np.maximum(spread - 1, 0))

    def _plain(self, counts: Ints) -> Expected:
        """What plain lift expects, from the counts of the left sides and of the right sides."""
        left, right = counts / max(self.n, 1)
        mean = self.n * left * right
        return Expected(mean, mean * (1 - left) * (1 - right) * self.n / max(self.n - 1, 1))

    def _refine(
        self, count: Counting, sides: Rows, left: Ints, right: Ints, counts: Ints, banded: Floats
    ) -> Floats:
        """The expected count with bands split by store, and by month.

        In a small range, one store's baskets of five are not another's, and no single factor captures that.
        """
        refined = banded.copy()
        for crossing in self._crossings:
            mean, _, diluted = crossing.meetings(sides, count(sides, crossing), left, right)
            refined *= _factor(_apart_from(counts, mean, _factor(diluted, mean)), banded)
        return refined

    @cached_property
    def _crossings(self) -> list[Strata]:
        cells = (_split(self.bands.groups, grouping.groups) for grouping in self.groupings)
        return [
            Strata(self.by_item, self.sizes, groups) for groups in cells if groups.max() >= len(self.bands)
        ]


def stands_out(counts: Ints, expected: Expected) -> np.ndarray:
    """Which counts are over a standard deviation above chance. No other can pass a test for excess."""
    return counts - expected.mean > np.sqrt(expected.variance)


def _used(sides: Rows, left: Ints, right: Ints) -> tuple[Rows, Ints, Ints]:
    """Only the sides that these pairs use, and the pairs in their numbering."""
    used = np.zeros(len(sides), np.bool_)
    used[left] = used[right] = True
    places = np.cumsum(used) - 1
    return sides.take(np.flatnonzero(used)), places[left], places[right]


def _apart_from(counts: Ints, mean: Floats, absorbed: Floats | float) -> Floats:
    """The mean without the pair's own pull on it: a group of n baskets takes 1/n of an excess for chance."""
    absorbed = np.minimum(absorbed, _MOST_ABSORBED)
    return np.maximum(mean - absorbed * counts, 0) / (1 - absorbed)


def _factor(above: Floats, below: Floats) -> Floats:
    """A correction, which is none where there is nothing to correct."""
    return np.divide(above, below, out=np.ones(above.shape), where=below > 0)


def _bands(sizes: Ints) -> Ints:
    """Number the bands that occur. Band 0 has the baskets of under two items, which can hold no pair."""
    steps = (np.log(np.maximum(sizes, 1)) / np.log(_BAND_WIDTH)).astype(np.int64)
    occurs = np.bincount(steps, minlength=1) > 0
    occurs[0] = False
    return np.cumsum(occurs)[steps]


def _split(bands: Ints, groups: Ints) -> Ints:
    """The bands, with a group's baskets set apart in each band where it has enough."""
    width = bands.max() + 1
    cells = groups * width + bands
    baskets = np.bincount(cells, bands > 0)
    apart = baskets >= _LEAST_CELL
    apart[np.argsort(-baskets, kind="stable")[_MOST_CELLS:]] = False
    return np.where(apart[cells], width - 1 + np.cumsum(apart)[cells], bands)
