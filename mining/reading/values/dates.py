"""Dates and times of day, as the wall clock showed them."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.errors import InputError
from mining.reading.column import Column, Mask
from mining.reading.options import DateOrder

NO_TIME = np.iinfo(np.int64).max
HOUR = 3_600_000_000
DAY = 24 * HOUR

_TIME = pl.Datetime("us")
_MONTHS = [
    "jan|ene|gen", "feb|f[eé]v", "m[aä]r|mrz|maa|mrt", "apr|avr|abr", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[ck]t|out|ott", "nov", "d[eé][cz]|dic",
]  # fmt: skip
_ISO = r"^[0-9-]{10}[ T][0-9:]{8}(?:\.0+)?(?: ?(?:Z|UTC|[+-][0-9:]+))?$"
_WORD = r"[^\W\d]{3,10}"
_NUMERIC = r"^(?:[^\W\d]+\.?,? )?(?<a>\d{1,4})[-/. 年] ?(?<b>\d\d?)[-/. 月] ?(?<c>\d{4}|\d\d?)(?:$|[^\d:])"
_COMPACT = r"^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)(?:$|\.0$|[t ]|\d{4}$|\d{6}$)"
_DAY = r"(?<day>\d\d?)(?:st|nd|rd|th|er)?"
_NAMED = [
    rf"^(?<year>\d{{4}})[-/ ](?<month>{_WORD})\.?[-/ ]{_DAY}",
    rf"(?:^|\s){_DAY}\.?(?:[-/ ]| de )?(?<month>{_WORD})\.?(?:[-/ ,]*| de )(?<year>\d{{4}}|\d\d)(?:$|[^\d])",
    rf"(?<month>{_WORD})\.?[-/ ]+{_DAY}[-/ ,]+(?:[\d:]{{8}} (?:\w+ )?)?(?<year>\d{{4}}|\d\d)(?:$|[^\d:])",
]
# Abbreviations that stand for one offset wherever they are used, in hours.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "jst": 9}
_ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_OFFSET = (
    r"(?:\d:\d\d(?::\d\d(?:[.,]\d+)?)?|t\d{6})(?:\s?[ap]\.?m\.?)?\s?\(?(?<name>[a-z]{1,4})?"
    r"\s?(?:(?<sign>[-+])(?<hours>[01]?[0-9])(?::?(?<minutes>[0-5][0-9]))?)?(?:$|[^\d:])"
)
_SAYS_UTC = r"(?i)(?:^|[^a-z])(?:utc|gmt)(?:$|[^a-z+-])"
_CLOCK_AT_END = r"[ t][0-9]{1,2}:[0-9:.]+(?: ?[ap]m)?$"
_CLOCKS = [
    r"(?:^|[\st:,_午])(?<h>\d\d?)[:h](?<m>\d\d)(?::(?<s>\d\d(?:\.\d+)?))?",
    r"\s(?<h>\d\d?)\.(?<m>\d\d)(?:\.(?<s>\d\d))?$",
    r"^\d{8}[t ]?(?<h>\d\d)(?<m>\d\d)(?<s>\d\d)?(?:$|\D)",
    r"(?:^|[\s,午])(?<h>\d\d?)(?:\.(?<m>\d\d))?\s?(?:[ap]\.? ?m\b|h$|uhr$|[点時时]$)(?<s>\b\B)?",
]


def read_times(columns: Sequence[Column], order: DateOrder | None, zone: str | None) -> NDArray[np.int64]:
    """Microseconds per row, or `NO_TIME`, from a date column and perhaps a time column."""
    dates, *clocks = columns
    times = dates.parsed(parse_dates, order).to_physical().fill_null(NO_TIME).to_numpy()[dates.codes]
    timed = dates.where(dates.values.str.contains(r"\d[:h]\d|^\d{12}|^\d+[.,]\d")) if zone else None
    for clock in clocks:
        parsed = clock.parsed(parse_clocks)
        # A blank leaves the date as it is, but a time that cannot be must not pass for midnight.
        known = (times != NO_TIME) & ~clock.where(parsed.is_null() & clock.values.str.contains(r"\d"))
        times = np.where(known, times // DAY * DAY + parsed.fill_null(0).to_numpy()[clock.codes], NO_TIME)
        timed = clock.where(parsed.is_not_null())
    return _in_zone(times, columns, timed, zone) if zone and timed is not None else times


def _in_zone(
    times: NDArray[np.int64], columns: Sequence[Column], timed: Mask, zone: str
) -> NDArray[np.int64]:
    """Times that say how far they are from UTC, as the clocks of `zone` showed them. Others stay."""
    ahead = pl.select(pl.coalesce(_minutes_ahead(column.values).gather(column.codes) for column in columns))
    minutes = ahead.to_series()
    if any(re.search(_SAYS_UTC, column.name) for column in columns):
        minutes = minutes.zip_with(
            minutes.is_not_null() | ~pl.Series(timed), pl.zeros(len(times), minutes.dtype, eager=True)
        )
    utc = as_datetimes(times) - (minutes * 60_000_000).cast(pl.Duration("us"))
    try:
        local = utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone).dt.replace_time_zone(None)
    except pl.exceptions.PolarsError:
        raise InputError(f"{zone} is no time zone of a place, such as Europe/Paris.", "time_zone") from None
    return local.to_physical().fill_null(pl.Series(times)).to_numpy()


def _minutes_ahead(values: pl.Series) -> pl.Series:
    """How far each time says that it is ahead of UTC. An epoch number is in UTC."""
    text, parts = pl.col("text"), pl.col("parts").struct
    hours, minutes = parts["hours"].cast(pl.Int64), parts["minutes"].cast(pl.Int64).fill_null(0)
    offset = (hours * 60 + minutes) * pl.when(parts["sign"] == "-").then(-1).otherwise(1)
    named = parts["name"].replace_strict(_ZONES, default=None, return_dtype=pl.Int64) * 60
    epoch = pl.when(_epoch(_number(text)).is_not_null()).then(0)
    frame = values.str.to_lowercase().to_frame("text").with_columns(parts=text.str.extract_groups(_OFFSET))
    return frame.select(pl.coalesce(offset, named, epoch)).to_series()


def as_datetimes(times: NDArray[np.int64]) -> pl.Series:
    return pl.Series("time", times).replace(NO_TIME, None).cast(_TIME)


def parse_dates(values: pl.Series, order: DateOrder | None) -> pl.Series:
    """Null where a value is no date. With no `order`, so is 03/04/2024. Epoch numbers are in UTC."""
    dates = pl.repeat(None, len(values), dtype=_TIME, eager=True)
    for parse in (_iso, _counted, lambda rest: _written(rest, order)):
        todo = (dates.is_null() & values.is_not_null()).arg_true()
        if len(todo):
            dates.scatter(todo, parse(values.gather(todo)))
    return dates


def parse_clocks(values: pl.Series) -> pl.Series:
    """Microseconds since midnight, from 9:58, 9:58 PM, 958, 95811, a bare hour or a fraction of a day."""
    numbers = values.cast(pl.Float64, strict=False)
    if numbers.null_count() > values.null_count() or numbers.null_count() == len(numbers):
        clocks = _frame(values).select(_clock()).to_series()
        # Among written times, a spreadsheet or a person may have left a bare number.
        return (
            clocks.fill_null(parse_clocks(values.set(numbers.is_null(), None))) if numbers.count() else clocks
        )
    n, top = pl.col("n"), numbers.to_frame("n").select(pl.max("n")).item()
    if top < 1:
        seconds = (n * 86_400).round()
    else:
        hhmmss = n * (10_000 if top < 24 else 100 if top < 2400 else 1)
        possible = (n % 1 == 0) & (hhmmss // 100 % 100 < 60) & (hhmmss % 100 < 60)
        seconds = pl.when(possible).then(hhmmss // 10_000 * 3600 + hhmmss // 100 % 100 * 60 + hhmmss % 100)
    micros = pl.when(seconds.is_between(0, 86_399)).then(seconds * 1e6).cast(pl.Int64, strict=False)
    return numbers.to_frame("n").select(micros).to_series()


def find_order(column: Column) -> DateOrder | None:
    """The order of day and month that the whole column fits; None if no date depends on it."""
    values = column.values.filter(column.values.str.contains(r"^\D*\d\d?[-/. ] ?\d\d?[-/. ]"))
    if values.is_empty():
        return None
    values = values.str.replace(r"[ T]+\d\d?:\d\d.*", "").unique().sort()
    day_first, month_first = _written(values, "day-first"), _written(values, "month-first")
    only_day = values.filter(day_first.is_not_null() & month_first.is_null())
    only_month = values.filter(month_first.is_not_null() & day_first.is_null())
    if _written(values, "year-first").null_count() < min(day_first.null_count(), month_first.null_count()):
        return "year-first"
    if len(only_day) > 50 * len(only_month):
        return "day-first"
    if len(only_month) > 50 * len(only_day):
        return "month-first"
    if len(only_day):
        cause = (
            f"mixes dates with the day first, such as {only_day[0]}, and the month first, {only_month[0]}."
        )
    elif len(either := values.filter(day_first != month_first)):
        cause = f"has dates such as {either[0]}, and all of them fit both day first and month first."
    else:
        return "day-first"
    raise InputError(
        f"{column.name} {cause} Which order is right?", "date_order", ["day-first", "month-first"]
    )


def _iso(values: pl.Series) -> pl.Series:
    """The commonest form by far, which Polars parses without a regular expression."""
    if (values.str.len_bytes() != 19).any():
        values = values.set(~values.str.contains(_ISO), None).str.slice(0, 19)
    plain = values.str.replace("T", " ", literal=True)
    return _plausible(plain.str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="us", strict=False, cache=False))


def _counted(values: pl.Series) -> pl.Series:
    """Epoch times, and a spreadsheet's day numbers."""
    n = pl.col("n")
    serial = pl.when(n.is_between(25_569, 73_050)).then(((n - 25_569) * 86_400).round() * 1e6)
    numbers = values.to_frame("text").select(n=_number(pl.col("text")))
    return numbers.select(_epoch(n).fill_null(serial).cast(pl.Int64).cast(_TIME)).to_series()


