"""How each item performs: what it sells, to how many, in what kind of basket, and since when."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.charges import Charges, charges_in
from mining.analysis.overview.days import Days, as_dates
from mining.analysis.overview.item_tables import ItemTable, categories_beside
from mining.analysis.repeating.repeats import TOO_NEW, by_item
from mining.analysis.repeating.visits import Visits
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import incidence
from mining.measures import Floats, divide, support
from mining.text.words import money, number

CHARGE, FEW_BASKETS, ONE_BASKET = "charge or placeholder", "few baskets", "one huge basket"
ENOUGH_BASKETS = 30
# A mean says little when a single basket makes up this share of it.
_DOMINANT_SHARE = 1 / 3
_MOST_COMPARED = 500


@dataclass(frozen=True, eq=False, repr=False)
class Scorecard(ItemTable):
    """A row per item. `usual_value` and `usual_size` are those of the basket that a line lies in, on average.

    `within` is the days in which a repeat counts, or 0, and `coverage` says whom the buyers stand for.
    """

    usual_value: float | None = None
    usual_size: float = 0
    currency: str = ""
    within: int = 0
    coverage: str = ""

    def sound(self) -> pl.DataFrame:
        """The commonest items whose baskets can be judged, with `worth`: their value, or else their size."""
        worth = pl.col("basket_size" if self.usual_value is None else "basket_value")
        rows = self.frame.filter(pl.col("caution").fill_null(TOO_NEW) == TOO_NEW, worth > 0)
        rows = rows.sort("baskets", descending=True, maintain_order=True).head(_MOST_COMPARED)
        return self.labelled(rows.select("item", "baskets", "reach", worth=worth))

    def words(self, worth: float) -> str:
        return f"{number(worth)} items" if self.usual_value is None else money(worth, self.currency)

    @property
    def sentence(self) -> str:
        if (rows := self.sound().sort("worth", maintain_order=True)).is_empty():
            return "No item has enough baskets and buyers to judge by."
        least, most = (
            f"{item}, at {self.words(worth)}" for item, worth in rows[[0, -1]]["item", "worth"].rows()
        )
        if len(rows) == 1:
            return f"Only one item's baskets can be judged: {most}."
        return (
            f"Among {len(rows):,} common items, the average basket is biggest with {most}, "
            f"and smallest with {least}."
        )


def scorecard(baskets: Baskets, job: Job | None = None) -> Scorecard:
    """The figures of each item in `baskets`, the best seller first. `job` is as in `shortlist`.

    Columns, each null where the data lacks what it needs: `item`, `baskets`, `reach` (their share of all),
    `sales`, `buyers` and `repeat_rate` (as in `repeats`), `basket_value` and `basket_size` (the mean sales
    and items of its whole baskets), `alone` and `alone_rate` (its baskets with no other product),
    `first_sold`, `last_sold`, `caution` (why the figures rest on too little, or null), and any categories.

    >>> import mining
    >>> sales = {"receipt": [1, 1, 2], "item": ["tea", "cake", "tea"], "amount": [2.0, 4.0, 2.0]}
    >>> table = mining.scorecard(mining.read_baskets(pl.DataFrame(sales), item="item")).to_polars()
    >>> table.select("item", "sales", "basket_value", "alone").rows()
    [('tea', 4.0, 4.0, 1), ('cake', 4.0, 6.0, 0)]
    """
    return job_for(baskets, job).run("Scoring items", lambda: _scorecard(baskets))


def _scorecard(baskets: Baskets) -> Scorecard:
    counts, charges = baskets.counts, charges_in(baskets)
    buying, within, coverage = _buying(baskets)
    takings, (sizes, alone) = _money(baskets), _company(baskets, charges)
    first, last = Days.of(baskets).on_sale(baskets)
    table = pl.select(
        baskets.names,
        baskets=counts,
        reach=support(n=len(baskets), ab=counts),
        sales=takings["sales"],
        buyers=buying["buyers"],
        repeat_rate=buying["repeat_rate"],
        basket_value=takings["basket_value"],
        basket_size=divide(sizes, counts),
        alone=alone.astype(np.int64),
        alone_rate=divide(alone, counts),
        first_sold=as_dates(first),
        last_sold=as_dates(last),
        caution=pl.when(pl.lit(charges.mask))
        .then(pl.lit(CHARGE))
        .when(pl.lit(counts < ENOUGH_BASKETS))
        .then(pl.lit(FEW_BASKETS))
        .when(takings["dominated"])
        .then(pl.lit(ONE_BASKET))
        .otherwise(buying["caution"]),
    )
    table = categories_beside(table, baskets).filter(counts > 0)
    table = table.sort("sales", "baskets", descending=True, nulls_last=True, maintain_order=True)
    value, size = (_usual(table, column) for column in ("basket_value", "basket_size"))
    return Scorecard(table, baskets.catalog, value, size or 0, baskets.currency, within, coverage)


def _buying(baskets: Baskets) -> tuple[pl.DataFrame, int, str]:
    """For each item id, what `repeats` says, as far as the data has customers and dates."""
    if not baskets.has("customer") or not len((visits := Visits.of(baskets)).customers):
        columns = {"buyers": pl.Int64, "repeat_rate": pl.Float64, "caution": pl.String}
        return pl.DataFrame(schema=columns).clear(len(baskets.names)), 0, ""
    found = by_item(baskets, visits)
    return found.frame, found.within if visits.days.known.any() else 0, found.coverage


def _money(baskets: Baskets) -> pl.DataFrame:
    """For each item id: `sales`, `basket_value`, and whether that is `dominated` by one basket."""
    rows, n_items = baskets.rows, len(baskets.names)
    if not baskets.has("amount"):
        columns = {"sales": pl.Float64, "basket_value": pl.Float64, "dominated": pl.Boolean}
        return pl.DataFrame(schema=columns).clear(n_items)
    amounts = baskets.lines["amount"]
    spent = incidence(rows, n_items, amounts.fill_null(0).to_numpy())
    priced = incidence(rows, n_items, amounts.is_not_null().to_numpy().astype(np.int32))
    values, holders = spent @ np.ones(n_items), incidence(rows, n_items).T
    # A basket with no known amount has no value, which is not a value of nothing.
    total, valued = holders @ values, holders @ (priced.sum(axis=1) > 0).astype(np.int32)
    largest = np.zeros(n_items)
    np.maximum.at(largest, rows.ids, np.repeat(values, rows.sizes))
    return pl.DataFrame(
        {
            "sales": np.where(priced.sum(axis=0) > 0, spent.sum(axis=0), np.nan),
            "basket_value": divide(total, valued),
            "dominated": largest > _DOMINANT_SHARE * total,
        }
    ).fill_nan(None)


def _company(baskets: Baskets, charges: Charges) -> tuple[Floats, Floats]:
    """For each item id: the items in all of its baskets, and the baskets that hold no other product."""
    table = incidence(baskets.rows, len(baskets.names))
    products = table @ (~charges.mask).astype(np.int32)
    figures = np.column_stack([baskets.rows.sizes, products == 1, products == 0]).astype(np.float64)
    sizes, one_product, no_product = (table.T @ figures).T
    return sizes, np.where(charges.mask, no_product, one_product)


def _usual(table: pl.DataFrame, column: str) -> float | None:
    """The mean over lines. Nearly every item beats the mean over baskets, since big ones hold more items."""
    weights = pl.col("baskets").filter(pl.col(column).is_not_null()).sum()
    return table.select(((pl.col(column) * pl.col("baskets")).sum() / weights).fill_nan(None)).item()
