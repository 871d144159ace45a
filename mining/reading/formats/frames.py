"""Cells that are already apart: frames and Parquet files."""

import io
import re
import sys
from dataclasses import dataclass, replace
from datetime import timezone
from typing import Any

import polars as pl

from mining.errors import InputError
from mining.reading.column import Column
from mining.reading.contents import is_flags
from mining.reading.formats.delimited import too_many_cells
from mining.reading.formats.files import MB, Upload, too_large
from mining.reading.formats.json_records import from_records
from mining.reading.formats.row_structure import SAMPLE_ROWS, RowStructure, find_structure
from mining.reading.options import ReadOptions
from mining.reading.table import Table

# The Rust libraries that read these formats may panic on a damaged file, and a panic is no `Exception`.
NOT_DAMAGE = (KeyboardInterrupt, SystemExit, InputError)


@dataclass(frozen=True)
class SplitCells:
    """Rows of text, any of which may turn out to be a title or the header."""

    name: str
    cells: pl.DataFrame

    def sample(self) -> list[list[str]]:
        return [list(row) for row in self.cells.head(SAMPLE_ROWS).fill_null("").iter_rows()]

    def table(self, structure: RowStructure) -> Table:
        body, width = self.cells[structure.start :], len(structure.names)
        if structure.ragged:
            lists = body.select(pl.concat_list(pl.all())).to_series()
            return Table.of_lists(lists, structure.names, structure.start + 1)
        names = [*structure.names, *[""] * body.width]
        columns = [Column.of(cells, name) for cells, name in zip(body, names, strict=False)]
        if not structure.header and (extra := next((c for c in columns[width:] if c.distinct), None)):
            raise too_many_cells(
                f"Row {extra.filled.argmax() + structure.start + 1:,} of {self.name}", body.width, width
            )
        return Table.of(columns, structure.start + 1)


def is_frame(source: object) -> bool:
    pandas = sys.modules.get("pandas")  # Whoever holds a pandas frame has imported it.
    return isinstance(source, pl.DataFrame | pl.LazyFrame) or bool(
        pandas and isinstance(source, pandas.DataFrame)
    )


def from_frame(frame: Any, options: ReadOptions | None = None, name: str = "The frame") -> Table:
    """A pandas or Polars frame. Given `options`, one with numbers for names is taken as having no header."""
    frame = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
    series = frame.get_columns() if isinstance(frame, pl.DataFrame) else _pandas_columns(frame)
    if not series or not len(series[0]):
        raise InputError(f"{name} has no rows.")
    if any(cells.dtype.is_nested() and "Struct" in str(cells.dtype) for cells in series):
        return from_records(name, pl.DataFrame(series).to_dicts())
    table = Table.of([_column(cells) for cells in series], dialect={"header": True})
    numbered = all(re.fullmatch(rf"(column_)?({at}|{at + 1})", c.name) for at, c in enumerate(series))
    if not options or not numbered or options.basket or options.item or all(map(is_flags, table.columns)):
        return table
    split = SplitCells(name, pl.DataFrame({c.name: c.spellings.gather(c.codes) for c in table.columns}))
    structure = find_structure(name, split.sample(), replace(options, header=False, skip_rows=0))
    return split.table(structure) if structure.ragged else replace(table, dialect={"header": False})


def _column(cells: pl.Series) -> Column:
    """A column that has no text, such as one of images, is blank. Short bytes are ids, such as UUIDs."""
    if cells.dtype == pl.Object:
        cells = pl.Series(cells.name, map(_plain, cells), pl.String)
    if isinstance(cells.dtype, pl.BaseExtension):
        cells = cells.ext.storage()
    try:
        return Column.of(cells)
    except pl.exceptions.PolarsError:
        if cells.dtype == pl.Binary and cells.bin.size().drop_nulls().is_between(8, 32).all():
            uuid = r"^(.{8})(.{4})(.{4})(.{4})(.{12})$"
            return Column.of(cells.bin.encode("hex").str.replace(uuid, "$1-$2-$3-$4-$5"))
        return Column.of(pl.repeat(None, len(cells), dtype=pl.String, eager=True), cells.name)


def from_parquet(file: Upload, options: ReadOptions, limited: bool) -> Table:
    import pyarrow.parquet

    try:
        stored = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.data))
        schema = stored.schema_arrow
        if limited and stored.metadata.num_rows * len(schema) * 8 > options.max_unpacked_mb * MB:
            raise too_large(file.name, options)
        if any(_is_foreign(column.type) for column in schema):
            columns = zip(schema.names, stored.read().columns, strict=True)
            frame = pl.DataFrame([_of_arrow(name, cells) for name, cells in columns])
        else:
            frame = pl.read_parquet(io.BytesIO(file.data))
    except NOT_DAMAGE:
        raise
    except BaseException:
        raise InputError(f"{file.name} is cut off or damaged, and cannot be read as Parquet.") from None
    return from_frame(frame, options, file.name)


def _is_foreign(kind: Any) -> bool:
    """Whether Polars lacks an Arrow type, such as that of times at +05:30."""
    return bool(re.search(r"^decimal256|^timestamp.*tz=(?:UTC)?[-+]", str(kind)))


def _of_arrow(name: str, cells: Any) -> pl.Series:
    return pl.Series("", cells.cast("string") if _is_foreign(cells.type) else cells).alias(name)


def _pandas_columns(frame: Any) -> list[pl.Series]:
    import pandas as pd

    # An index counts when it was made of a column, as by `groupby` or `pivot`.
    levels = [(name, frame.index.get_level_values(at)) for at, name in enumerate(frame.index.names) if name]
    columns = []
    for label, cells in [*((n, c.to_series()) for n, c in levels if n not in frame.columns), *frame.items()]:
        cells = cells.sparse.to_dense() if isinstance(cells.dtype, pd.SparseDtype) else cells
        name = str(label[-1] if isinstance(label, tuple) else label)
        if isinstance(getattr(cells.dtype, "tz", None), timezone):  # Polars knows only zones with names.
            cells = cells.dt.strftime("%Y-%m-%d %H:%M:%S%z")
        try:
            columns.append(pl.Series("", cells, nan_to_null=True).alias(name))
        except (TypeError, ValueError, NotImplementedError, OverflowError, pl.exceptions.PolarsError):
            columns.append(
                pl.Series(name, [_plain(cell) for cell in cells.astype(object).where(cells.notna(), None)])
            )
    return columns


def _plain(cell: Any) -> str | None:
    """A cell of a column whose types are mixed, as ids such as 536365 and "C536379" are."""
    if isinstance(cell, list | tuple | set | frozenset):
        return repr([str(item) for item in cell])
    return None if cell is None else str(cell)
