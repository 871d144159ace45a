"""From any source to one `Table`. A format is recognised by its content, not by its file's name."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import vocabulary
from mining.reading.cell_lists import cells_by_row
from mining.reading.column import Column
from mining.reading.formats.conventions import (
    check_not_prose,
    sample_with_plain_ticks,
    with_plain_names,
    with_plain_ticks,
)
from mining.reading.formats.databases import SQLITE, Query, is_address, sqlite_rows, sqlite_tables
from mining.reading.formats.delimited import Text, check_lines, find_separator, with_plain_cells
from mining.reading.formats.encodings import guessed, to_utf8
from mining.reading.formats.files import Upload, fetch, files_in, unpack
from mining.reading.formats.frames import SplitCells, from_frame, from_parquet, is_frame
from mining.reading.formats.json_records import from_json
from mining.reading.formats.line_cells import with_line_rows
from mining.reading.formats.row_structure import find_structure
from mining.reading.formats.toolkits import ARFF, from_arff, from_spmf, is_spmf
from mining.reading.formats.workbooks import WORKBOOK, from_workbook
from mining.reading.options import ReadOptions
from mining.reading.table import Cells, Table, stack, tidy
from mining.text.words import listed

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# A view in an uploaded file may never end.
_UPLOADED_DATABASE: dict[str, Any] = {"timeout": 60, "max_rows": 20_000_000}


def load(source: Any, options: ReadOptions) -> Table:
    """The rows of whatever `read_baskets` takes, or of a list of such sources with the same columns."""
    several = isinstance(source, list | tuple) and not isinstance(source, Upload)
    tables: dict[str, Table] = {}
    for one in source if several else [source]:
        for name, table in _tables(one, options):
            tables[f"{name} ({len(tables) + 1})" if name in tables else name] = _tidied(table, options)
    if not tables:
        raise InputError("No file was given.")
    archived = len(tables) > 1 and (not several or len(source) == 1)
    table = stack(tables, "sheet" if archived else None)
    if not len(table):
        raise InputError(f"{next(iter(tables))} has no rows of data.")
    table = replace(table, sheets=list(tables)) if archived else table
    if options.layout in (None, "item-per-line"):
        return with_line_rows(table)
    return _from_vertical(table) if options.layout == "vertical" else table


def _tidied(table: Table, options: ReadOptions) -> Table:
    """Where the format declares what its rows are, each of them is a basket."""
    return table if table.declared else tidy(with_plain_ticks(with_plain_names(table, options)))


def _tables(source: Any, options: ReadOptions) -> list[tuple[str, Table]]:
    if is_frame(source):
        return [("The frame", from_frame(source, options))]
    if isinstance(source, Query) or is_address(source):
        asked = source if isinstance(source, Query) else Query(source)
        return [(asked.name, from_frame(asked.rows(), name=asked.name))]
    if isinstance(source, str | PathLike) and source != "" and (folder := Path(source).expanduser()).is_dir():
        return [part for file in files_in(folder) for part in _parts(file, folder, options)]
    if hasattr(source, "read"):
        data = source.read()
        source = Upload(
            str(getattr(source, "name", "The file")), data.encode() if isinstance(data, str) else data
        )
    if not isinstance(source, Upload | str | PathLike):
        raise InputError(
            f"Baskets are read from a path or a pandas or Polars frame, not from a {type(source).__name__}. "
            "For lists of items, use Baskets.from_lists."
        )
    files = unpack(fetch(source, options), options)
    if files[0].data.startswith(SQLITE) and len(files) == 1:
        path = None if isinstance(source, Upload) else Path(source).expanduser()
        in_place = path if path and path.name == files[0].name else None
        return [(files[0].name, _from_sqlite(files[0], in_place, options))]
    # Each file is popped as it is passed on, so that its bytes are freed as soon as they are decoded.
    return [
        (files[0].name, _table(files.pop(0), options, isinstance(source, Upload))) for _ in range(len(files))
    ]


def _parts(file: Path, folder: Path, options: ReadOptions) -> Iterator[tuple[str, Table]]:
    """The tables of a file in a folder. A subfolder such as `store=007` gives them a column."""
    place = file.relative_to(folder)
    values = dict(unquote(part).split("=", 1) for part in place.parent.parts if "=" in part)
    for name, table in _tables(file, options):
        extra = [
            Column.of(pl.repeat("" if value == _NO_PARTITION else value, len(table), eager=True), column)
            for column, value in values.items()
            if column not in table.names
        ]
        yield (place.parent / name).as_posix(), replace(table, columns=[*table.columns, *extra])


def _from_sqlite(file: Upload, path: Path | None, options: ReadOptions) -> Table:
    """A table is chosen as a workbook's sheet is, so whoever uploads a file needs no SQL."""
    tables = sqlite_tables(path or file.data, file.name)
    chosen = options.sheet or (tables[0] if len(tables) == 1 else None)
    if chosen not in tables:
        held = f"the tables {listed(tables)}. Which one has the sales?" if tables else "no table."
        raise InputError(f"{file.name} holds {held}", "sheet", tables)
    limits = {} if path else _UPLOADED_DATABASE
    rows = sqlite_rows(Query(file.name, table=chosen, **limits), path or file.data)
    return replace(from_frame(rows, name=file.name), sheets=tables, dialect={"header": True, "sheet": chosen})


