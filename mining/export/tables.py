"""Tables as CSV, Excel, Parquet and JSON."""

import codecs
import io
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

from mining.core.cells import CELL, applied, flat, is_text, with_codes
from mining.core.files import AnyPath, whole_file
from mining.core.results import Result
from mining.errors import InputError

EXCEL_ROWS = 2**20 - 1  # A sheet's rows, less the header.
_BATCH_ROWS = 250_000
_FORMULA = r"^[\s]*[=+\-@＝＋－＠]"


def to_bytes(table: pl.DataFrame | Result, format: str, catalog: pl.DataFrame | None = None) -> bytes:
    """The whole table as a file's content. With a `Baskets.catalog`, product codes stand beside names."""
    file = io.BytesIO()
    dump(table, format, file, catalog)
    return file.getvalue()


def write(
    table: pl.DataFrame | Result,
    path: AnyPath,
    catalog: pl.DataFrame | None = None,
    *,
    inputs: Iterable[AnyPath] = (),
) -> None:
    """Save a table in the format of the path's extension, unless the path leads to one of `inputs`."""
    format = format_of(path)
    with whole_file(path, inputs) as file:
        dump(table, format, file, catalog)


def dump(
    table: pl.DataFrame | Result,
    format: str,
    file: BinaryIO,
    catalog: pl.DataFrame | None = None,
    *,
    piped: bool = False,
) -> None:
    """Write a table into an open file, which is `piped` if a program reads it rather than a spreadsheet."""
    if format not in FORMATS:
        raise InputError(f"There is no format called {format!r}. Choose from {', '.join(FORMATS)}.")
    if format == "xlsx" and len(table) > EXCEL_ROWS:
        raise InputError(
            f"An Excel sheet holds {EXCEL_ROWS:,} rows and this table has {len(table):,}. "
            "Choose CSV or Parquet, or tighten the thresholds."
        )
    frame = with_codes(table.to_polars() if isinstance(table, Result) else table, catalog)
    if format == "csv" and not piped and not _is_ascii(frame):
        file.write(codecs.BOM_UTF8)  # Without it, Excel shows "Crème" as "CrÃ¨me".
    FORMATS[format](frame, file)


def format_of(path: AnyPath) -> str:
    """The format that a file's extension names."""
    if (format := Path(path).suffix.lower()[1:]) not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"Cannot tell a format from the name {path}. End it in one of {endings}.")
    return format


def _csv(table: pl.DataFrame, file: BinaryIO) -> None:
    def defused(column: pl.Series) -> pl.Series:
        return applied(column, CELL.str.replace(_FORMULA, "'$0")) if column.dtype == pl.String else column

    header = pl.DataFrame([defused(pl.Series(str(at), [name])) for at, name in enumerate(table.columns)])
    file.write(header.write_csv(include_header=False).encode())
    for batch in table.iter_slices(_BATCH_ROWS):
        cells = pl.DataFrame([defused(flat(column)) for column in batch])
        file.write(cells.write_csv(include_header=False, datetime_format="%Y-%m-%d %H:%M:%S").encode())


def _json(table: pl.DataFrame, file: BinaryIO) -> None:
    file.write(b"[")
    for index, batch in enumerate(table.iter_slices(_BATCH_ROWS)):
        members = pl.DataFrame([_member(column).alias(str(at)) for at, column in enumerate(batch)])
        rows = members.select(("{" + pl.concat_str(pl.all(), separator=",") + "}").str.join(",\n"))
        file.write(f"{',' if index else ''}\n{rows.item()}".encode())
    file.write(b"\n]\n")


def _member(column: pl.Series) -> pl.Series:
    """Each cell as `"name":value`. JSON has no infinite number, and null means 0/0, so infinity is a word."""
    value = pl.struct(CELL).struct.json_encode().str.strip_prefix('{"cell":').str.strip_suffix("}")
    if column.dtype.is_float():
        word = pl.when(CELL > 0).then(pl.lit('"Infinity"')).otherwise(pl.lit('"-Infinity"'))
        value = pl.when(CELL.is_infinite()).then(word).otherwise(value)
    return applied(column, pl.lit(json.dumps(column.name, ensure_ascii=False) + ":") + value)


def _parquet(table: pl.DataFrame, file: BinaryIO) -> None:
    import pyarrow.parquet as pq

    def plain(column: pl.Series) -> pl.Series:
        """Other readers stumble over lists of dictionary codes."""
        text = pl.List(pl.String) if column.dtype == pl.List else pl.String
        return applied(column, CELL.cast(text)) if is_text(column) else column

    with pq.ParquetWriter(file, pl.DataFrame([*map(plain, table.clear())]).to_arrow().schema) as writer:
        for batch in table.iter_slices(_BATCH_ROWS):
            writer.write_table(pl.DataFrame([plain(column) for column in batch]).to_arrow())


def _xlsx(table: pl.DataFrame, file: BinaryIO) -> None:
    from mining.export.excel import write_workbook

    write_workbook(pl.DataFrame([flat(column) for column in table]), file)


FORMATS: dict[str, Callable[[pl.DataFrame, BinaryIO], None]] = {
    "csv": _csv,
    "xlsx": _xlsx,
    "parquet": _parquet,
    "json": _json,
}


def _is_ascii(table: pl.DataFrame) -> bool:
    def texts() -> Iterator[pl.Series]:
        yield pl.Series(table.columns, dtype=pl.String)
        for column in filter(is_text, table):
            cells = CELL.explode() if column.dtype == pl.List else CELL
            yield applied(column, cells.unique().cast(pl.String))

    return not any(applied(text, CELL.str.contains(r"[^\x00-\x7f]")).any() for text in texts())
