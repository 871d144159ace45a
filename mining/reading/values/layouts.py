"""How each layout's rows become lines of one item each."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import patterns
from mining.reading.cell_lists import items_in, unquote
from mining.reading.column import Column, Ids
from mining.reading.options import Layout
from mining.reading.plan import Plan
from mining.reading.table import Cells, Table
from mining.reading.values.numbers import parse_numbers

_COUNTED = r"^(\d+(?:\.\d+)?) ?[x×] (.+)$|^(.+) [x×] ?(\d+)$"


class Lines(NamedTuple):
    """Line `i` has the item `items[i]` and comes from row `rows[i]` of the table."""

    rows: Ids
    items: Column
    quantities: pl.Series | None = None  # Where the layout itself gives them.


def item_per_line(table: Table, plan: Plan) -> Lines:
    items = table[plan.options.columns("item")[0]]
    if plan.export and items.values.str.contains('^"[^"]+"$').any():  # Some quote a name twice over.
        items = items.respelled(items.values.str.replace('^"([^"]+)"$', "$1"))
    return Lines(np.arange(len(table), dtype=np.int32), items)


def basket_per_line(table: Table, plan: Plan) -> Lines:
    parts = [
        Cells(np.arange(len(table), dtype=np.int32), table[n]).take(table[n].filled) for n in plan.listed
    ]
    return _with_blanks(Cells.joined([*parts, *filter(None, [table.rest])]), np.ones(len(table), np.bool_))


def basket_in_cell(table: Table, plan: Plan) -> Lines:
    column = table[plan.options.columns("item")[0]]
    separator = plan.options.item_separator or ","
    if len(separator) == 1 and column.values.str.contains(r"^\d+(?:\.\d+)? ?[x×] ").all():
        # Each item starts at its count, so a separator with no count after it is part of a name.
        starts = rf"\s*{pl.escape_regex(separator)}\s*(\d+(?:\.\d+)? ?[x×] )"
        column, separator = column.respelled(column.values.str.replace_all(starts, "\x1e\x1e$1")), "\x1e\x1e"
    lines = _with_blanks(items_in(column, separator), ~column.filled)
    names = lines.items.values
    if plan.export:  # Some exports write no count for a single unit.
        names = ("1 x " + names).zip_with(~names.str.contains(_COUNTED), names)
    if not names.str.contains(_COUNTED).all():
        return lines
    parts = names.str.extract_groups(_COUNTED).struct.unnest()  # "2x milk", as shop plug-ins write.
    quantities = parts["1"].fill_null(parts["4"]).cast(pl.Float64).gather(lines.items.codes)
    return Lines(
        lines.rows, lines.items.respelled(unquote(parts["2"].fill_null(parts["3"]), '"')), quantities
    )


def columns_as_items(table: Table, plan: Plan) -> Lines:
    """One-hot and attribute tables."""
    decimal = plan.options.decimal or "."
    parts, amounts = [], []
    for name in plan.ticked:
        column = table[name]
        amount = _ticks(tuple(column.values), decimal)
        if np.isnan(amount).any():
            row = int(np.isnan(amount)[column.codes].argmax())
            cell = f"{name} has {column.at([row])[0][:40]!r} on {table.place(row)}"
            raise InputError(f"{cell}, which says neither yes nor no.", "ignore")
        rows = np.flatnonzero((amount > 0)[column.codes]).astype(np.int32)
        parts.append(Cells(rows, Column(name, pl.Series([name]), np.zeros(len(rows), np.int32))))
        amounts.append(amount[column.codes[rows]])
    for name in plan.valued:
        column = table[name]
        values = (
            _binned(parse_numbers(column.values, decimal), plan.edges[name]) if name in plan.edges else None
        )
        items = column.respelled(
            f"{name}=" + (column.values if values is None else values.fill_null(column.values))
        )
        parts.append(Cells(np.arange(len(table), dtype=np.int32), items).take(items.filled))
    counted = not plan.valued and not table.rest and any((amount != 1).any() for amount in amounts)
    quantities = pl.Series(np.concatenate(amounts)) if counted else None
    return Lines(*Cells.joined([*parts, *filter(None, [table.rest])]), quantities)


LAYOUTS: dict[Layout, Callable[[Table, Plan], Lines]] = {
    "item-per-line": item_per_line,
    "basket-per-line": basket_per_line,
    "basket-in-cell": basket_in_cell,
    "one-hot": columns_as_items,
    "attributes": columns_as_items,
    "vertical": item_per_line,  # Loading has made a row of each item and basket.
}


@lru_cache(256)  # The thousands of columns of a one-hot table hold the same few values.
def _ticks(values: tuple[str | None, ...], decimal: str) -> np.ndarray:
    """The quantity that each cell of a one-hot table stands for; NaN if it is no tick or number."""
    cells = pl.Series(values, dtype=pl.String)
    numbers = parse_numbers(cells, decimal).set(cells.str.contains(patterns.YES).fill_null(False), 1.0)
    return numbers.set(cells.str.contains(f"{patterns.NO}|{patterns.NULL}").fill_null(True), 0.0).to_numpy()


def _with_blanks(cells: Cells, expected: np.ndarray) -> Lines:
    """Add a line with a blank item for each `expected` row that gave none, so that the ledger has it."""
    missing = expected.copy()
    missing[cells.rows] = False
    rows = np.flatnonzero(missing).astype(np.int32)
    blanks = Column("", pl.Series([None], dtype=pl.String), np.zeros(len(rows), np.int32))
    return Lines(*(Cells.joined([cells, Cells(rows, blanks)]) if len(rows) else cells))


def _binned(numbers: pl.Series, edges: Sequence[float]) -> pl.Series:
    """Each number as its range, which includes its lower edge. The last includes its upper edge too."""
    ranges = [f"[{low:.10g}, {high:.10g})" for low, high in pairwise(edges)]
    ranges[-1] = ranges[-1][:-1] + "]"
    bins = pl.Series(np.searchsorted(edges[1:-1], numbers.fill_null(0).to_numpy(), "right"))
    return pl.Series(ranges).gather(bins).set(numbers.is_null(), None)