def _table(file: Upload, options: ReadOptions, uploaded: bool) -> Table:
    if file.data.startswith(b"PAR1"):
        return from_parquet(file, options, limited=uploaded)
    if WORKBOOK.match(file.data):
        return _of_sheets(*from_workbook(file, options), options)
    name, (data, encoding) = file.name, to_utf8(file, options)
    del file
    return replace(_of_text(name, data, encoding, options), encodings=guessed(name, encoding, options))


def _of_sheets(chosen: dict[str, SplitCells], names: list[str], options: ReadOptions) -> Table:
    if len(chosen) == 1:
        [(sheet, cells)] = chosen.items()
        return replace(_tabulate(cells, options, sheet=sheet), sheets=names)
    table = stack({sheet: _tidied(_tabulate(cells, options), options) for sheet, cells in chosen.items()})
    note = f"The sheets {listed(chosen)} have the same columns, and are read as one."
    return replace(table, sheets=names, notes=[] if options.sheet else [note])


def _of_text(name: str, data: bytes, encoding: str, options: ReadOptions) -> Table:
    if data.startswith(b"```"):  # Copied out of a chat, fence and all.
        data = b"\n" + data.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if not data or data.isspace():
        raise InputError(f"{name} is empty.")
    if (table := _json(name, data)) is not None:
        return table
    check_lines(name, data, options)
    if ARFF.match(data):
        return from_arff(name, data, options)
    if is_spmf(data):
        return from_spmf(name, data)
    check_not_prose(name, data, options)
    return _delimited(name, data, options, encoding=encoding)


def _json(name: str, data: bytes) -> Table | None:
    """None for text that only starts like JSON, as `{milk,eggs}` and `['milk']` do."""
    try:
        start = re.match(rb"(?:\s|//[^\n]*+)*+(?=[\[{])", data)
        return start and from_json(name, b"\n" * start[0].count(b"\n") + data[start.end() :])
    except json.JSONDecodeError as error:
        if re.search(r"(?i)\.(nd)?jsonl?$", name) or re.match(rb'[\s\[]*\{\s*"[^"]*"\s*:|\s*\[\s*\[', data):
            raise InputError(f"Line {error.lineno:,} of {name} is not valid JSON: {error.msg}.") from None
        return None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a table.") from None


def _delimited(name: str, data: bytes, options: ReadOptions, **dialect: Any) -> Table:
    separator = find_separator(name, data, options)
    data = with_plain_cells(data) if separator == "," else data
    return _tabulate(Text(name, data, separator), options, separator=separator, **dialect)


def _tabulate(raw: Text | SplitCells, options: ReadOptions, **dialect: Any) -> Table:
    sample = sample_with_plain_ticks(raw.sample())
    if _is_wrapped(sample) and not options.separator:
        cells = raw.cells.to_series().fill_null("") if isinstance(raw, SplitCells) else raw.first_cells()
        data = "\n".join(cells).encode()
        if isinstance(raw, SplitCells) or len(data) < len(raw.data):  # Or else there was nothing to unwrap.
            return _delimited(raw.name, data, options)
    structure = find_structure(raw.name, sample, options, spaced=dialect.get("separator") == " ")
    table = raw.table(structure)
    if structure.padding and (rest := table.rest):
        table = replace(table, rest=rest.take(rest.column.where(rest.column.values != structure.padding)))
    return replace(table, dialect={**dialect, "header": structure.header, "skip_rows": structure.skip})


def _is_wrapped(sample: list[list[str]]) -> bool:
    """A spreadsheet that opened a CSV file with the wrong separator holds each whole line in one cell."""
    if not sample or not sample[0] or any(any(row[1:]) for row in sample):
        return False
    return sum(map(vocabulary.is_known, re.split("[,;\t|]", sample[0][0])[:100])) > 1


def _from_vertical(table: Table) -> Table:
    """Rows of an item and then its baskets' ids, as a table of an item and an id per row."""
    if not table.columns or (len(table.columns) == 1 and not (table.rest and len(table.rest.rows))):
        raise InputError("The vertical layout needs an item and then basket ids on each line.", "layout")
    item, *others = table.columns
    everyone = np.arange(len(table), dtype=np.int32)
    rows, cells = Cells.joined([*(Cells(everyone, column) for column in others), *filter(None, [table.rest])])
    at, ids = cells_by_row(cells, cells.values.str.extract_all(r"""[^\s,;|\[\]{}()'"\x1f]+"""))
    columns = [replace(item.take(rows[at]), name="item"), replace(ids, name="basket")]
    return replace(table, columns=columns, lines=table.lines[rows[at]], rest=None, files=None)
