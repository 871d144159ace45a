"""Small made-up shops with customers, and any baskets as plain lines to check results against."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from mining.baskets import Baskets

START = datetime(2024, 1, 1)


def shop(receipts):
    """Baskets from (customer, day, items). Days count from `START`. A day or a customer may be None."""
    customers, days, items = zip(*receipts, strict=True)
    times = [None if day is None else START + timedelta(float(day)) for day in days]
    info = pl.DataFrame({"time": times, "customer": customers}, {"time": pl.Datetime, "customer": pl.String})
    plain = Baskets.from_lists(items)
    return Baskets(plain.rows, plain.catalog, info)


def lines_of(baskets):
    """A row per line, with its `item`, its basket's `number`, and all that is known of both."""
    owners = np.repeat(np.arange(len(baskets)), np.diff(baskets.rows.starts))
    lines = pl.DataFrame({"number": owners, "item": baskets.names.gather(baskets.rows.ids)})
    lines = lines.hstack(baskets.info[owners]) if baskets.info.width else lines
    lines = lines.hstack(baskets.lines) if baskets.lines.width else lines
    return lines.with_columns(day=pl.col("time").dt.date()) if "time" in lines else lines
