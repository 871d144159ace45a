"""What some baskets can be sliced by, and slices that are often worth a look."""

from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from mining.analysis.derived import is_derived
from mining.analysis.privacy import identifies
from mining.baskets import RESERVED, Baskets
from mining.slices import Attribute, Slice, Window, day_range, texts

# Rarer values can still be typed.
_MOST_VALUES = 500
# The days in a row for which a shop may close.
_LONGEST_WEEKEND, _LONGEST_HOLIDAY = 3, 31


class Choices(NamedTuple):
    days: tuple[date, date] | None
    hours: bool
    stores: list[str]
    attributes: list[str]


def choices(baskets: Baskets, discreetly: bool = False) -> Choices:
    """The first and last day, whether there are hours, and the commonest stores and attribute values.

    `discreetly` leaves out the columns that may single someone out.
    """

    def values(column: str, most: int) -> list[str]:
        tally = texts(baskets.info, column).drop_nulls().value_counts()
        return in_order(tally.sort("count", "value", descending=[True, False])["value"].head(most)).to_list()

    others = [name for name in baskets.info.columns if name not in ("basket", "time", "store")]
    others = [name for name in others if not (discreetly and identifies(name, baskets))]
    return Choices(
        day_range(baskets.info),
        baskets.has("hour"),
        values("store", 10 * _MOST_VALUES) if baskets.has("store") else [],
        [
            str(Attribute(column, value))
            for column in sorted(others, key=lambda name: name == "customer")
            for value in values(column, _MOST_VALUES)
        ],
    )


def in_order(values: pl.Series) -> pl.Series:
    """Sorted, with numbers by their value, so that store 2 comes before store 10."""
    figures = pl.lit(values.cast(pl.Float64, strict=False))
    return pl.select(pl.lit(values).sort_by(figures, pl.lit(values), nulls_last=True)).to_series()


def starters(baskets: Baskets) -> dict[str, Slice]:
    """Slices to begin with. Each holds some baskets and leaves some out, and no period is cut short."""
    offered: dict[str, Slice] = {}
    if baskets.has("time") and len(days := baskets.info["time"].dt.date().drop_nulls()):
        for week in _complete(days, "1w").sort("baskets", descending=True, maintain_order=True).rows()[:1]:
            offered["Busiest week"] = Slice(windows=(Window("the busiest week", *week[:2]),))
        for name, length in ("Latest month", "1mo"), ("Latest quarter", "1q"):
            for start, end, _ in _complete(days, length).rows()[-1:]:
                offered[name] = Slice(start, end)
        offered["Weekends"] = Slice(weekdays=("sat", "sun"))
    if baskets.has("hour"):
        offered["Evenings"] = Slice(hours=(17, 24))
    if baskets.has("store") and len(stores := texts(baskets.info, "store").drop_nulls()):
        offered["Busiest store"] = Slice(stores=(stores.mode().sort()[0],))
    others = [name for name in baskets.info.columns if name not in RESERVED and not is_derived(name, baskets)]
    if column := next((name for name in others if not identifies(name, baskets)), None):
        for value in texts(baskets.info, column).drop_nulls().mode().sort().head(1):
            offered[f"{column}: {value}"] = Slice(attributes=(Attribute(column, value),))
    return {name: slice for name, slice in offered.items() if 0 < slice.select(baskets).sum() < len(baskets)}


def _complete(days: pl.Series, length: str) -> pl.DataFrame:
    """The `start`, `end` and `baskets` of each week, month or quarter that the data covers, in order.

    It may lack as many days at either end as the shop is seen to close for, as over a weekend.
    """
    day, closed = pl.col("day"), pl.col("closed")
    trade = days.alias("day").value_counts(name="baskets").sort(day)
    trade = trade.with_columns(closed=(day.diff().dt.total_days() - 1).fill_null(0))
    slack = pl.duration(days=closed.filter(closed <= _LONGEST_WEEKEND).max())
    # A stray date, or a second export after a long gap, does not cover the time between.
    stretch, start = (closed > _LONGEST_HOLIDAY).cum_sum(), day.dt.truncate(length)
    end = start.dt.offset_by(length) - timedelta(1)
    covered = (day.min().over(stretch) - slack <= start) & (day.max().over(stretch) + slack >= end)
    periods = trade.filter(covered).group_by(start=start, end=end).agg(pl.sum("baskets"))
    return periods.sort("start")


def subject(slice: Slice | None) -> str:
    """A slice's label as it can stand after "for" or "against". With no slice, it is the rest.

    >>> subject(Slice(start="2017-02-01")), subject(Slice(weekdays="weekend")), subject(None)
    ('the days from 1 Feb 2017', 'weekends', 'the rest')
    """
    if slice is None:
        return "the rest"
    return f"the days {slice.label}" if bool(slice.start) != bool(slice.end) else slice.label


def period_before(slice: Slice) -> Slice | None:
    """The same slice in as many whole months, or else days, just before. None unless it has both ends."""
    if slice.start and slice.end and not slice.windows:
        start, end = slice.start, slice.end
    elif len(slice.windows) == 1 and not slice.start and not slice.end:
        _, start, end = slice.windows[0]
    else:
        return None
    try:
        after = end + timedelta(1)
        months = (after.year - start.year) * 12 + after.month - start.month
        earlier = _months_on(start, -months) if start.day == after.day == 1 else start - (after - start)
    except (OverflowError, ValueError):  # The calendar has no such day.
        return None
    return replace(slice, windows=(), start=earlier, end=start - timedelta(1))


def within(slice: Slice, span: Slice) -> Slice:
    """`slice`, with the conditions that `span` sets in place of its own."""
    return replace(slice, **{name: value for name, value in vars(span).items() if value})


def _months_on(first: date, months: int) -> date:
    year, month = divmod(first.year * 12 + first.month - 1 + months, 12)
    return date(year, month + 1, 1)
