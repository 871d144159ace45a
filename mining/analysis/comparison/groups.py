"""Ways to divide baskets into groups: by a part of their time, by store, or by any attribute."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.slicing import in_order
from mining.baskets import Baskets
from mining.errors import InputError
from mining.slices import DAY_KEYS, texts
from mining.text.periods import MONTHS, WEEKDAYS, day_words
from mining.text.words import listed


class _Period(NamedTuple):
    """`key` orders the groups. A group's `value` stands in tables, and is what `Slice` takes where it can."""

    key: pl.Expr
    label: Callable[[Any], str]
    value: Callable[[Any], Any] = lambda key: key


_time = pl.col("time").dt
PERIODS = {
    "hour": _Period(_time.hour(), "{:02}:00".format),
    "weekday": _Period(_time.weekday(), lambda day: WEEKDAYS[day - 1], lambda day: DAY_KEYS[day - 1]),
    "month": _Period(_time.month(), lambda month: MONTHS[month - 1]),
    "day": _Period(_time.date(), day_words),
    "week": _Period(_time.date().dt.truncate("1w"), day_words),
    "year-month": _Period(
        _time.date().dt.truncate("1mo"), lambda day: day_words(day).split(" ", 1)[1], "{:%Y-%m}".format
    ),
    "quarter": _Period(
        pl.format("{}-Q{}", _time.year(), _time.quarter()), lambda key: " ".join(key.split("-")[::-1])
    ),
    "year": _Period(_time.year(), str),
}


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that occur, in order. `numbers` has each basket's group, or -1 where that is unknown."""

    numbers: NDArray[np.int32]
    values: pl.Series
    labels: list[str]

    @classmethod
    def of(cls, baskets: Baskets, by: str) -> Self:
        """`by` is one of `PERIODS` or a column of `Baskets.info`, and a column of that name comes first."""
        if by in PERIODS and by not in baskets.info.columns:
            return cls.of_period(baskets, by)
        if by in ("store", "customer"):
            baskets.require(by)
        if by not in baskets.info.columns:
            choices = groupings(baskets)
            advice = (
                f"Choose {listed(choices, 'or')}." if choices else "It has no times, stores or attributes."
            )
            raise InputError(f"This data cannot be divided by {by!r}. {advice}", "by", choices)
        keys = texts(baskets.info, by)
        values = in_order(keys.drop_nulls().unique())
        return cls(_places(keys, values), values, values.to_list())

    @classmethod
    def of_period(cls, baskets: Baskets, by: str) -> Self:
        baskets.require("hour" if by == "hour" and len(baskets) else "time")
        period = PERIODS[by]
        keys = baskets.info.select(period.key).to_series()
        distinct = keys.drop_nulls().unique().sort()
        return cls(
            _places(keys, distinct), pl.Series(map(period.value, distinct)), list(map(period.label, distinct))
        )

    @classmethod
    def of_stores(cls, baskets: Baskets, most: int) -> Self:
        """The `most` busiest stores, and a last group, with a null value, for any others."""
        groups = cls.of(baskets, "store")
        if len(groups) <= most:
            return groups
        busiest = np.argsort(-groups.total(), kind="stable")[:most]
        places = np.append(np.full(len(groups), most, np.int32), np.int32(-1))
        places[busiest] = np.arange(most)
        values = groups.values.gather(busiest)
        return cls(places[groups.numbers], values.extend_constant(None, 1), [*values, "Others"])

    def __len__(self) -> int:
        return len(self.labels)

    def total(self, weights: NDArray[Any] | None = None) -> NDArray[Any]:
        """For each group, its number of baskets or the sum of their `weights`."""
        return np.bincount(self.numbers + 1, weights, len(self) + 1)[1:]


def count_items(baskets: Baskets, groups: NDArray[np.int32], n_groups: int) -> NDArray[np.int64]:
    """`count_by_group` for every single item, in one pass."""
    keys = baskets.rows.ids * np.int64(n_groups + 1) + np.repeat(groups + 1, baskets.rows.sizes)
    return np.bincount(keys, minlength=len(baskets.names) * (n_groups + 1)).reshape(-1, n_groups + 1)[:, 1:]


def _places(keys: pl.Series, distinct: pl.Series) -> NDArray[np.int32]:
    return np.array(keys.replace_strict(distinct, range(len(distinct)), default=-1, return_dtype=pl.Int32))


def groupings(baskets: Baskets) -> list[str]:
    """What these baskets can be compared by."""
    periods = [name for name in PERIODS if baskets.has("hour" if name == "hour" else "time")]
    columns = [name for name in baskets.info.columns if name not in ("basket", "time", "customer")]
    return list(dict.fromkeys(periods + columns))
