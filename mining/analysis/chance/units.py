"""What varies independently: customers and days, and not baskets.

A household buys the same things week after week, and a day's weather or offer touches all of its baskets.
"""

import numpy as np
import polars as pl

from mining.analysis.people import GUEST
from mining.baskets import Baskets
from mining.core.sparse import Ints


def units_of(baskets: Baskets) -> list[Ints]:
    """Each basket's customer and its day, where the data has more than one."""
    columns = [_known_customers(baskets)] if baskets.has("customer") else []
    columns += [baskets.info["time"].dt.date()] if baskets.has("time") else []
    return [numbers for numbers in map(_each_its_own, columns) if len(numbers) and np.ptp(numbers)]


def customers_of(baskets: Baskets) -> Ints | None:
    """A number for each basket's customer, if the data has any."""
    return _each_its_own(_known_customers(baskets)) if baskets.has("customer") else None


def numbered(column: pl.Series) -> Ints:
    """A number from 1 for each distinct value, in order, and 0 for a missing one."""
    distinct = column.drop_nulls().unique().sort()
    places = range(1, len(distinct) + 1)
    return column.replace_strict(distinct, places, default=0, return_dtype=pl.Int64).to_numpy()


def _known_customers(baskets: Baskets) -> pl.Series:
    """Null for an id that says guest. One that is merely too busy may be a wholesaler, and stays one unit."""
    ids = baskets.info["customer"].cast(pl.String)
    distinct = ids.unique()
    guests = distinct.filter(distinct.str.contains(GUEST))
    return ids.replace(guests, None) if len(guests) else baskets.info["customer"]


def _each_its_own(column: pl.Series) -> Ints:
    """`numbered`, but a basket with no value is a unit of its own."""
    known = numbered(column)
    return np.where(known > 0, known, known.max(initial=0) + np.cumsum(known == 0))
