"""The formats of data mining toolkits: Weka's ARFF, dense and sparse, and SPMF's."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import patterns
from mining.reading.cell_lists import split_cells, unquote
from mining.reading.column import Column
from mining.reading.formats.files import MB, too_large
from mining.reading.options import ReadOptions
from mining.reading.table import Cells, Table

ARFF = re.compile(rb"(?i)(?:\s|%[^\n]*+)*+@relation\b")
_UTILITIES = rb"(?:\d+:-?[\d.]+:-?[\d.]+\n)*+\d+(?: \d+)+ ?: ?-?[\d.]+ ?: ?-?[\d.]+ -?\d[-\d. ]*(?:\n|$)"
_SEQUENCE = rb"(?:\d+ )+-1 [\d -]*-2\s"
_SPMF = re.compile(rb"(?i)(?:\s|[#%%][^\n]*+)*+(?:@item=|@converted_from|%b|%b)" % (_UTILITIES, _SEQUENCE))
_COMMENTED = re.compile(rb"(?:[#%@][^\n]*+\n)++((?:[\d ]*+\n){2,50})")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WEIGHT = r",\s*\{([\d.]+)\}$"  # A row with the weight {3} stands for three.
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{((?:{_QUOTED}|[^}}])*+)\}}|(\w+))")


class _Attribute(NamedTuple):
    name: str
    values: list[str]  # Those declared, if it is nominal.

    @property
    def is_item(self) -> bool:
        """Whether a sparse row that omits it lacks an item, rather than having the first declared value."""
        flags = all(re.search(patterns.FLAG, value) for value in self.values)
        return flags and (len(self.values) < 2 or bool(re.search(patterns.NO, self.values[0])))


def from_arff(name: str, data: bytes, options: ReadOptions) -> Table:
    lines = _lines(data).filter(~pl.col("text").str.starts_with("%"))
    start = lines["text"].str.contains(r"(?i)^@data\b").arg_true()
    attributes = [
        _attribute(name, *row)
        for row in lines[: start[0] if len(start) else 0].iter_rows()
        if row[1][:2].lower() == "@a"
    ]
    if not attributes or (rows := lines[start[0] + 1 :]).is_empty():
        raise InputError(f"{name} has no attributes, or no rows after @data.")
    texts, numbers = rows["text"].str.replace(r"\s+%[^'\"]*$", ""), rows["line"].to_numpy()
    weights = texts.str.extract(_WEIGHT).fill_null("1").cast(pl.Float64, strict=False).to_numpy()
    if len(odd := np.flatnonzero(~((weights >= 1) & (weights == weights.round())))):
        raise InputError(f"Line {numbers[odd[0]]:,} of {name} has a weight that is no count of baskets.")
    if (weights * texts.str.len_bytes().to_numpy()).sum() * 8 > options.max_unpacked_mb * MB + 8 * len(data):
        raise too_large(name, options)
    repeated = np.repeat(np.arange(len(texts)), weights.astype(np.int64))
    texts, numbers = texts.str.replace(_WEIGHT, "").gather(repeated), numbers[repeated]
    table = (_sparse if texts.str.starts_with("{").all() else _dense)(name, texts, numbers, attributes)
    return replace(table, lines=numbers, declared=True, dialect={**table.dialect, "header": True})


def is_spmf(data: bytes) -> bool:
    """Comments above rows of numbers say so too, unless the rows are even and the comment is their header."""
    commented = _COMMENTED.match(data)
    sizes = {len(line.split()) for line in commented[1].splitlines()} - {0} if commented else set()
    return len(sizes) > 1 or bool(_SPMF.match(data))


def from_spmf(name: str, data: bytes) -> Table:
    """Item numbers, with names on @ITEM lines. Utilities after a colon are passed over."""
    lines, text = _lines(data), pl.col("text")
    rows = lines.filter(~text.str.contains("^[@#%]")).with_columns(text.str.replace("[:|].*", ""))
    if rows.is_empty():
        raise InputError(f"{name} names items, but has no baskets.")
    if len(odd := rows.filter(text.str.contains(r"[^\d\s]"))):
        cause = "sequences, not baskets" if "-1" in odd["text"][0] else "something other than item numbers"
        raise InputError(f"Line {odd['line'][0]:,} of {name} holds {cause}.")
    named = lines["text"].str.extract_groups(r"(?i)^@item=(\d+)=(.+)").struct.unnest().drop_nulls()
    at, items = Cells.of(rows["text"].str.extract_all(r"\d+"))
    items = items.respelled(items.spellings.replace(dict(named.iter_rows())))
    return Table([], rows["line"].to_numpy(), Cells(at, items), dialect={"header": False})


def _lines(data: bytes) -> pl.DataFrame:
    lines = pl.read_lines(data, name="text").with_row_index("line", 1).cast({"line": pl.Int32})
    return lines.with_columns(pl.col("text").str.strip_chars()).filter(pl.col("text") != "")


def _attribute(file: str, line: int, text: str) -> _Attribute:
    if not (found := _ATTRIBUTE.match(text)) or (found[3] or "").lower() == "relational":
        raise InputError(f"Line {line:,} of {file} is not an attribute that can be read.")
    values = re.findall(rf"\s*({_QUOTED}|[^,]+)", found[2] or "")
    name, *values = unquote(pl.Series([found[1], *values]))
    return _Attribute(name, values)


def _dense(name: str, texts: pl.Series, lines: np.ndarray, attributes: list[_Attribute]) -> Table:
    lists = split_cells(texts, "," if len(attributes) == 1 or "," in texts[0] else "\t", quotes="'\"")
    if (wrong := lists.list.len() != len(attributes)).any():
        raise InputError(f"Line {lines[wrong.arg_max()]:,} of {name} does not have {len(attributes)} values.")
    cells = Column.of(lists.explode()).blanked(r"^\?$")
    cells = cells.respelled(unquote(cells.values))
    return Table.of(
        [
            replace(cells.take(slice(at, None, len(attributes))), name=a.name)
            for at, a in enumerate(attributes)
        ]
    )


def _sparse(name: str, texts: pl.Series, lines: np.ndarray, attributes: list[_Attribute]) -> Table:
    rows, cells = Cells.of(texts.str.strip_chars("{}").str.extract_all(rf"\d+\s+(?:{_QUOTED})|[^,\s][^,]*"))
    places = cells.values.str.extract(r"^(\d+)\s").cast(pl.Int32, strict=False)
    if (wrong := cells.where(places.fill_null(len(attributes)) >= len(attributes))).any():
        raise InputError(f"Line {lines[rows[wrong.argmax()]]:,} of {name} refers to no declared attribute.")
    values = unquote(cells.values.str.replace(r"^\d+\s+", "")).replace("?", None)
    columns = []
    for at, attribute in enumerate(attributes):
        if not attribute.is_item:
            given = cells.where(places == at)
            full = pl.repeat(attribute.values[0], len(texts), eager=True)
            columns.append(
                Column.of(full.scatter(rows[given], values.gather(cells.codes[given])), attribute.name)
            )
    names = pl.Series([a.name if a.is_item else None for a in attributes], dtype=pl.String).gather(places)
    items = cells.respelled(names.set(values.str.contains(patterns.NO).fill_null(True), None))
    return replace(
        Table.of(columns), rest=Cells(rows, items).take(items.filled), dialect={"layout": "one-hot"}
    )
