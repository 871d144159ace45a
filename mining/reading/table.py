"""The one shape that every format is read into, and the removal of rows that are no data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.errors import InputError
from mining.reading import patterns
from mining.reading.column import LIST_MARK, Column, Ids, Mask
from mining.reading.descriptions import description_rows
from mining.reading.ledger import EXAMPLES, Example, LeftOut, Reason
from mining.reading.vocabulary import squash
from mining.text.words import listed

_PREVIEW_WIDTH = 60
_NO_COLUMNS = "The file has no named columns: each of its lines is a basket."


class Cells(NamedTuple):
    """Any number of cells per row: `column[i]` stands in row `rows[i]`. The rows ascend."""

    rows: Ids
    column: Column

    @classmethod
    def of(cls, lists: pl.Series) -> Self:
        """The cells of a series of lists, without the blank ones."""
        sizes = lists.list.len().fill_null(0).to_numpy()
        rows = np.repeat(np.arange(len(lists), dtype=np.int32), sizes)
        cells = cls(rows, Column.of(lists.filter(sizes > 0).explode(), "items"))
        return cells.take(cells.column.filled)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The cells of one part after another. Here the rows ascend only within each part."""
        if not parts:
            raise InputError("No column is left to give items.", "layout")
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.rows for part in parts]), Column.stack([part.column for part in parts])
        )

    def take(self, mask: Mask) -> Self:
        return self if mask.all() else type(self)(self.rows[mask], self.column.take(mask))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text and, where rows are ragged, the `rest` of each row's cells."""

    columns: Sequence[Column]
    lines: Ids  # Each row's line in its file.
    rest: Cells | None = None
    files: Column | None = None  # Each row's file, if there are several.
    dialect: Mapping[str, Any] = field(default_factory=dict)  # The `ReadOptions` that opened the file.
    sheets: Sequence[str] = ()
    encodings: Mapping[str, str] = field(default_factory=dict)  # Of the files for which it was a guess.
    notes: Sequence[str] = ()
    declared: bool = False  # Whether the format says that every column gives items, as ARFF does.
    left_out: Sequence[LeftOut] = ()
    totals: Sequence[
        Sequence[Mapping[str, str | None]]
    ] = ()  # For each file, the total rows taken out of it.

    @classmethod
    def of(cls, columns: Sequence[Column], first_line: int = 1, **facts: Any) -> Self:
        """A table of consecutive rows, whose columns get names that tell them apart."""
        names = distinct_names(column.name for column in columns)
        lines = np.arange(len(columns[0]) if columns else 0, dtype=np.int32) + np.int32(first_line)
        return cls([replace(c, name=name) for c, name in zip(columns, names, strict=True)], lines, **facts)

    @classmethod
    def of_lists(cls, lists: pl.Series, leading: Sequence[str], first_line: int = 1) -> Self:
        """Ragged rows, whose first cells are the `leading` columns."""
        names = distinct_names(leading)
        columns = [Column.of(lists.list.get(at, null_on_oob=True), name) for at, name in enumerate(names)]
        rest = Cells.of(lists.list.slice(len(names)) if names else lists)
        return cls(columns, np.arange(len(lists), dtype=np.int32) + np.int32(first_line), rest)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, name: str, option: str) -> str:
        """The column that a user means by `name`, whatever its case and spacing."""
        alike = [own for own in self.names if squash(own) == squash(name) != ""]
        if name in self.names or len(alike) == 1:
            return name if name in self.names else alike[0]
        there = f"The columns are {listed(self.names[:30])}." if self.names else _NO_COLUMNS
        raise InputError(
            f"There is no column called {name!r} to use as {option}. {there}", option, self.names
        )

    def take(self, keep: Mask) -> Self:
        if keep.all():
            return self
        rest = self.rest and self.rest.take(keep[self.rest.rows])
        return replace(
            self,
            columns=[column.take(keep) for column in self.columns],
            lines=self.lines[keep],
            rest=rest and Cells((keep.cumsum(dtype=np.int32) - 1)[rest.rows], rest.column),
            files=self.files and self.files.take(keep),
        )

    def without(self, rows: Mask, reason: Reason) -> Self:
        """The table without these rows, and with a record of why."""
        if not rows.any():
            return self
        record = LeftOut(reason, int(rows.sum()), None, self.examples(np.flatnonzero(rows)))
        return replace(self.take(~rows), left_out=[*self.left_out, record])

    def cells(self, row: int) -> list[str]:
        """One row's first cells, as a person would see them."""
        cells = [column.spellings[int(column.codes[row])] for column in self.columns[:_PREVIEW_WIDTH]]
        if self.rest:
            start, end = self.rest.rows.searchsorted(np.array([row, row + 1], np.int32))
            cells += self.rest.column.at(np.arange(start, end)[:_PREVIEW_WIDTH]).to_list()
        return [(cell or "").removeprefix(LIST_MARK).replace(LIST_MARK, ", ") for cell in cells]

    def place(self, row: int) -> str:
        """Where a row stands, such as "line 7 of may.csv"."""
        return f"line {self.lines[row]:,}" + (f" of {self.files.at([row])[0]}" if self.files else "")

    def examples(self, rows: NDArray[Any]) -> tuple[Example, ...]:
        return tuple(Example(self.place(row), " | ".join(self.cells(row))[:300]) for row in rows[:EXAMPLES])

    def preview(self, n: int) -> pl.DataFrame:
        """The first rows, in a frame that shares no memory with the table."""
        rows = [self.cells(row) for row in range(min(n, len(self)))]
        width = max(map(len, rows), default=0)
        names = distinct_names([*self.names, *[""] * width][:width])
        padded = [row + [""] * (width - len(row)) for row in rows]
        return pl.DataFrame(padded, dict.fromkeys(names, pl.String), orient="row")