def _number(text: pl.Expr) -> pl.Expr:
    return text.str.replace(",", ".").cast(pl.Float64, strict=False)


def _epoch(n: pl.Expr) -> pl.Expr:
    """Microseconds, from any unit between seconds and nanoseconds."""
    units = (1, 1e3, 1e6, 1e9)
    return pl.coalesce(pl.when(n.is_between(3e8 * per, 4.2e9 * per)).then(n * (1e6 / per)) for per in units)


def _written(values: pl.Series, order: DateOrder | None) -> pl.Series:
    """Dates and clocks repeat far more often than their pairs, so each is parsed by itself."""
    text = _frame(values)["text"]
    days = Column.of(text.str.replace(_CLOCK_AT_END, ""))
    clocks = Column.of(text.str.extract(_CLOCK_AT_END, 0).fill_null(text))
    dates = _day(days.spellings, order).to_physical().gather(days.codes)
    # With no time of day it is midnight, but with one that cannot be, it is unknown.
    midnight = pl.when(~pl.col("text").str.contains(r"\d:\d")).then(0)
    offsets = (
        clocks.spellings.to_frame("text")
        .select(_clock().fill_null(midnight))
        .to_series()
        .gather(clocks.codes)
    )
    return _plausible((dates + offsets).cast(_TIME))


