"""What people read for an item: its name with its category, and words from the catalog in place of a code.

A label is only for reading. Settings, pins and downloads keep the item's own name.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from mining.baskets import UNCATEGORISED
from mining.core.cells import CELL, applied
from mining.reading.cleaning.items import is_brand

# One word with three digits in a row, or nothing but digits. "7UP" and "V8" are names.
_CODE = r"^(?:\d+|\S*\d{3}\S*)$"
_WORD = re.compile(r"\w+")


class Label(NamedTuple):
    """`category` is the item's `home`, unless the name says it already. `str` gives name and category."""

    name: str
    category: str = ""
    home: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.category})" if self.category else self.name


def labels(catalog: pl.DataFrame, items: Iterable[str]) -> dict[str, Label]:
    """The label of each of these items. One that the catalog lacks is just its name.

    >>> catalog = pl.DataFrame({"item": ["1098066", "Mainstream"], "type": ["Ham", "Pasta sauce"]})
    >>> [str(label) for label in labels(catalog, ["1098066", "Mainstream"]).values()]
    ['Ham #1098066', 'Mainstream (Pasta sauce)']
    """
    wanted = pl.Series(list(dict.fromkeys(items)), dtype=pl.String)
    known = catalog.filter(catalog["item"].is_in(wanted.implode()))
    levels = [column for column in known if column.name not in ("item", "code")]
    category, coarser = _finest_two([level for level in levels if not is_brand(level.name)])
    brand, _ = _finest_two([level for level in levels if is_brand(level.name)])
    item = pl.col("item")
    composed = item.str.contains(_CODE) & category.is_not_null()
    words = pl.concat_str(category, brand, separator=" · ", ignore_nulls=True)
    rows = known.select(
        item,
        name=pl.when(composed).then(pl.format("{} #{}", words, item)).otherwise(item),
        category=pl.when(composed).then(coarser).otherwise(category),
    )
    found = {item: Label(name, _unless_said(home, name), home or "") for item, name, home in rows.iter_rows()}
    return {item: found.get(item) or Label(item) for item in wanted}


def labelled(table: pl.DataFrame, catalog: pl.DataFrame, categories: bool = True) -> pl.DataFrame:
    """A table for people, with labels in each column of items. Without `categories`, only codes change.

    Such a column has the type `Baskets.dtype`, or is a list of that.
    """
    names = catalog["item"]

    def column_of(column: pl.Series) -> pl.Series:
        many = isinstance(column.dtype, pl.List)
        items = column.alias("item").explode() if many else column.alias("item")
        if not isinstance(items.dtype, pl.Enum) or not items.dtype.categories.equals(names):
            return column
        found = labels(catalog, items.drop_nulls().unique())
        words = {item: str(label) if categories else label.name for item, label in found.items()}
        if many:
            return applied(column, CELL.list.eval(pl.element().cast(pl.String).replace(words)))
        return applied(column, CELL.cast(pl.String).replace(words))

    return pl.DataFrame([column_of(column) for column in table])


def _finest_two(levels: list[pl.Series]) -> tuple[pl.Expr, pl.Expr]:
    """For each item, the first two of these levels' values that are known."""
    nothing = pl.lit(None, pl.String)
    known = [pl.lit(level.alias("level").cast(pl.String).replace(UNCATEGORISED, None)) for level in levels]
    first = pl.coalesce(*known, nothing)
    return first, pl.coalesce(*(pl.when(level != first).then(level) for level in known), nothing)


def _unless_said(category: str | None, name: str) -> str:
    if not category or set(_WORD.findall(category.casefold())) <= set(_WORD.findall(name.casefold())):
        return ""
    return category
