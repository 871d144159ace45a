"""Many rules at a glance: item against item, and in groups by the family of items that they lead to.

Both take a table of rules, strongest first.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

_LENGTH = pl.col("antecedent").list.len() + pl.col("consequent").list.len()


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells` has each filled cell's `row` and `column`, and its `rules` as positions in their table."""

    rows: list[str]
    columns: list[str]
    cells: pl.DataFrame
    all_rows: int
    all_columns: int

    def rules_in(self, cells: list[int]) -> list[int]:
        return self.cells["rules"].gather(cells).explode().unique().sort().to_list()


@dataclass(frozen=True, eq=False)
class Groups:
    """`rules` are those of the groups that have `names`, each with its `row` and its position, `rule`."""

    names: list[list[str]]
    rules: pl.DataFrame
    total: int

    def rules_beside(self, rules: list[int]) -> list[int]:
        """All the rules in the groups of these."""
        rows = self.rules.filter(pl.col("rule").is_in(rules))["row"].to_list()
        return self.rules.filter(pl.col("row").is_in(rows))["rule"].to_list()


def item_matrix(rules: pl.DataFrame, rows: int = 20, columns: int = 20) -> Grid:
    """A cell holds the rules with the row's item on the left and the column's on the right.

    It also has the columns of the rule between just those two items, which are null if there is none.
    The items are those with the most and the strongest links.
    """
    links = (
        _links(rules)
        .group_by("left", "right", maintain_order=True)
        .agg(rules="rule", own=pl.col("rule").filter(~pl.col("longer")).first())
    )
    # A link that needs further items says little about the two, and counts for little.
    weight = (
        pl.when(pl.col("own").is_null()).then(0.1).otherwise(1) / (pl.col("rules").list.first() + 10).sqrt()
    )

    def foremost(table: pl.DataFrame, side: str, most: int) -> pl.Series:
        totals = table.group_by(side, maintain_order=True).agg(weight=weight.sum())
        return totals.sort("weight", descending=True, maintain_order=True)[side].head(most)

    cells = links.filter(pl.col("right").is_in(foremost(links, "right", columns).implode()))
    lefts = foremost(cells, "left", rows)
    cells = cells.join(lefts.to_frame().with_row_index("row"), "left", maintain_order="left")
    rights = cells["right"].unique(maintain_order=True)
    cells = cells.join(rights.to_frame().with_row_index("column"), "right", maintain_order="left")
    # Rows and columns that are filled alike go side by side, so that families of items show as blocks.
    filled = np.zeros((len(lefts), len(rights)))
    filled[cells["row"], cells["column"]] = np.where(cells["own"].is_null(), 0.3, 1)
    down = _alike_together(filled)
    across = np.argsort(np.argsort(down) @ filled / filled.sum(axis=0), kind="stable")
    cells = cells.with_columns(
        pl.col("row").replace_strict(down, range(len(down)), return_dtype=pl.Int64),
        pl.col("column").replace_strict(across, range(len(across)), return_dtype=pl.Int64),
    )
    return Grid(
        lefts.gather(down).to_list(),
        rights.gather(across).to_list(),
        cells.select("row", "column", "rules").hstack(rules.select(pl.all().gather(cells["own"]))),
        links["left"].n_unique(),
        links["right"].n_unique(),
    )


def rule_groups(rules: pl.DataFrame, most: int = 15) -> Groups:
    """A rule's group is the family of the first item on its right. The strongest groups come first.

    Each item is in the family of its closest partner: the other side of its strongest rule of two items
    or, with none, of its strongest longer one.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = _links(rules).with_columns(pl.col("left", "right").to_physical())
    ends = pl.concat([links, links.rename({"left": "right", "right": "left"})], how="diagonal")
    closest = ends.sort("longer", "rule", "right").unique("left", keep="first")
    size = ends["left"].to_numpy().astype(np.int64).max(initial=0) + 1
    ties = coo_array((np.ones(closest.height), (closest["left"], closest["right"])), (size, size))
    families = connected_components(ties, directed=False)[1]
    led_to = rules["consequent"].list.first()
    table = rules.with_row_index("rule").with_columns(family=families[led_to.to_physical()], led_to=led_to)
    found = table["family"].unique(maintain_order=True)
    table = table.join(found.head(most).to_frame().with_row_index("row"), "family", maintain_order="left")
    names = table.group_by("row").agg(pl.col("led_to").unique(maintain_order=True)).sort("row")
    return Groups(names["led_to"].to_list(), table.drop("family", "led_to"), len(found))


def _links(rules: pl.DataFrame) -> pl.DataFrame:
    """A row for each item on a rule's left with each on its right."""
    sides = rules.select(left="antecedent", right="consequent", longer=_LENGTH > 2)
    return sides.with_row_index("rule").explode("left").explode("right")


def _alike_together(filled: NDArray[np.float64]) -> NDArray[np.int64]:
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(filled) < 3:
        return np.arange(len(filled))
    return leaves_list(linkage(filled, "average", "cosine", optimal_ordering=True))
