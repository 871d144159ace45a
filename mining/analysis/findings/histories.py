"""How often two items would share a basket if each customer's purchases were dealt among their own trips.

Tastes change, as when a baby arrives, so a long history is first cut into spells of neighbouring trips.
In a spell, a customer took an item on k trips. Those are taken to be drawn with odds in proportion to basket
size, which is conditional Poisson sampling. A trip's chance is then close to `x / (1 + x (k - 1) / k)`, with
`x` its size times a scale that makes the chances add up to k. That is exact for one purchase, and for an item
that is bought on every trip. The scale depends only on the spell and k, so one table serves every pair.
"""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from mining.analysis.chance.model import Chance
from mining.core.compiling import inline, kernel
from mining.core.sparse import Ints
from mining.measures import Floats

_MOST_TRIPS_IN_SPELL = 30
_CLOSE_ENOUGH = 1e-4


class Meetings(NamedTuple):
    """For some pairs, sums over the spells that have both items, and neither on every trip.

    No other can tell a trip from a taste: with a single basket, whatever is bought is bought together.
    """

    together: Floats
    mean: Floats
    variance: Floats
    # The sum of each customer's squared gap between count and mean: the variance with customers as units.
    squares: Floats
    # The count if each purchase of one item had come with the other, as far as there are any.
    most: Floats


def has_histories(chance: Chance) -> bool:
    """Whether any customer is known to have come twice."""
    return (
        chance.visits is not None
        and chance.visits.filter(pl.col("customer") >= 0)["customer"].is_duplicated().any()
    )


def within_customers(chance: Chance, left: Ints, right: Ints) -> Meetings:
    """The meetings of pairs of item ids, in baskets that have customers."""
    assert chance.visits is not None
    customers, spells = chance.visits["customer"].to_numpy(), _spells(chance.visits)
    sizes = chance.sizes * (customers >= 0)
    trips = np.bincount(spells)
    firsts = np.cumsum(trips) - trips
    width = sizes.max() + 1
    kinds, repeats = np.unique(spells * width + sizes, return_counts=True)
    scales = np.zeros(chance.n + 1)
    _solve(np.searchsorted(kinds, np.arange(len(trips) + 1) * width), kinds % width, repeats, scales)

    # The commoner item is tallied once for all its pairs, and only the rarer one's baskets are walked.
    swap = (chance.counts[left] < chance.counts[right]) | (
        (chance.counts[left] == chance.counts[right]) & (left < right)
    )
    common, rare = np.where(swap, right, left), np.where(swap, left, right)
    order = np.argsort(common, kind="stable")
    pairs = np.array([order, common[order], rare[order]], np.int64)
    # With the baskets numbered spell by spell, each item's list has a spell's trips in one run.
    by_spell = np.argsort(spells, kind="stable")
    by_item = chance.by_basket[by_spell].T.tocsr()
    index = by_item.indptr.astype(np.int64), by_item.indices.astype(np.uint32)
    baskets = spells[by_spell], sizes[by_spell], scales
    about = customers[by_spell[firsts]].astype(np.int64), firsts, trips, np.bincount(spells, sizes)
    scratch = np.full(chance.n, -1, np.int32), np.zeros(len(trips), np.int64)
    sums = np.zeros((5, len(left)))
    _sum_spells(index, baskets, about, pairs, scratch, sums)
    return Meetings(*sums)


def _spells(visits: pl.DataFrame) -> Ints:
    """Number each basket's spell, in the order of the customers.

    A customer with no times has one spell. The baskets of no customer share one, which is never counted.
    """
    customer, trips = pl.col("customer").cast(pl.Int64), pl.len().cast(pl.Int64)
    parts = (trips - 1) // _MOST_TRIPS_IN_SPELL + 1
    earlier = pl.col("time").cast(pl.Int64).rank("min").fill_null(1).cast(pl.Int64) - 1
    part = pl.when(customer >= 0).then((earlier * parts // trips).over("customer")).otherwise(0)
    spell = (customer * len(visits) + part).rank("dense").cast(pl.Int64) - 1
    return visits.select(spell).to_series().to_numpy().copy()


@inline
def _chance(weight: float, times: int) -> float:
    return min(weight / (1 + weight * (times - 1) / times), 1.0)


@kernel
def _solve(starts: Any, sizes: Any, repeats: Any, scales: Any) -> None:
    """Each spell's scale for 1, 2, ... purchases, from its distinct basket sizes, by Newton's method.

    It goes into `scales` at the number of earlier spells' trips plus the number of purchases.
    """
    first = 0
    for spell in range(len(starts) - 1):
        trips = filled = 0
        for place in range(starts[spell], starts[spell + 1]):
            trips += repeats[place]
            filled += repeats[place] * (sizes[place] > 0)
        # The sum of chances is concave in the scale, so from below the steps never overshoot.
        scale = 0.0
        for times in range(1, filled + 1):
            short = 1.0
            while short > _CLOSE_ENOUGH:
                short, slope = float(times), 0.0
                for place in range(starts[spell], starts[spell + 1]):
                    share = _chance(scale * sizes[place], times)
                    short -= repeats[place] * share
                    if share < 1:
                        slope += repeats[place] * sizes[place] * (1 - share * (times - 1) / times) ** 2
                if short > _CLOSE_ENOUGH:
                    scale += short / slope
            scales[first + times] = scale
        first += trips


@kernel
def _sum_spells(index: Any, baskets: Any, about: Any, pairs: Any, scratch: Any, out: Any) -> None:
    """`marks` names the common item in its baskets, and `taken` counts those baskets for each spell."""
    (starts, holders), (spells, sizes, scales), (customers, firsts, trips, lines) = index, baskets, about
    marks, taken = scratch
    for pair in range(pairs.shape[1]):
        row, common, rare = pairs[0, pair], pairs[1, pair], pairs[2, pair]
        if pair == 0 or common != pairs[1, pair - 1]:
            for place in range(starts[common], starts[common + 1]):
                marks[holders[place]] = common
                taken[spells[holders[place]]] += 1
        end, customer, gap = starts[rare], -1, 0.0
        while end < starts[rare + 1]:
            start, spell = end, spells[holders[end]]
            while end < starts[rare + 1] and spells[holders[end]] == spell:
                end += 1
            own, times, n = end - start, taken[spell], trips[spell]
            if customers[spell] < 0 or times == 0 or times == n or own == n:
                continue
            if customers[spell] != customer:
                out[3, row] += gap**2
                customer, gap = customers[spell], 0.0
            # The rare item fills one place in each of its baskets, so the other places get more.
            scale = scales[firsts[spell] + times] * lines[spell] / (lines[spell] - own)
            for place in range(start, end):
                met = marks[holders[place]] == common
                share = _chance(scale * (sizes[holders[place]] - 1), times)
                out[0, row] += met
                out[1, row] += share
                out[2, row] += share * (1 - share) * (n - own) / (n - 1)
                gap += met - share
            out[4, row] += min(own, times)
        out[3, row] += gap**2
        if pair + 1 == pairs.shape[1] or common != pairs[1, pair + 1]:
            for place in range(starts[common], starts[common + 1]):
                taken[spells[holders[place]]] = 0
