"""Where customers go from their first order to their second, by the main item of each."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mining.analysis.overview.item_tables import ItemTable
from mining.analysis.repeating.orders import Orders
from mining.baskets import Baskets
from mining.core.sparse import Ints
from mining.text.words import counted, percent

OTHER, NO_ORDER = "(another item)", "(no second order)"
_ITEMS = 6


@dataclass(frozen=True, eq=False, repr=False)
class Flow(ItemTable):
    """A row for each `first` and `second` main item, with `customers` and their `share` of the first's."""

    within: int = 0
    by_sales: bool = False
    coverage: str = ""

    @property
    def sentence(self) -> str:
        total = int(self.frame["customers"].sum())
        if not total:
            return f"No customer can be followed for {counted(self.within, 'day')} after their first order."
        back = total - int(self.frame.filter(second=NO_ORDER)["customers"].sum())
        return (
            f"Of {counted(total, 'customer')} who can be followed for {counted(self.within, 'day')}, "
            f"{percent(back / total)} ({back:,}) ordered again. An order is shown by its "
            f"{'largest line' if self.by_sales else 'commonest item'}."
        )


def flow(orders: Orders) -> Flow:
    """Only those who can be followed for the whole time count, so that every figure is a plain count."""
    whole, names = orders.waits.whole, orders.first.names
    first = _main_items(orders.first)[whole]
    second, ended = _main_items(orders.second)[whole], orders.waits.ended[whole]
    starts = _commonest(first, _ITEMS)
    ends = np.union1d(starts, _commonest(second[ended & np.isin(first, starts)], _ITEMS // 2))

    def named(ids: Ints, shown: Ints) -> pl.Series:
        return pl.Series(ids).replace_strict(
            shown, names.gather(shown), default=OTHER, return_dtype=pl.String
        )

    steps = pl.select(
        first=named(first, starts),
        second=pl.when(pl.lit(ended)).then(named(second, ends)).otherwise(pl.lit(NO_ORDER)),
    )
    customers = pl.col("customers")
    table = steps.group_by("first", "second").agg(customers=pl.len().cast(pl.Int64))
    table = table.with_columns(share=customers / customers.sum().over("first")).sort(
        pl.col("first") == OTHER, -customers.sum().over("first"), "first", -customers, "second"
    )
    return Flow(table, orders.first.catalog, orders.waits.within, orders.first.has("amount"), orders.coverage)


def _main_items(orders: Baskets) -> Ints:
    """Each order's largest line, with ties going to the commoner item, or -1 for an empty order."""
    rows = orders.rows
    amounts = orders.lines["amount"].fill_null(0).to_numpy() if orders.has("amount") else rows.ids * 0
    order = np.lexsort((orders.counts[rows.ids], amounts, rows.owners))
    main = np.full(len(rows), -1, np.int64)
    main[rows.sizes > 0] = rows.ids[order[rows.starts[1:][rows.sizes > 0] - 1]]
    return main


def _commonest(ids: Ints, most: int) -> Ints:
    counts = np.bincount(ids[ids >= 0])
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
