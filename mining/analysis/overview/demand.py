"""When baskets are rung up, or when one item is bought."""

import polars as pl

from mining.baskets import Baskets
from mining.core.results import Table
from mining.measures import support
from mining.search.counting import holding


def demand_by_day(baskets: Baskets, item: str | None = None) -> Table:
    """For each `day` with trade: its `baskets`, the `count` that hold `item` (or all), and that `share`."""
    baskets.require("time")
    return _demand(baskets, item, day=pl.col("time").dt.date())


def demand_by_hour(baskets: Baskets, item: str | None = None) -> Table:
    """The same for each `weekday`, from 1 for Monday, and `hour`."""
    baskets.require("time", "hour")
    return _demand(baskets, item, weekday=pl.col("time").dt.weekday(), hour=pl.col("time").dt.hour())


def _demand(baskets: Baskets, item: str | None, **keys: pl.Expr) -> Table:
    holds = pl.lit(True) if item is None else pl.Series(holding(baskets, baskets.ids_of([item])))
    tally = (
        baskets.info.select(**keys, holds=holds)
        .drop_nulls()
        .group_by(list(keys))
        .agg(baskets=pl.len().cast(pl.Int64), count=pl.col("holds").sum().cast(pl.Int64))
    )
    return Table(tally.with_columns(share=support(n=tally["baskets"], ab=tally["count"])).sort(list(keys)))
