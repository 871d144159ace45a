"""Which columns give a basket's time, and in which order their dates are written."""

import polars as pl

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column
from mining.reading.detect.roles import Roles
from mining.reading.options import DateOrder, ReadOptions
from mining.reading.values.dates import DAY, find_order, parse_clocks, parse_dates

_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first", "year-first")


def find_time(roles: Roles, options: ReadOptions) -> DateOrder | None:
    """Give out the role of time, and return the order of day and month."""
    named = roles.named("time", lambda column: not contents.is_flags(column))
    if "time" in roles.given:
        named = [roles.table[name] for name in roles.given.pop("time")]
        dates = next(filter(_holds_dates, named), None)
        clocks = [column for column in named if column is not dates]
    else:
        dates = next(filter(_holds_dates, [*named, *_unnamed_dates(roles)]), None)
        clocks = _clocks(roles, dates)[:1] if dates else []
    if not dates:
        roles.given["time"] = ()
        _explain_no_dates(roles, [column for column in named if column.distinct])
        return None
    roles.give("time", dates, *clocks)
    for clock in clocks:
        roles.note_unread_cells(clock, clock.parsed(parse_clocks), "time of day")
    try:
        order = options.date_order or find_order(dates)
    except InputError as question:
        roles.unread["time"] = InputError(str(question), question.option, question.choices)
        return min(_ORDERS[:2], key=lambda order: _scatter(parse_dates(dates.sample, order)))
    roles.note_unread_cells(dates, dates.parsed(parse_dates, order), "date")
    return order


def _holds_dates(column: Column) -> bool:
    known = column.blanked(patterns.UNKNOWN).sample
    return any(2 * parse_dates(known, order).count() > len(known) for order in _ORDERS)


def _unnamed_dates(roles: Roles) -> list[Column]:
    free = [
        c for c in roles.free() if not vocabulary.is_known(c.name) and not vocabulary.is_other_date(c.name)
    ]
    epochs = [c for c in free if c.name.startswith("column ") and c.share(patterns.EPOCH) > 0.95]
    # Ten-digit ids look like epoch times too, so one that comes first is taken for the id.
    return [*filter(contents.is_dates, free), *(c for c in epochs if c is not roles.table.columns[0])]


def _clocks(roles: Roles, dates: Column) -> list[Column]:
    """The columns that could add a time of day to dates that have none."""
    if (parse_dates(dates.sample, "day-first").to_physical() % DAY > 0).any():
        return []
    free = [column for column in roles.free() if column is not dates]
    found = [column for column in free if vocabulary.is_clock(column.name)]
    found += [c for c in free if not vocabulary.is_other_date(c.name) and contents.is_clocks(c)]
    return [column for column in found if 2 * parse_clocks(column.sample).count() > len(column.sample)]


def _explain_no_dates(roles: Roles, named: list[Column]) -> None:
    for column in sorted(named, key=lambda column: vocabulary.is_clock(column.name))[:1]:
        message = (
            f"{column.name} is not used as the time: it holds {column.sample[0][:40]!r}, which is no date."
        )
        roles.unread["time"] = InputError(message, "time")
        if not contents.is_clocks(column):
            roles.give("day", column)  # A day's number still tells a customer's visits apart.


def _scatter(dates: pl.Series) -> tuple[int, float]:
    """While the order is in doubt, days are told apart by the one that keeps the dates closest together."""
    return dates.null_count(), float(
        dates.drop_nulls().to_physical().to_numpy().std()
    ) if dates.count() else 0
