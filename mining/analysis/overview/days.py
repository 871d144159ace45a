"""The day of each basket, the day on which the data ends, and when each item was on sale."""

from datetime import date, timedelta
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import Baskets

Numbers = NDArray[np.int32]

NO_DAY = np.iinfo(np.int32).min
# A date is a slip if it lies this many days after nearly all others.
_STRAY_DAYS, _NEARLY_ALL = 365, 0.99


class Days(NamedTuple):
    """`numbers` counts each basket's day from 1970, or is `NO_DAY`. `last` is the day on which the data ends.

    One mistyped year must not make every product look dead and every customer gone, so it is no date.
    """

    numbers: Numbers
    last: int

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        """In data without dates, no basket has a day."""
        if not baskets.has("time") or (times := baskets.info["time"]).null_count() == len(times):
            return cls(np.full(len(baskets), NO_DAY, np.int32), NO_DAY)
        days = times.dt.date().cast(pl.Int32)
        numbers = days.fill_null(NO_DAY).to_numpy(writable=True)
        numbers[numbers > (days.quantile(_NEARLY_ALL, "higher") or 0) + _STRAY_DAYS] = NO_DAY
        return cls(numbers, int(numbers.max()))

    @property
    def known(self) -> NDArray[np.bool_]:
        return self.numbers != NO_DAY

    def on_sale(self, baskets: Baskets) -> tuple[Numbers, Numbers]:
        """For each item id, the first and the last day on which it was sold, or `NO_DAY`."""
        first, last = (np.full(len(baskets.names), day, np.int32) for day in (self.last, NO_DAY))
        sizes, ids = baskets.rows.sizes, baskets.rows.ids
        np.maximum.at(last, ids, np.repeat(self.numbers, sizes))
        np.minimum.at(first, ids, np.repeat(np.where(self.known, self.numbers, self.last), sizes))
        return np.minimum(first, last), last


def as_dates(days: Numbers) -> pl.Series:
    return pl.Series(days).replace(NO_DAY, None).cast(pl.Date)


def as_date(day: int) -> date:
    return date(1970, 1, 1) + timedelta(int(day))
