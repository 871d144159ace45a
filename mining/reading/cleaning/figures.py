"""What each line comes to in quantity and money, after returns and voids."""

import numpy as np
import polars as pl

from mining.baskets import merge_lines
from mining.reading.column import Column, Ids, Mask, first_rows
from mining.reading.detect.status import CANCELLED, NO_SALE, RETURN, VOID, marked_as
from mining.reading.options import FIGURES, ReadOptions
from mining.reading.table import Table
from mining.reading.values.numbers import parse_numbers


def line_figures(table: Table, options: ReadOptions) -> pl.DataFrame:
    """Each row's `quantity`, `amount` and `cost`, as far as the columns give them."""
    given = {
        role: table[name].parsed(parse_numbers, options.decimal or ".").gather(table[name].codes)
        for role in FIGURES
        for name in options.columns(role)
    }
    quantity = pl.col("quantity") if "quantity" in given else pl.lit(1.0)

    def signed(total: pl.Expr) -> pl.Expr:
        # Tills differ on whether a return's money is negative too.
        return pl.when(quantity < 0).then(-total.abs()).otherwise(total)

    figures = {"quantity": quantity} if "quantity" in given else {}
    if "amount" in given or "price" in given:
        figures["amount"] = signed(pl.col("amount") if "amount" in given else pl.col("price") * quantity)
    if "cost" in given or "unit_cost" in given:
        figures["cost"] = signed(pl.col("cost") if "cost" in given else pl.col("unit_cost") * quantity)
    elif "profit" in given and "amount" in figures:
        figures["cost"] = figures["amount"] - pl.col("profit")
    return pl.DataFrame(given).select(**figures)


def with_status(figures: pl.DataFrame, status: Column, baskets: Ids, items: Ids) -> tuple[pl.DataFrame, Mask]:
    """The figures with returns made negative, and the lines that were no sale, which are worth nothing."""
    if not marked_as(status, NO_SALE).any():
        return figures, np.zeros(len(status), np.bool_)
    status = _for_whole_orders(status, baskets)
    returns, undone, voids = (marked_as(status, words) for words in (RETURN, CANCELLED, VOID))
    if voids.any():
        entries = merge_lines(baskets + 1, items + 1, 0)[1]
        takes_back = np.bincount(entries, ~voids)[entries] > 0
        returns, undone = returns | (voids & takes_back), undone | (voids & ~takes_back)
    # Where the till has made a line negative itself, the sale that it takes back is another line.
    for name in {"quantity", "amount"} & {*figures.columns}:
        negative = (figures[name] < 0).fill_null(False).to_numpy()
        returns, undone = returns | (undone & negative), undone & ~negative
    unknown = pl.repeat(None, len(status), dtype=pl.Float64, eager=True)
    quantities = figures.get_column("quantity", default=unknown).alias("quantity")
    quantities = quantities.fill_null(1).zip_with(pl.Series(returns), quantities)
    signed = [
        (-figure.abs()).zip_with(pl.Series(returns), figure).set(pl.Series(undone), 0.0)
        for figure in (quantities, *figures.drop("quantity", strict=False))
    ]
    return pl.DataFrame(signed), undone


def _for_whole_orders(status: Column, baskets: Ids) -> Column:
    """Shop exports give an order's status on its first line only."""
    first = first_rows(baskets, int(baskets.max()) + 2)
    openings = np.where(baskets < 0, np.arange(len(baskets)), first[baskets])
    once = status.filled[openings].all() and status.filled.sum() == len(np.unique(openings))
    return status.take(openings) if once else status
