"""Which baskets to look at. Every condition can also be given as text, for flags, addresses and files."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Protocol, TypedDict, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import BeforeValidator, PlainSerializer

from mining.core.docstrings import lists_parameters
from mining.core.options import option, options
from mining.errors import InputError
from mining.text.periods import (
    MONTHS,
    WEEKDAYS,
    day_words,
    hour_words,
    month_words,
    span_words,
    weekday_words,
)
from mining.text.words import listed


class Sliceable(Protocol):
    """What a slice needs of `Baskets`."""

    @property
    def info(self) -> pl.DataFrame: ...
    def require(self, *roles: str) -> None: ...
    def __len__(self) -> int: ...


class Window(NamedTuple):
    """A run of days, both ends included, such as a storm or a holiday."""

    name: str
    start: date
    end: date

    def __str__(self) -> str:
        return f"{self.name}={self.start}..{self.end}".removeprefix("=")


class Attribute(NamedTuple):
    """A value that a column of `Baskets.info` may have."""

    column: str
    value: str

    def __str__(self) -> str:
        return self.column.replace("=", r"\=") + f"={self.value}"


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _windows(given: Any) -> list[Any]:
    def window(one: Any) -> Any:
        if isinstance(one, str):
            name, _, days = one.rpartition("=")
            parts = [name.strip(), *(day.strip() for day in days.split(".."))]
        else:
            parts = _several(one)
            parts = parts if len(parts) == 3 else ["", *parts]
        return [*parts, parts[1]] if len(parts) == 2 else parts

    if isinstance(given, Mapping):
        return [window(f"{name}={'..'.join(map(str, _several(days)))}") for name, days in given.items()]
    return [window(one) for one in _several(given)]


def _attributes(given: Any) -> list[Any]:
    def attribute(text: str) -> Attribute:
        if len(parts := re.split(r"(?<!\\)=", text, maxsplit=1)) < 2:
            raise InputError(
                f"Write a column and its value, such as payment=card, not {text!r}.", "attributes"
            )
        return Attribute(parts[0].replace(r"\=", "=").strip(), parts[1].strip())

    if isinstance(given, Mapping):
        return [(column, str(value)) for column, values in given.items() for value in _several(values)]
    return [attribute(one) if isinstance(one, str) else one for one in _several(given)]


def _hours(given: Any) -> tuple[int, int] | None:
    if not (text := "-".join(map(str, _several(given)))):
        return None
    hour = r"\s*(\d\d?)(?::00)?\s*"
    if match := re.fullmatch(f"{hour}(?:(?:-|–|,|to|\\.\\.){hour})?", text):
        first = int(match[1])
        end = int(match[2]) if match[2] else first + 1
        if first < 24 and end <= 24 and first != end:
            return first, end or 24
    message = f"Give hours as two different whole hours from 0 to 24, such as 17-19 or 22-2, not {text!r}."
    raise InputError(message, "hours")


def _positions(given: Any, position: Callable[[str], int], cycle: int) -> list[int]:
    """Read names and ranges such as "fri-mon", in a list or with commas between them."""
    found: set[int] = set()
    for part in filter(str.strip, ",".join(map(str, _several(given))).lower().split(",")):
        part = re.sub("^weekends?$", "sat-sun", re.sub("^week ?days?$", "mon-fri", part.strip()))
        ends = [position(word.strip()) for word in re.split("[-–]", part, maxsplit=1)]
        found.update((ends[0] + step) % cycle for step in range((ends[-1] - ends[0]) % cycle + 1))
    return sorted(found)


def _position(names: tuple[str, ...], setting: str, word: str) -> int:
    # Weekdays have no numbers here, because conventions differ on where the week starts and from what number.
    if names is MONTHS and word.isdecimal() and 1 <= int(word) <= 12:
        return int(word) - 1
    for at, name in enumerate(names):
        if len(word) >= 3 and name.lower().startswith(word):
            return at
    examples = "1 to 12, dec or nov-feb" if names is MONTHS else "sat, mon-fri or weekend"
    raise InputError(f"Give {setting} such as {examples}, not {word!r}.", setting)


def _weekdays(given: Any) -> list[str]:
    return [DAY_KEYS[at] for at in _positions(given, partial(_position, WEEKDAYS, "weekdays"), 7)]


def _months(given: Any) -> list[int]:
    return [at + 1 for at in _positions(given, partial(_position, MONTHS, "months"), 12)]


DAY_KEYS = tuple(name[:3].lower() for name in WEEKDAYS)
_AS_TEXTS = PlainSerializer(lambda values: [str(value) for value in values], when_used="json")
_AS_RANGE = PlainSerializer(lambda hours: "{}-{}".format(*hours), when_used="json-unless-none")


class SliceKeywords(TypedDict, total=False):
    """The fields of `Slice` as keywords, in all the forms that they may be given in, for type checkers."""

    start: date | str | None
    end: date | str | None
    windows: Iterable[Any] | date | None
    hours: Iterable[int] | int | str | None
    weekdays: Iterable[str] | None
    months: Iterable[int | str] | int | None
    stores: Iterable[int | str] | int | None
    attributes: Iterable[Any] | None


@lists_parameters()
@options
class Slice:
    """A basket is in the slice when it meets every condition that is set, by any one of its values.

    {parameters}

    >>> Slice(hours="17-19", weekdays="weekend", attributes="payment=card").label
    'weekends, 17:00 to 19:00, payment card'
    """

    start: date | None = option(None, "First day, included, such as 2024-01-31.")
    end: date | None = option(None, "Last day, included.")
    windows: Annotated[tuple[Window, ...], BeforeValidator(_windows), _AS_TEXTS] = option(
        (), "Named runs of days to keep, such as storm=2024-09-09..2024-09-15."
    )
    hours: Annotated[tuple[int, int] | None, BeforeValidator(_hours), _AS_RANGE] = option(
        None, "Hours of the day: 17-19 is 17:00 up to 19:00, and 22-2 crosses midnight."
    )
    weekdays: Annotated[tuple[str, ...], BeforeValidator(_weekdays)] = option(
        (), "Days of the week, such as sat, mon-fri or weekend."
    )
    months: Annotated[tuple[int, ...], BeforeValidator(_months)] = option(
        (), "Months of any year, such as 12 or nov-feb."
    )
    stores: Annotated[tuple[str, ...], BeforeValidator(lambda given: list(map(str, _several(given))))] = (
        option((), "Stores to keep.")
    )
    attributes: Annotated[tuple[Attribute, ...], BeforeValidator(_attributes), _AS_TEXTS] = option(
        (), "Values of other columns, such as payment=card."
    )

    if TYPE_CHECKING:

        def __init__(self, *days: date | str | None, **conditions: Unpack[SliceKeywords]) -> None: ...

    def __post_init__(self) -> None:
        for setting, start, end in [
            ("end", self.start, self.end),
            *(("windows", *w[1:]) for w in self.windows),
        ]:
            if start and end and start > end:
                raise InputError(f"The last day, {end}, is before the first, {start}.", setting)

    @property
    def values(self) -> dict[str, list[str]]:
        """For each attribute column, the values to keep."""
        columns = dict.fromkeys(column for column, _ in self.attributes)
        return {name: [value for column, value in self.attributes if column == name] for name in columns}

    @property
    def roles(self) -> list[str]:
        """What the data must offer, in the terms of `Baskets.require`."""
        timed = self.start or self.end or self.windows or self.hours or self.weekdays or self.months
        needs = {"time": timed, "hour": self.hours, "store": self.stores}
        return [role for role, needed in needs.items() if needed] + list(self.values)

    @property
    def label(self) -> str:
        """The slice in a few words, to stand in a sentence or over a chart."""
        return ", ".join(words for words, _ in self._conditions()) or "all baskets"

    def having(self, column: str, *values: str) -> "Slice":
        """The slice with these values in place of its own for an attribute. With none, any value will do."""
        others = [one for one in self.attributes if one.column != column]
        return replace(self, attributes=(*others, *(Attribute(column, value) for value in values)))

    def select(self, baskets: Sliceable) -> NDArray[np.bool_]:
        """Which baskets are in the slice, or an `InputError` that says what the data lacks."""
        if not self.roles or not len(baskets):
            return np.ones(len(baskets), np.bool_)
        baskets.require(*self.roles)
        return self.mask(baskets.info)

    def mask(self, info: pl.DataFrame) -> NDArray[np.bool_]:
        """Which rows of `Baskets.info` are in the slice. An unknown time or value meets no condition."""
        kept = np.ones(info.height, np.bool_)
        for _, test in self._conditions():
            kept &= test(info).fill_null(False).to_numpy()
        return kept

    def why_empty(self, baskets: Sliceable) -> str:
        """What to tell someone whose slice holds none of `baskets`."""
        info, sentence = baskets.info, f"No basket is in the slice ({self.label})."
        for column, wanted in [("store", self.stores), *self.values.items()]:
            if wanted and not _among(column, wanted, info).any():
                known = texts(info, column).drop_nulls().unique().sort()
                some = listed(known) if len(known) <= 8 else f"{', '.join(known[:8])} and others"
                return f"{sentence} No basket has {column} {listed(wanted, 'or')}. The data has {some}."
        if "time" in self.roles and (days := day_range(info)):
            sentence += f" The data runs from {day_words(days[0])} to {day_words(days[1])}."
        return f"{sentence} Widen the slice or remove a condition."

    def _conditions(self) -> list[tuple[str, partial[pl.Series]]]:
        """Each condition that is set: in words, and as a test of `Baskets.info`."""
        time, timed = pl.col("time").dt, []
        if self.start or self.end:
            within = time.date().is_between(self.start or date.min, self.end or date.max)
            timed.append((span_words(self.start, self.end), within))
        if self.windows:
            spans = [
                f"{name} ({span_words(*days)})" if name else span_words(*days) for name, *days in self.windows
            ]
            within = pl.any_horizontal(time.date().is_between(start, end) for _, start, end in self.windows)
            timed.append((listed(spans, "or"), within))
        if self.months:
            timed.append((month_words(self.months), time.month().is_in(self.months)))
        if days := [DAY_KEYS.index(day) + 1 for day in self.weekdays]:
            timed.append((weekday_words(days), time.weekday().is_in(days)))
        if self.hours:
            first, end = self.hours
            hours = [hour % 24 for hour in range(first, end if first < end else end + 24)]
            timed.append((hour_words(first, end), time.hour().is_in(hours)))
        valued = [(column, kept) for column, kept in [("store", self.stores), *self.values.items()] if kept]
        return [(words, partial(_evaluate, test)) for words, test in timed] + [
            (f"{column} {listed(kept, 'or')}", partial(_among, column, kept)) for column, kept in valued
        ]


def day_range(info: pl.DataFrame) -> tuple[date, date] | None:
    """The first and last day in `Baskets.info`, if it has any."""
    if "time" not in info.columns:
        return None
    day = pl.col("time").dt.date()
    first, last = info.select(first=day.min(), last=day.max()).row(0)
    return (first, last) if first else None


def texts(info: pl.DataFrame, column: str) -> pl.Series:
    """A column of `Baskets.info` as text, under a name that Polars cannot take for a pattern."""
    if column not in info.columns:
        raise InputError(f"{column!r} does not describe whole baskets.", "attributes", info.columns)
    return info.to_series(info.columns.index(column)).alias("value").cast(pl.String)


def _evaluate(test: pl.Expr, info: pl.DataFrame) -> pl.Series:
    return info.select(test).to_series()


def _among(column: str, wanted: Iterable[str], info: pl.DataFrame) -> pl.Series:
    return texts(info, column).is_in(list(wanted))
