"""What each line comes to in quantity and money, as the file states it."""

import polars as pl

from mining.reading.column import Column
from mining.reading.options import FIGURES, ReadOptions
from mining.reading.table import Table
from mining.reading.values.numbers import parse_numbers


def line_figures(table: Table, options: ReadOptions) -> pl.DataFrame:
    """Each row's `quantity`, `amount` and `cost`, as far as the columns give them."""
    given = {role: numbers_in(table[name], options) for role in FIGURES for name in options.columns(role)}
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


def numbers_in(column: Column, options: ReadOptions) -> pl.Series:
    return column.parsed(parse_numbers, options.decimal or ".").gather(column.codes)
