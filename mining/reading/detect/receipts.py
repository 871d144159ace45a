"""Which rows make one basket: ids, and receipt numbers that come again in another store or on another day."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import merge_lines
from mining.errors import InputError
from mining.reading import patterns, vocabulary
from mining.reading.column import Column, Ids, Mask, differs, first_rows
from mining.reading.detect.copies import copied_files, copied_receipts
from mining.reading.options import ReadOptions
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.dates import DAY, HOUR, NO_TIME, as_datetimes, read_times

Times = NDArray[np.int64]

# Lines on either side of midnight stay together unless more than this lies between them.
_NIGHT = 3 * HOUR


def row_times(table: Table, plan: Plan) -> Times | None:
    options = plan.options
    if not options.time:
        return None
    return read_times([table[name] for name in options.time], options.date_order, options.time_zone)


def key_columns(table: Table, plan: Plan) -> list[Column]:
    """The columns of the basket's id, blank where they hold only a word for nothing."""
    blank = patterns.ANONYMOUS if plan.days == "calendar" else patterns.NULL
    columns = [table[name].blanked(blank) for name in plan.options.basket]
    if plan.packs:
        rows = _pack_rows(table[plan.packs[0]], plan.packs[1])
        return [replace(column, codes=column.codes[rows]) for column in columns]
    if plan.options.fill_down:
        return [replace(column, codes=column.codes[_last(column.filled)]) for column in columns]
    return columns


def _pack_rows(marks: Column, pattern: str) -> NDArray[np.int64]:
    """For each row, the row that opens its pack, or else itself."""
    sizes = (
        marks.values.str.extract(pattern).cast(pl.Int32, strict=False).fill_null(0).to_numpy()[marks.codes]
    )
    rows, opening = np.arange(len(sizes)), _last(sizes > 0)
    return np.where(rows - opening <= sizes[opening], opening, rows)


def number_baskets(table: Table, plan: Plan, times: Times | None) -> tuple[Ids, Ids]:
    """Each row's basket, or -1 if its id is blank, and each basket's first row. Baskets are in file order."""
    baskets = _ids(table, plan)
    for name in plan.split_by:
        baskets = _within(baskets, _carried(_splitter(table, name).ids, -1, baskets) + 1)
    if plan.days == "calendar" and times is not None:
        baskets = _within(baskets, _days(times))
    if plan.days == "gap" and times is not None:
        baskets = _between_gaps(baskets, _carried(times, NO_TIME, baskets))
    first = first_rows(baskets, int(baskets.max(initial=0)) + 1)
    first = np.sort(first[first >= 0])
    numbers = np.full(int(baskets.max(initial=0)) + 2, -1, np.int32)
    numbers[baskets[first]] = np.arange(len(first))
    return numbers[baskets], first


def label_baskets(table: Table, plan: Plan, times: Times | None, first: Ids) -> pl.Series:
    """What each basket goes by, such as "7 / North / 2024-03-01"."""
    columns = [*key_columns(table, plan), *(_splitter(table, name) for name in plan.split_by)]
    parts = [column.at(first) for column in columns]
    if plan.days and "time" in plan.unread:
        parts.append(table[plan.options.time[0]].at(first))
    elif plan.days and times is not None:
        parts.append(as_datetimes(times[first]).dt.date().cast(pl.String))
    frame = pl.DataFrame({str(at): part for at, part in enumerate(parts)})
    return frame.select(basket=pl.concat_str(pl.all(), separator=" / ", ignore_nulls=True)).to_series()


def fills_down(table: Table, options: ReadOptions) -> bool:
    """Some reports write a receipt's id, like its date and customer, on its first line only."""
    ids = table[options.basket[0]]
    if options.fill_down is not None or ids.fill == 1 or not ids.filled[0]:
        return bool(options.fill_down)
    others = [table[name] for role in ("time", "store", "customer") for name in options.columns(role)]
    with_id_only = any(column.distinct and not column.filled[~ids.filled].any() for column in others)
    # A blank id on a row with no item is a total's, and says nothing.
    goods = table[options.columns("item")[0]].filled
    blanks = int(np.count_nonzero(goods & ~ids.filled))
    if ids.repeats:  # Numbers may start anew each day, but then one never follows itself.
        return with_id_only and blanks > 0.2 * len(ids) and not (np.diff(ids.ids[ids.filled]) == 0).any()
    return bool(blanks and with_id_only) or (blanks >= 5 and blanks > 0.1 * len(ids))


def copied_rows(table: Table, plan: Plan) -> Mask:
    """The rows of receipts that another of the files holds too."""
    if not table.files:
        return np.zeros(len(table), np.bool_)
    options, ids = plan.options, _ids(table, plan)
    if not options.basket:
        return copied_files(table, plan)
    if not differs(table.files.codes, ids).any():
        return np.zeros(len(table), np.bool_)
    times = row_times(table, plan)
    timed = times is not None and _has_clocks(times)
    receipts = ids
    for name in options.columns("store"):
        receipts = _within(receipts, _carried(table[name].ids, -1, ids) + 1)
    if times is not None:
        receipts = _within(receipts, np.unique(_carried(times, NO_TIME, ids), return_inverse=True)[1])
    return copied_receipts(table, plan, receipts, timed)


def _has_clocks(times: Times) -> bool:
    return bool((times[times != NO_TIME] % DAY).any())


