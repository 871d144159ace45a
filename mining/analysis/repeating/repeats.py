"""For each item: its buyers, the share who buy it again, and the days until they do."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.overview.days import NO_DAY
from mining.analysis.overview.item_tables import ItemTable, categories_beside
from mining.analysis.repeating.curves import Curves, Waits
from mining.analysis.repeating.visits import Visits
from mining.baskets import Baskets
from mining.core.job import Job
from mining.text.words import counted

FEW_BUYERS, TOO_NEW = "few buyers", "too new"
# Fewer customers than this are too few to judge an item by.
ENOUGH_BUYERS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Repeats(ItemTable):
    """A row per item, the days `within` which a repeat counts, and the `coverage` of the known customers."""

    within: int = 0
    coverage: str = ""

    @property
    def sentence(self) -> str:
        return (
            f"The share of an item's buyers who buy it again within {counted(self.within, 'day')}. "
            "It is an estimate, which allows for those who first bought it too late to tell."
        )


def repeats(baskets: Baskets, within: int | None = None, job: Job | None = None) -> Repeats:
    """How many of each item's buyers buy it again, and how soon. `baskets` needs customers and dates.

    A repeat is a purchase on a later day, at most `within` days after the customer's first. By default that
    is as long as half of all first purchases can be followed. `job` is as in `shortlist`.

    Columns, with the most widely bought item first: `item`, `buyers`, `repeaters` (seen to repeat so far),
    `repeat_rate` (Kaplan-Meier, allowing for those whom the end of the data cuts short) with the 95% limits
    `repeat_rate_low` and `repeat_rate_high`, `median_days` (by when half of those who repeat have done so),
    `caution` ("few buyers", "too new" or null), and any categories.

    >>> import mining
    >>> days = ["2024-03-01", "2024-03-01", "2024-03-08", "2024-03-30"]
    >>> sales = {"receipt": [1, 2, 3, 4], "customer": ["a", "b", "a", "c"], "item": "tea", "date": days}
    >>> found = mining.repeats(mining.read_baskets(pl.DataFrame(sales), item="item"))
    >>> found.to_polars().select("item", "buyers", "repeat_rate", "median_days").rows(), found.within
    ([('tea', 3, 0.5, 7)], 29)
    """
    job = job_for(baskets, job)
    found = job.run("Following customers", lambda: by_item(baskets, Visits.dated(baskets), within))
    table = categories_beside(found.frame, baskets).filter(pl.col("buyers") > 0)
    return replace(found, frame=table.sort("buyers", descending=True, maintain_order=True))


def by_item(baskets: Baskets, visits: Visits, within: int | None = None) -> Repeats:
    """The same for every item id in order. Without dates there are buyers, but no rates."""
    n_items = len(baskets.names)
    items, first, second = visits.purchases(baskets.rows, n_items)
    buyers = np.bincount(items, minlength=n_items)
    if not (dated := first != NO_DAY).all():
        items, first, second = items[dated], first[dated], second[dated]
    waits = Waits.of(first, second, visits.days.last, within)
    table = Curves.of(waits, items, n_items).summary()
    few = pl.lit(buyers) < ENOUGH_BUYERS
    late = (pl.col("followed") < ENOUGH_BUYERS / 2) & pl.col("repeat_rate").is_not_null()
    table = table.select(
        baskets.names,
        pl.Series("buyers", buyers),
        pl.col("returns").alias("repeaters"),
        pl.exclude("returns", "followed"),
        caution=pl.when(few).then(pl.lit(FEW_BUYERS)).when(late).then(pl.lit(TOO_NEW)),
    )
    return Repeats(table, baskets.catalog, waits.within, visits.customers.coverage)
