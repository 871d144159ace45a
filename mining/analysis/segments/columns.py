"""The segments that need no customer table: fifths by spend, and new against returning."""

from datetime import date, timedelta
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.derived import FIFTHS, NEW, RETURNING, SHOPPER, SPEND, coded, column_for, is_derived
from mining.analysis.people import Customers
from mining.baskets import Baskets, expect_baskets

# Nobody is called new until this share of the existing customers can be expected to have been seen.
_SEEN = 0.95
_EPOCH = date(1970, 1, 1)


def with_segments(baskets: Baskets) -> Baskets:
    """The baskets with two more attributes, which a slice can name. A guest's basket has neither.

    `spend` is the customer's fifth by sales, or by items bought where there are no amounts: "top fifth",
    "second fifth", "middle fifth", "fourth fifth" or "bottom fifth". In data with dates, `shopper` is "new"
    on a customer's first day and then "returning". It is empty at the start, when everyone would look new.

    >>> import mining, polars as pl
    >>> sales = {"receipt": range(5), "customer": list("abcde"), "item": "tea", "amount": [1, 2, 9, 3, 4]}
    >>> baskets = mining.with_segments(mining.read_baskets(pl.DataFrame(sales), item="item"))
    >>> baskets.where(attributes="spend=top fifth").info["customer"].to_list()
    ['c']
    """
    expect_baskets(baskets).require("customer")
    if is_derived(column_for(SPEND, baskets), baskets):  # Those of a slice are those of all its data.
        return baskets
    return baskets.described({column_for(kind, baskets): one for kind, one in derive(baskets).items()})


def derive(baskets: Baskets) -> dict[str, pl.Series]:
    """Those of the two columns that the data allows."""
    if not baskets.has("customer"):
        return {}
    customers = Customers.of(baskets)
    columns = {SPEND: _spend(baskets, customers), SHOPPER: _shopper(baskets, customers)}
    return {kind: column for kind, column in columns.items() if column is not None}


def worth(baskets: Baskets) -> NDArray[Any]:
    """Each basket's sales or, where there are no amounts, its number of items."""
    if not baskets.has("amount"):
        return baskets.rows.sizes
    return np.bincount(baskets.rows.owners, baskets.lines["amount"].fill_null(0).to_numpy(), len(baskets))


def _spend(baskets: Baskets, customers: Customers) -> pl.Series:
    """Customers who spent the same are in the same fifth."""
    totals = np.bincount(customers.numbers + 1, worth(baskets), len(customers) + 1)[1:].round(6)
    ahead = len(totals) - np.searchsorted(np.sort(totals), totals, "right")
    fifths = ahead * len(FIFTHS) // max(len(totals), 1)
    return coded(np.append(fifths, -1)[customers.numbers], FIFTHS)


def _shopper(baskets: Baskets, customers: Customers) -> pl.Series | None:
    if (start := first_telling_day(baskets, customers)) is None:
        return None
    dated, days = _days(baskets, customers)
    who, firsts = customers.numbers[dated], np.full(len(customers), days.max())
    np.minimum.at(firsts, who, days)
    kinds = np.full(len(baskets), -1)
    kinds[dated] = np.where(days >= (start - _EPOCH).days, days > firsts[who], -1)
    return coded(kinds, (NEW, RETURNING))


def first_telling_day(baskets: Baskets, customers: Customers) -> date | None:
    """From this day on a first visit is taken for a new customer's. It is never past the data's middle.

    A file starts at some point in each customer's gap between two visits, and more likely in a long one.
    So the share who are seen within `w` days is the sum of `min(gap, w)` over that of all gaps.
    """
    if not baskets.has("time"):
        return None
    dated, days = _days(baskets, customers)
    if not len(days) or not (span := int(np.ptp(days))):
        return None
    # With customers two spans apart, no step from one to the next can pass for a gap.
    steps = np.diff(np.sort(customers.numbers[dated].astype(np.int64) * (2 * span + 1) + days))
    gaps = np.bincount(steps[(steps > 0) & (steps <= span)], minlength=span + 1)
    seen = np.cumsum(gaps.sum() - gaps.cumsum())
    wait = int(np.searchsorted(seen, _SEEN * seen[-1])) + 1 if gaps.any() else 0
    return _EPOCH + timedelta(int(days.min()) + min(wait, (span + 1) // 2))


def _days(baskets: Baskets, customers: Customers) -> tuple[NDArray[np.bool_], NDArray[Any]]:
    """Which baskets have both a customer and a date, and the number of that day."""
    dated = customers.known & baskets.info["time"].is_not_null().to_numpy()
    return dated, baskets.info["time"].filter(dated).dt.epoch("d").to_numpy()