def with_splits(table: Table, plan: Plan) -> Plan:
    """The plan with what it takes to keep apart receipts that share a number."""
    table = table.take(~copied_rows(table, plan))
    options, baskets = plan.options, _ids(table, plan)
    tills = [name for name in table.names if vocabulary.rank(name, "till") is not None][: plan.by_line]
    for name in (*options.columns("store"), *tills):
        strays = differs(table[name].ids, baskets)
        if strays.any() and (options.split_receipts or not _one_order(table, plan, baskets, strays)):
            plan = replace(plan, split_by=(*plan.split_by, name))
            baskets = _within(baskets, _carried(table[name].ids, -1, baskets) + 1)
    if options.time and differs(table[options.time[0]].ids, baskets).any():
        times = row_times(table, plan)
        assert times is not None
        strays = differs(_between_gaps(baskets, _carried(times, NO_TIME, baskets)), baskets)
        if strays.any() and (options.split_receipts or not _one_customer(table, plan, baskets, strays)):
            plan = replace(plan, days="gap")
    if table.files and differs(table.files.codes, baskets).any() and _files_reuse(table, table.files, plan):
        plan = replace(plan, split_by=(*plan.split_by, ""))
    return plan


def _one_order(table: Table, plan: Plan, baskets: Ids, strays: Mask) -> bool:
    """Whether ids that span stores are single orders, filled from several places."""
    if any(differs(table[name].ids, baskets)[strays].mean() > 0.5 for name in plan.options.time):
        return False
    if (same := _one_customer(table, plan, baskets, strays)) is not None:
        return same
    spanning = len(np.unique(baskets[strays])) / len(np.unique(baskets))
    return vocabulary.is_order(plan.options.basket[0]) and spanning < 0.5


def _one_customer(table: Table, plan: Plan, baskets: Ids, strays: Mask) -> bool | None:
    """Whether lines that stray from their basket's store or day keep its customer. None if nothing tells."""
    if not plan.options.customer:
        return None
    customers = table[plan.options.customer].blanked(patterns.ANONYMOUS).ids
    theirs = customers[strays]
    if (theirs < 0).all():
        return None
    first = first_rows(baskets, int(baskets.max()) + 1)[baskets[strays]]
    if ((theirs == customers[first]) & (theirs >= 0)).mean() <= 0.9:
        return False
    # One number for all who paid cash would agree with itself too.
    varied = np.bincount(theirs[theirs >= 0]).max() < len(theirs) / 2
    return bool(varied or vocabulary.is_order(plan.options.basket[0]))


def _files_reuse(table: Table, files: Column, plan: Plan) -> bool:
    """Whether a number that stands in two files names two receipts of one store and day."""
    times = row_times(table, plan)
    baskets = number_baskets(table, plan, times)[0]
    strays = differs(files.codes, baskets)
    if plan.options.split_receipts or not strays.any():
        return bool(strays.any())
    openings = first_rows(files.codes, len(files.spellings))
    cut = [baskets[row] for row in openings if row > 0 and baskets[row] == baskets[row - 1]]
    strays &= ~np.isin(baskets, cut)  # A long export is cut into files in the middle of a receipt.
    if not strays.any():
        return False
    if (same := _one_customer(table, plan, baskets, strays)) is not None:
        return not same
    if times is not None and _has_clocks(times):
        return bool(differs(table[plan.options.time[-1]].ids, baskets)[strays].mean() > 0.5)
    ids = _ids(table, plan)
    if times is None and len({*ids[openings]}) == 1 and len(np.unique(baskets[strays])) > 2:
        message = "Each file starts with the same receipt number. Are such receipts to be kept apart by file?"
        raise InputError(message, "split_receipts", [True, False])
    # Where a receipt's lines are scattered within a file, they are scattered over the files too.
    parts = _within(baskets, files.codes)
    parts = parts[parts >= 0]
    return bool(np.count_nonzero(np.diff(parts)) < 1.1 * len(np.unique(parts)))


def _splitter(table: Table, name: str) -> Column:
    """No column has an empty name, so that stands for the file."""
    return table.files if table.files and not name else table[name]


def _ids(table: Table, plan: Plan) -> Ids:
    if not plan.options.basket:
        return np.arange(len(table), dtype=np.int32)
    first, *others = key_columns(table, plan)
    baskets = first.ids
    for column in others:
        baskets = _within(baskets, column.ids)
    return baskets


def _within(baskets: Ids, parts: NDArray[np.integer]) -> Ids:
    """A number for each pair of basket and part, or -1 where either is."""
    known = (baskets >= 0) & (parts >= 0)
    pairs = np.full(len(baskets), -1, np.int32)
    pairs[known] = merge_lines(baskets[known], parts[known], 0)[1]
    return pairs


def _days(times: Times) -> NDArray[np.int64]:
    return np.where(times == NO_TIME, -1, times // DAY - times.min() // DAY)


def _between_gaps(baskets: Ids, times: Times) -> Ids:
    """Baskets that end wherever a night lies between one line and the next."""
    order = (
        pl.DataFrame({"basket": baskets, "time": times})
        .select(pl.arg_sort_by("basket", "time"))
        .to_series()
        .to_numpy()
    )
    ids, times = baskets[order], times[order]
    nights = (np.diff(times // DAY) > 0) & (np.diff(times) > _NIGHT) & (times[1:] != NO_TIME)
    split = np.zeros(len(baskets), np.int32)
    split[order[1:]] = np.cumsum((np.diff(ids) != 0) | nights, dtype=np.int32)
    return np.where(baskets < 0, np.int32(-1), split)


def _last(filled: Mask) -> NDArray[np.int64]:
    """For each row, the last filled row up to it."""
    return np.maximum.accumulate(np.where(filled, np.arange(len(filled)), 0))


def _carried(values: NDArray[np.integer], blank: int, baskets: Ids) -> NDArray[Any]:
    """Shop exports leave an order's fields blank after its first line. Carry them down its lines."""
    filled = values != blank
    return values if filled.all() else values[_last(filled | (np.diff(baskets, prepend=-2) != 0))]
