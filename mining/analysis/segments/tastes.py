"""What a segment buys more and less of: an item's share of its spend, against the other customers'.

A share of spend does not rise just because a segment's baskets are larger, as a share of baskets would.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from mining.analysis.arguments import job_for
from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.intervals import differ_p, ratio_interval
from mining.analysis.chance.levels import HANDFUL, LEAST_COMPARED, p_cutoff
from mining.analysis.chance.moments import PRODUCTS, Moments
from mining.analysis.chance.units import units_of
from mining.analysis.charges import charges_in
from mining.analysis.comparison.groups import count_items
from mining.analysis.derived import is_derived
from mining.analysis.people import coverage
from mining.analysis.segments.columns import with_segments, worth
from mining.analysis.segments.sizes import checked, groups_of, known_customers
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Table
from mining.core.sparse import Ints, incidence
from mining.errors import InputError
from mining.measures import Floats, divide
from mining.text.words import counted, listed, percent


@dataclass(frozen=True, eq=False, repr=False)
class Tastes(Table):
    """A row per item, the clearest differences first. `customers` has the segment's and the others'."""

    by: str
    segment: tuple[str, ...]
    customers: tuple[int, int]
    share: float
    measure: str  # What shares are of: "spend", or "items bought".
    coverage: str

    @property
    def sentence(self) -> str:
        own, others = self.customers
        start = (
            f"{counted(own, 'customer')} ({self.by} {listed(self.segment, 'or')}) against "
            f"{others:,} in the rest, with {percent(self.share)} of all their {self.measure}."
        )
        if min(self.customers) < HANDFUL:
            return f"{start} That is too few to tell taste from chance."
        items, (more, less) = counted(len(self), "item"), (len(self.movers(one)) for one in (True, False))
        if not more + less:
            return f"{start} Of {items}, none differs by more than chance."
        return f"{start} Of {items}, they buy more of {more:,} and less of {less:,}."

    def movers(self, more: bool) -> pl.DataFrame:
        return self.frame.filter("significant", (pl.col("index") > 100) == more)

    def clearest(self, top: int) -> pl.DataFrame:
        """So many of each direction, from the highest index to the lowest."""
        rows = pl.concat(self.movers(more).head(top) for more in (True, False))
        return rows.sort("index", descending=True, maintain_order=True)


def tastes(
    baskets: Baskets,
    by: str = "spend",
    segment: str | Iterable[str] = (),
    job: Job | None = None,
    *,
    include_charges: bool = False,
) -> Tastes:
    """Compare the customers whose value of `by` is among `segment` with all who have another value.

    `mining.segments` lists the columns and values. With no `segment`, it is the top fifth, the new
    customers, or else the value with the most baskets.
    Items in fewer than ten baskets are left out. `job` and `include_charges` are as in `shortlist`.

    Columns: `item`, `index` (100 is alike, 200 is twice the share), `index_low`, `index_high` (its 95%
    interval, over customers and days), `baskets`, `share` (of the segment's spend, or with no amounts of its
    items bought), `other_baskets`, `other_share`, `p_value`, `significant`.

    >>> import mining
    >>> baskets = mining.read_baskets("data/supermarket.parquet", customers="data/customers.csv")
    >>> "Diapers" in mining.tastes(baskets, "household", "Young family").head(5)["item"]
    True
    """
    job, baskets = job_for(baskets, job), with_segments(baskets)
    customers = known_customers(baskets)
    groups = groups_of(baskets, customers, checked(by, baskets))
    wanted = _wanted(segment, by, groups.labels) or (
        groups.labels[0 if is_derived(by, baskets) else groups.total().argmax()],
    )
    sides = np.append(~np.isin(groups.labels, wanted), -1).astype(np.int32)[groups.numbers]
    if not (sides == 0).any() or not (sides == 1).any():
        raise InputError(f"To compare, some customers must have {by} {listed(wanted, 'or')}, and some not.")
    members = [np.unique(customers.numbers[sides == side]) for side in (0, 1)]
    own, others = map(len, members)
    shown = ~charges_in(baskets, include_charges).mask
    frame, share = job.run("Comparing", lambda: _compared(baskets, sides, shown))
    if min(own, others) < HANDFUL:
        frame = frame.with_columns(significant=False)
    measure = "spend" if baskets.has("amount") else "items bought"
    return Tastes(
        frame,
        by,
        wanted,
        (own, others),
        share,
        measure,
        coverage(baskets, sides >= 0, len(np.union1d(*members))),
    )


def _wanted(segment: Any, by: str, known: list[str]) -> tuple[str, ...]:
    several = isinstance(segment, Iterable) and not isinstance(segment, str)
    wanted = tuple(map(str, segment if several else [segment]))
    if not known:
        raise InputError(f"No customer here has a value of {by}.", "by")
    if wanted and not set(wanted) & set(known):
        message = f"No customer here has {by} {listed(wanted, 'or')}. There are: {', '.join(known)}."
        raise InputError(message, "segment", known)
    return wanted


def _compared(baskets: Baskets, sides: Ints, shown: Any) -> tuple[pl.DataFrame, float]:
    """The table, and the segment's share of both sides' spend."""
    counts = count_items(baskets, sides.astype(np.int32), 2).T
    amounts = baskets.lines["amount"].fill_null(0).to_numpy() if baskets.has("amount") else None
    lines, whole = incidence(baskets.rows, len(baskets.names), amounts), worth(baskets)
    spent = np.array([(sides == side).astype(float) @ lines for side in (0, 1)])
    if not (totals := spent.sum(axis=1)).all():
        raise InputError("One side of the comparison has no sales.")
    ids = np.flatnonzero(shown & (counts.sum(axis=0) >= LEAST_COMPARED) & (spent.sum(axis=0) > 0))
    # Spend is counted in typical lines, so that it can be tested like a count. Uneven amounts are clumping.
    per_item, per_total = counts.sum(axis=0)[ids] / spent.sum(axis=0)[ids], counts.sum() / totals.sum()
    hits, trials = spent[:, ids] * per_item, np.repeat(totals[:, None] * per_total, len(ids), axis=1)
    weighted = lines[:, ids] @ sparse.diags_array(per_item)
    ways = [_moments(weighted, whole * per_total, units, sides) for units in units_of(baskets)]
    clumping, none = Clumping.of_change(ways, len(ids)), np.zeros((1, len(ids)))
    hits_tested, trials_tested = hits.round(), np.maximum(trials, hits).round()
    p_values = differ_p(hits_tested[0], trials_tested[0], hits_tested[1], trials_tested[1], clumping)
    low, high = ratio_interval(np.vstack([hits, none]), np.vstack([trials, none]), clumping.widening)
    shares = spent[:, ids] / totals[:, None]
    frame = pl.DataFrame(
        {
            "item": baskets.names.gather(ids).cast(baskets.dtype),
            "index": 100 * divide(*shares),
            "index_low": 100 * low,
            "index_high": 100 * high,
            "baskets": counts[0, ids],
            "share": shares[0],
            "other_baskets": counts[1, ids],
            "other_share": shares[1],
            "p_value": p_values,
            "significant": p_values <= p_cutoff(p_values, len(ids)),
        }
    )
    return frame.fill_nan(None).sort("p_value", maintain_order=True), float(totals[0] / totals.sum())


def _moments(hits: sparse.csr_array, trials: Floats, units: Ints, sides: Ints) -> Moments:
    """`Moments.of` for all items at once. `hits` is as [basket, item], and stays sparse."""
    shape, places = (int(units.max()) + 1, len(units)), [np.flatnonzero(sides == side) for side in (0, 1)]
    members = [sparse.csr_array((np.ones(len(rows)), (units[rows], rows)), shape) for rows in places]
    by_side = [(one @ hits, one @ trials) for one in members]
    both = by_side[0][0] + by_side[1][0], by_side[0][1] + by_side[1][1]

    def summed(one: Any, other: Any) -> Any:
        if one.ndim == other.ndim:
            return (one * other).sum(axis=0)
        return one @ other if one.ndim == 1 else other @ one

    sums = np.empty((hits.shape[1], 2, 2 + len(PRODUCTS)))
    for side, own in enumerate(by_side):
        totals = *own, *both
        figures = [one.sum(axis=0) for one in own] + [summed(totals[a], totals[b]) for a, b in PRODUCTS]
        sums[:, side] = np.column_stack(np.broadcast_arrays(*figures))
    return Moments(sums, np.full((hits.shape[1], 1), float(np.count_nonzero(both[1]))))
