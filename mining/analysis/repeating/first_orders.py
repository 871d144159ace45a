"""Which first purchase brings a second order.

Whoever starts with a big order is likelier to come back, and likelier to have any given item in it. Whoever
shows up early in the file is often an old customer. So an item's customers are set against those whose first
order was as big and came at about the same time, as in the test of Mantel and Haenszel (1959).
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from mining.analysis.arguments import job_for
from mining.analysis.chance.levels import FALSE_SHARE, p_cutoff
from mining.analysis.chance.model import Expected
from mining.analysis.chance.significance import excess_p
from mining.analysis.charges import charges_in
from mining.analysis.overview.item_tables import ItemTable, categories_beside
from mining.analysis.repeating.curves import Curves
from mining.analysis.repeating.orders import Orders
from mining.analysis.repeating.repeats import ENOUGH_BUYERS
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import Ints, incidence
from mining.measures import Floats, divide
from mining.text.words import counted, percent

BETTER, WORSE = "better", "worse"
# Customers are cut into at most this many cohorts by the day that they started, of at least this size.
_MOST_COHORTS, _LEAST_COHORT = 24, 200


@dataclass(frozen=True, eq=False, repr=False)
class FirstOrders(ItemTable):
    """A row per item. `rate` is the share of all `customers` who order again `within` so many days."""

    rate: float = 0
    customers: int = 0
    within: int = 0
    coverage: str = ""

    @property
    def sentence(self) -> str:
        start = (
            f"An estimated {percent(self.rate)} of all {counted(self.customers, 'customer')} order again "
            f"within {counted(self.within, 'day')} of their first order in this data."
        )
        if not len(self):
            return f"{start} No item is in {ENOUGH_BUYERS} first orders, so none can be judged."
        better, worse = (len(self.frame.filter(verdict=verdict)) for verdict in (BETTER, WORSE))
        if not better + worse:
            return (
                f"{start} Of {counted(len(self), 'item')}, none clearly brings back more of them, or fewer."
            )
        return (
            f"{start} Items that clearly bring back more of them: {better:,} of {len(self):,}. "
            f"Fewer: {worse:,}."
        )


def first_orders(
    baskets: Baskets, within: int | None = None, job: Job | None = None, *, include_charges: bool = False
) -> FirstOrders:
    """For each item in 20 first orders or more: how many of those customers order again, whatever they buy.

    `baskets` needs customers and dates. `within` and `job` are as in `repeats`, but the default also ends
    with the week in which three customers in four are back. Charges and placeholders are left out unless
    `include_charges`.

    Columns, with the clearly better items first and the clearly worse ones next: `item`, `customers`,
    `return_rate` with the 95% limits `return_rate_low` and `return_rate_high`, `overall_rate` (that of all
    customers), `returned` (seen to order again so far), `expected` (the same for customers who started at
    that time with an order of that size), `times_expected`, `p_value`, `verdict` ("better", "worse", or null
    if chance explains it), and any categories.

    >>> import mining
    >>> first = pl.DataFrame({"customer": range(1, 101), "item": ["beans", "mug"] * 50, "date": "2024-03-01"})
    >>> second = first.filter(item="beans").with_columns(date=pl.lit("2024-03-20"))
    >>> baskets = mining.read_baskets(pl.concat([first, second]).with_row_index("receipt"), item="item")
    >>> mining.first_orders(baskets).to_polars().select("item", "return_rate", "verdict").rows()
    [('beans', 1.0, 'better'), ('mug', 0.0, 'worse')]
    """
    job = job_for(baskets, job)
    charges = charges_in(baskets, include_charges)
    return job.run("Following customers", lambda: judged(Orders.of(baskets, charges, within)))


def judged(orders: Orders) -> FirstOrders:
    first, waits = orders.first, orders.waits
    rate = Curves.of(waits).summary()["repeat_rate"][0]
    own = Curves.of(waits.take(first.rows.owners), first.rows.ids, len(first.names)).summary()
    returned, tested = own["returns"].to_numpy(), first.counts >= ENOUGH_BUYERS
    expected, p_values = _against_their_like(orders, returned)
    clear = p_values <= p_cutoff(p_values[tested], int(tested.sum()), FALSE_SHARE / 2)
    table = own.select(
        first.names,
        pl.Series("customers", first.counts),
        pl.col("^repeat_rate.*$").name.replace("repeat", "return"),
        overall_rate=rate,
        returned="returns",
        expected=expected,
        times_expected=pl.Series(divide(returned, expected)).fill_nan(None),
        p_value=p_values,
    )
    # The verdict never contradicts the two rates that stand beside it.
    more, higher = pl.col("returned") > pl.col("expected"), pl.col("return_rate") > rate
    verdict = pl.when(more).then(pl.lit(BETTER)).otherwise(pl.lit(WORSE))
    table = table.with_columns(verdict=pl.when(pl.lit(clear) & (more == higher)).then(verdict))
    table = categories_beside(table, first).filter(tested)
    table = table.sort("verdict", "customers", descending=[False, True], nulls_last=True, maintain_order=True)
    return FirstOrders(table, first.catalog, rate, len(first), waits.within, orders.coverage)


def _against_their_like(orders: Orders, returned: Ints) -> tuple[Floats, Floats]:
    """For each item id, the returns that chance would give so far, and the two-sided p-value of its own."""
    first, waits, strata = orders.first, orders.waits, _strata(orders)
    sizes = np.bincount(strata)
    chances = Curves.of(waits, strata, len(sizes)).back_by(strata, waits.in_sight)
    holders = incidence(first.rows, len(first.names)).T.tocsr()
    expected = holders @ chances

    # An item's customers are drawn from their stratum without replacement, and are part of its rate.
    counts, spreads = (holders @ _sorted_into(strata, one) for one in (1.0, chances * (1 - chances)))
    scale = sparse.diags_array(1 / np.maximum(sizes - 1, 1))
    variance = (spreads @ scale) @ sizes - (spreads * counts @ scale).sum(axis=1)

    # One day's campaign may bring a crowd who are all alike. Then they count for fewer.
    days = orders.started - orders.started.min()
    strays, daily = (holders @ _sorted_into(days, one) for one in (waits.ended - chances, 1.0))
    usual = sparse.diags_array((returned - expected) / np.maximum(first.counts, 1))
    by_day = (strays - usual @ daily).power(2).sum(axis=1)
    effect = np.maximum(by_day / np.maximum(variance, 1), 1)

    more = returned >= expected
    seen, mean = (np.where(more, one, first.counts - one) / effect for one in (returned, expected))
    tail = excess_p(seen, Expected(mean, np.maximum(variance, 0) / effect))
    return expected, np.where(variance > 1e-9, np.minimum(2 * np.nan_to_num(tail, nan=1), 1), 1)


def _strata(orders: Orders) -> Ints:
    """A number for each customer's cohort and size of first order. Sizes go up by about two fifths a step."""
    cohorts = int(np.clip(len(orders.started) // _LEAST_COHORT, 1, _MOST_COHORTS))
    edges = np.quantile(orders.started, np.arange(1, cohorts) / cohorts)
    bands = (2 * np.log2(np.maximum(orders.first.rows.sizes, 1))).astype(np.int64)
    return bands * cohorts + np.searchsorted(edges, orders.started)


def _sorted_into(groups: Ints, values: Floats | float) -> sparse.csr_array:
    """A row per customer, with their value in the column of their group."""
    rows = np.arange(len(groups) + 1)
    return sparse.csr_array((np.full(len(groups), values), groups, rows), (len(groups), groups.max() + 1))