def _day(values: pl.Series, order: DateOrder | None) -> pl.Series:
    text = pl.col("text")
    frame = values.to_frame("text").with_columns(parts=text.str.extract_groups(_NUMERIC))
    a, b, c = (pl.col("parts").struct[name] for name in "abc")
    stated = {"day-first": (c, b, a), "month-first": (c, a, b), "year-first": (a, b, c)}
    numeric = pl.when(a.str.len_bytes() == 4).then(_date(a, b, c))
    frame = frame.with_columns(date=numeric.otherwise(_date(*stated[order]) if order else None))
    for pattern in (_COMPACT, *_NAMED):
        if frame["date"].has_nulls():
            year, month, day = (pl.col("parts").struct[name] for name in ("year", "month", "day"))
            named = (
                pl.when(month.str.contains(f"^(?:{m})")).then(pl.lit(str(n)))
                for n, m in enumerate(_MONTHS, 1)
            )
            frame = frame.with_columns(parts=text.str.extract_groups(pattern))
            frame = frame.with_columns(pl.col("date").fill_null(_date(year, pl.coalesce(*named, month), day)))
    return frame["date"]


def _frame(values: pl.Series) -> pl.DataFrame:
    return values.str.normalize("NFKC").str.to_lowercase().to_frame("text")


def _date(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    short = year.cast(pl.Int32, strict=False)
    full = pl.when(year.str.len_bytes() == 2).then(short + pl.when(short < 70).then(2000).otherwise(1900))
    text = pl.concat_str(full.otherwise(short), month, day, separator="-")
    return text.str.to_date("%Y-%m-%d", strict=False).cast(_TIME)


def _clock() -> pl.Expr:
    text = pl.col("text")
    h, m, s = (
        pl.coalesce(text.str.extract(pattern, group) for pattern in _CLOCKS).cast(pl.Float64, strict=False)
        for group in (1, 2, 3)
    )
    morning, afternoon = text.str.contains(r"\d\s?a\.? ?m\b|上午"), text.str.contains(r"\d\s?p\.? ?m\b|下午")
    hour = pl.when(afternoon).then(h % 12 + 12).when(morning).then(h % 12).otherwise(h)
    m, s = m.fill_null(0), s.fill_null(0)
    seconds = hour * 3600 + m * 60 + s
    return pl.when((h <= 24) & (m < 60) & (s < 61)).then((seconds * 1e6).round()).cast(pl.Int64)


def _plausible(dates: pl.Series) -> pl.Series:
    """Databases write 0001-01-01, 1900-01-01 or 9999-12-31 for no date."""
    return dates.set(~dates.is_between(datetime(1901, 1, 1), datetime(2200, 1, 1)).fill_null(True), None)
