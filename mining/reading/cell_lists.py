"""Cells that hold several values: a list literal, or values with a separator between them."""

import ast
import re
import warnings
from dataclasses import replace

import numpy as np
import polars as pl

from mining.reading import patterns
from mining.reading.column import LIST_MARK, Column
from mining.reading.table import Cells


def items_in(column: Column, separator: str) -> Cells:
    """The items in cells that hold a list literal, or items with a separator between them."""
    values = column.spellings.str.strip_chars()
    if values.str.starts_with(LIST_MARK).any():
        return cells_by_row(column, values.str.split(LIST_MARK))
    literal = column.share(patterns.LIST) > 0.5
    if literal:
        values = values.str.replace(r"(?s)^(?:frozenset|set|c)?\(?[\[{(](.*?)[\]})]\)?$", "$1")
    rows, items = cells_by_row(column, split_cells(values, separator, "'\"" if literal else '"'))
    items = items.respelled(unquote(items.values, "'\"" if literal else '"'))
    return Cells(rows, items).take(items.filled)


def split_cells(texts: pl.Series, separator: str, quotes: str) -> pl.Series:
    """Each text as a list of its parts, where a separator between quotes parts nothing."""
    if len(separator) > 1 or not texts.str.contains(f"[{quotes}]").any():
        return texts.str.split(separator)
    mark = f"\\x{{{ord(separator):x}}}"
    quoted = "|".join(rf"{q}(?:[^{q}\\]|\\.|{q}{q})*{q}\B" for q in quotes)
    return texts.str.extract_all(rf"{quoted}|[^{mark}\s][^{mark}]*")


def unquote(texts: pl.Series, quotes: str = "'\"") -> pl.Series:
    texts = texts.str.strip_chars()
    quoted = texts.str.contains("(?s)" + "|".join(f"^{q}.*{q}$" for q in quotes)).fill_null(False)
    bare = texts.str.slice(1).str.head(-1).str.replace_all('""', '"').zip_with(quoted, texts)
    escaped = (quoted & texts.str.contains("\\", literal=True)).arg_true()
    return bare.scatter(escaped, pl.Series(map(_unescape, texts.gather(escaped)), dtype=pl.String))


def _unescape(quoted: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            text = str(ast.literal_eval(re.sub(r"(?<!\\)\\/", "/", quoted)))
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # JSON writes an emoji as two halves.
    except (SyntaxError, ValueError):
        return quoted[1:-1]


def cells_by_row(column: Column, lists: pl.Series) -> Cells:
    """The cells of every row, given a list of them for each of the column's spellings."""
    owners, cells = Cells.of(lists)
    sizes = np.bincount(owners, minlength=len(lists))
    starts, sizes = (sizes.cumsum() - sizes)[column.codes], sizes[column.codes]
    rows = np.repeat(np.arange(len(column), dtype=np.int32), sizes)
    return Cells(
        rows,
        replace(cells, codes=cells.codes[(starts - sizes.cumsum() + sizes)[rows] + np.arange(len(rows))]),
    )