def distinct_names(names: Iterable[str]) -> list[str]:
    """Column names without outer spaces, with "column 3" for a blank one and "name (2)" for a repeat."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        stem = name = " ".join(name.split()) or f"column {position}"
        repeat = 1
        while name in taken:
            repeat += 1
            name = f"{stem} ({repeat})"
        taken[name] = None
    return list(taken)


def stack(tables: Mapping[str, Table], option: str | None = None) -> Table:
    """The tables of several files as one. Their columns may differ in order and letter case."""
    (first_name, first), *others = tables.items()
    if not others:
        return first
    parts: dict[str, list[Column]] = {name.casefold(): [] for name in first.names}
    for name, table in tables.items():
        if sorted(map(str.casefold, table.names)) != sorted(parts) or bool(table.rest) != bool(first.rest):
            message = f"{first_name} and {name} have different columns, so they cannot be read as one."
            raise InputError(message, option, list(tables) if option else ())
        for column in table.columns:
            parts[column.name.casefold()].append(column)
    sizes = [len(table) for table in tables.values()]
    starts = np.cumsum([0, *sizes], dtype=np.int32)
    rests = [(t.rest, start) for t, start in zip(tables.values(), starts, strict=False) if t.rest]
    rows, cells = [rest.rows + start for rest, start in rests], [rest.column for rest, _ in rests]
    return replace(
        first,
        columns=[Column.stack(columns) for columns in parts.values()],
        encodings={name: own for name, table in tables.items() for own in table.encodings.values()},
        notes=[note for table in tables.values() for note in table.notes],
        lines=np.concatenate([table.lines for table in tables.values()]),
        rest=Cells(np.concatenate(rows), Column.stack(cells)) if rests else None,
        files=Column(
            "file", pl.Series(list(tables)), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        ),
        totals=[rows for table in tables.values() for rows in table.totals],
        left_out=[record for table in tables.values() for record in table.left_out],
    )


def tidy(table: Table) -> Table:
    """The table without empty rows, repeated headers, ruled lines, comments and totals."""
    table = table.without(_empty(table), Reason.EMPTY)
    table = table.without(_repeated_headers(table), Reason.HEADER)
    table = table.without(_remarks(table), Reason.REMARK)
    if table.dialect.get("header") and table.columns:
        table = table.without(description_rows(table.columns), Reason.DESCRIPTIONS)
    if (totals := _totals(table)).any():
        cells = pl.DataFrame({str(at): c.at(np.flatnonzero(totals)) for at, c in enumerate(table.columns)})
        table = replace(
            table, totals=[[dict(zip(table.names, row, strict=True)) for row in cells.iter_rows()]]
        )
    return table.without(totals, Reason.REMARK)


def blank_rows(table: Table) -> Mask:
    if any(column.fill == 1 for column in table.columns):
        return np.zeros(len(table), np.bool_)
    blank = np.ones(len(table), np.bool_)
    for column in table.columns:
        blank &= ~column.filled
    if table.rest:
        blank[table.rest.rows] = False
    return blank


def _empty(table: Table) -> Mask:
    blank = blank_rows(table)
    # Where a blank cell is the only way to say "not bought", a blank row is a basket with nothing in it.
    if blank.any() and not table.rest and all(_only_ticks(column, blank) for column in table.columns):
        return np.zeros_like(blank)
    return blank


def _only_ticks(column: Column, blank: Mask) -> bool:
    ticks = column.values.str.contains(patterns.YES).all()
    return ticks or (column.values.str.contains(r"^[1-9]\d?$").all() and not column.filled[~blank].all())


def _repeated_headers(table: Table) -> Mask:
    repeated = np.full(len(table), bool(table.columns and table.dialect.get("header")))
    for column in table.columns[:4]:
        if repeated.any():
            repeated &= column.where(column.values.str.strip_prefix("\ufeff") == column.name)
    return repeated


def _remarks(table: Table) -> Mask:
    """Comments and ruled lines, and a report's footer that stands alone in its row."""
    remarks = np.zeros(len(table), np.bool_)
    if table.columns:
        first, *others = table.columns
        remarks = first.where(first.values.str.contains(patterns.REMARK))
        if others and all(column.fill < 1 for column in others) and first.share(r"\d") > 0.5:
            footers = first.where(first.values.str.contains(patterns.TITLE))
            remarks |= footers & ~np.logical_or.reduce([column.filled for column in others])
    elif table.rest:
        rows, cells = table.rest
        opening = np.diff(rows, prepend=-1) > 0
        remarks[rows[opening & cells.where(cells.values.str.contains(patterns.REMARK))]] = True
    return remarks


def _totals(table: Table) -> Mask:
    """A product may be called Total, so the word counts only among ids or dates, or after empty cells."""
    totals = np.zeros(len(table), np.bool_)
    for position, column in enumerate(table.columns[:6]):
        rows = column.where(column.values.str.contains(patterns.TOTAL))
        if position and rows.any():
            totals |= rows & ~np.logical_or.reduce([before.filled for before in table.columns[:position]])
        elif rows.any() and column.take(~rows).share(r"\d") > 0.9:
            totals |= rows
    return totals
