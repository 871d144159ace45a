"""Rows that describe the columns, as some exports have under their header."""

import re
from collections.abc import Sequence

import numpy as np

from mining.reading import patterns
from mining.reading.column import Column, Mask

_FIGURE = r"^\D{0,4}\d"
_SENTENCE = r"[^\W\d]{2}\S* \S+ .*[^\W\d]{2}.*\.$|[^\W\d]{3}.*。$"
_MOST_COLUMNS = 60
_MOST_ROWS = 200


def description_rows(columns: Sequence[Column]) -> Mask:
    """Those with words where the other rows have numbers, ids or dates."""
    rows = np.zeros(len(columns[0]), np.bool_)
    figures = [column for column in columns[:_MOST_COLUMNS] if _holds_figures(column)]
    if not figures:
        return rows
    # Such a row opens a file, but a sheet may have been sorted since, or several exports put together.
    plainest = min(figures, key=lambda column: len(column.spellings))
    worded = plainest.where(plainest.values.str.contains(_SENTENCE))
    for row in {0, *np.flatnonzero(worded)[:_MOST_ROWS]}:
        cells = [cell for column in figures if (cell := column.at([row])[0])]
        words = list(filter(_is_words, cells))
        # One word among the ids may be an id, but a sentence is none.
        enough = len(words) > 1 or any(re.search(_SENTENCE, cell) for cell in words)
        rows[row] = enough and len(words) > 2 * (len(cells) - len(words))
    return rows


def _holds_figures(column: Column) -> bool:
    cells = [cell for cell in column.at(slice(1, 20)) if cell and not re.search(_SENTENCE, cell)]
    return bool(cells) and all(re.search(_FIGURE, cell) for cell in cells)


def _is_words(cell: str) -> bool:
    plain = (_FIGURE, patterns.UNKNOWN, patterns.FLAG)
    return bool(re.search(_SENTENCE, cell)) or not any(re.search(pattern, cell) for pattern in plain)
