"""Orders whose lines stand in cells, as `name:Tea|quantity:2|total:5.00`, made a row for each line."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from mining.reading import vocabulary
from mining.reading.cell_lists import cells_by_row
from mining.reading.column import Column
from mining.reading.table import Cells, Table, distinct_names

_KEY = r"[^\W\d][\w -]{0,30}"
_RECORD = rf"^{_KEY}:[^|]*(?:\|.*)?\|{_KEY}:"


def holds_records(column: Column) -> bool:
    """Whether the cells have fields by name, among them an item and its quantity."""
    cell = column.values.drop_nulls().first()
    if not isinstance(cell, str) or not re.search(_RECORD, cell):
        return False
    keys = re.findall(rf"(?:^|\|)({_KEY}):", cell)
    has = {
        role: any(vocabulary.rank(key, role) is not None for key in keys)
        for role in ("item", "code", "quantity")
    }
    return has["quantity"] and (has["item"] or has["code"]) and column.share(_RECORD) > 0.9


def with_line_rows(table: Table) -> Table:
    """The table with a row for each line, and a column such as "line item quantity" for each field."""
    held = [column for column in table.columns[:1000] if holds_records(column)]
    if not held or table.rest:
        return table
    # Refunds and coupons may be written the same way, in columns under another name.
    held = [column for column in held if _stem(column) == _stem(held[0])]
    rows, records = _records(held, len(table))
    fields = _fields(records.values)
    lines = [replace(records.respelled(field), name=f"line item {field.name}") for field in fields]
    own = [
        replace(c, codes=c.codes[rows])
        for c in table.columns
        if c not in held and (c.distinct or _stem(c) != _stem(held[0]))
    ]
    if not any(column.distinct and vocabulary.rank(column.name, "basket") is not None for column in own):
        own.append(Column.of(pl.Series(rows + 1), "order id"))
    names = distinct_names(column.name for column in (*own, *lines))
    columns = [replace(column, name=name) for column, name in zip((*own, *lines), names, strict=True)]
    return replace(
        table, columns=columns, lines=table.lines[rows], files=table.files and table.files.take(rows)
    )


def _stem(column: Column) -> str:
    return vocabulary.squash(column.name).rstrip("0123456789")


def _records(columns: list[Column], n: int) -> Cells:
    """Each line's text, in the order of the rows. An order with none keeps a blank one, for the ledger."""
    parts = []
    for column in columns:
        # Several lines in one cell each start with the same key.
        opening = pl.escape_regex(column.sample[0].partition(":")[0])
        texts = column.values.str.replace_all(rf"[;\n]\s*({opening}:)", "\x1e$1")
        parts.append(cells_by_row(column, texts.str.split("\x1e")))
    bare = np.setdiff1d(np.arange(n, dtype=np.int32), np.concatenate([part.rows for part in parts]))
    if len(bare):
        parts.append(Cells(bare, Column.of(pl.Series([None] * len(bare), dtype=pl.String))))
    rows, records = Cells.joined(parts)
    order = np.argsort(rows, kind="stable")
    return Cells(rows[order], records.take(order))


def _fields(records: pl.Series) -> pl.DataFrame:
    """A column for each key that most records have. A bar with no key after it is part of a value."""
    marked = ("|" + records).str.replace_all(rf"\|({_KEY}):", "\x1e$1:")
    keys = marked.str.extract_all(rf"\x1e{_KEY}:").explode().drop_nulls().str.strip_chars("\x1e:")
    common = keys.filter(keys.to_frame("key").select(pl.len().over("key")).to_series() >= records.count() / 2)
    values = {
        key: marked.str.extract(rf"\x1e{pl.escape_regex(key)}:([^\x1e]*)").str.replace_all(
            r"\\([|;:,])", "$1"
        )
        for key in common.unique(maintain_order=True).head(30)
    }
    return pl.DataFrame(values)
