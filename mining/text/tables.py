"""How the headings and cells of a table read, on a page, on a terminal and in a report."""

from typing import Any, Literal

import polars as pl

from mining.core.cells import flat
from mining.measures import COLUMNS, MEASURES
from mining.text.words import number, percent

# A label is a number that names something, such as an hour or a year.
Unit = Literal["count", "share", "ratio", "money", "chance", "seconds", "label"]


def heading(column: str) -> str:
    words = COLUMNS[column].label if column in COLUMNS else column.replace("_", " ")
    return words[:1].upper() + words[1:]


def cells(column: pl.Series, unit: Unit | None = None) -> list[str]:
    """
    >>> cells(pl.Series("hit_rate", [0.125, None]), "share"), cells(pl.Series("year", [2024]), "label")
    (['12.5%', ''], ['2024'])
    """

    def cell(value: Any) -> str:
        if unit == "label" or not column.dtype.is_numeric():
            return str(value)
        if column.name in MEASURES and column.dtype.is_float():
            return format(value, MEASURES[column.name].format)
        if unit == "share":
            return percent(value, 3)
        return f"{value:.1e}" if 0 < abs(value) < 1e-4 else number(value, 3)

    return ["" if value is None else cell(value) for value in flat(column).to_list()]
