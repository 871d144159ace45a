"""What tables with a row per item share: categories beside the items, a filter on those, and labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from mining.analysis.labels import labels
from mining.baskets import Baskets
from mining.core.results import Table
from mining.errors import InputError

LONGEST_LABEL = 40


@dataclass(frozen=True, eq=False, repr=False)
class ItemTable(Table):
    """A table of items, and the `Baskets.catalog` that describes them."""

    catalog: pl.DataFrame

    def only(self, categories: Sequence[str]) -> Self:
        """With only the items in any of these categories, of any level. With none given, all items."""
        if not categories:
            return self
        levels = _levels(self.catalog)
        if unknown := [name for name in categories if not any(name in level for level in levels)]:
            raise InputError(f"There is no category called {unknown[0]!r}.", "category")
        inside = pl.select(pl.any_horizontal(level.is_in(categories) for level in levels)).to_series()
        return replace(
            self, frame=self.frame.filter(pl.col("item").is_in(self.catalog["item"].filter(inside).implode()))
        )

    def labelled(self, rows: pl.DataFrame, column: str = "item") -> pl.DataFrame:
        """Some rows with what people read in place of each name: its category too, if there is room."""
        words = {
            item: str(label) if len(str(label)) <= LONGEST_LABEL else label.name
            for item, label in labels(self.catalog, rows[column]).items()
        }
        return rows.with_columns(pl.col(column).replace(words)) if words else rows


def categories_beside(table: pl.DataFrame, baskets: Baskets) -> pl.DataFrame:
    """A table with a row per item id, and then a column for each category level."""
    for level in baskets.levels:
        title = f"{level} (category)" if level in table.columns else level
        table = table.hstack([baskets.catalog[level].alias(title)])
    return table


def category_names(baskets: Baskets) -> list[str]:
    """The categories of all levels, the coarsest level first."""
    levels = (level.drop_nulls().unique().sort() for level in reversed(_levels(baskets.catalog)))
    return list(dict.fromkeys(name for names in levels for name in names))


def _levels(catalog: pl.DataFrame) -> list[pl.Series]:
    """Under a plain name, since Polars may read a user's own as a pattern."""
    return [column.alias("level") for column in catalog if column.name not in ("item", "code")]
