"""What a finding's items really sold in the baskets that hold them all, and the estimates made from that."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from mining.baskets import Baskets
from mining.core.sparse import Ints, incidence

# Findings are taken in batches that look into about this many baskets.
_BATCH_BASKETS = 2_000_000
# The what-if columns assume so many points where the user assumes none.
_USUAL_POINTS = 5.0


@dataclass(frozen=True, eq=False)
class Takings:
    """`lines` has each line's `sales` and any `margin`. The matrices hold line numbers, counted from 1."""

    lines: pl.DataFrame
    by_basket: sparse.csr_array
    by_item: sparse.csr_array

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        figures = {"sales": pl.col("amount")}
        if baskets.has("cost"):
            figures["margin"] = pl.col("amount") - pl.col("cost")
        numbers = np.arange(1, len(baskets.rows.ids) + 1, dtype=np.uint32)
        by_basket = incidence(baskets.rows, len(baskets.names), numbers)
        return cls(baskets.lines.select(**figures), by_basket, by_basket.T.tocsr())

    @property
    def nbytes(self) -> int:
        return int(self.lines.estimated_size()) + 16 * self.lines.height

    def together(self, rows: pl.DataFrame) -> pl.DataFrame:
        """For each row of evidence, figures from the baskets that hold all of its items.

        `sales_together` and `margin_together` are sums over all its items, and `largest_sale` is the most
        that one basket gave. `unit_price` and `unit_margin` are of the attached item's usual line there.
        """
        members = rows.select("lead", pl.col("also").fill_null(pl.col("lead")), "attached").to_numpy()
        sought = np.diff(self.by_item.indptr)[members].min(axis=1)
        ends = np.flatnonzero(np.diff(np.cumsum(sought) // _BATCH_BASKETS)) + 1
        return pl.concat(map(self._figures, np.split(members, ends)))

    def _figures(self, members: Ints) -> pl.DataFrame:
        row, lines = self._lines(members)
        lead, also, attached = (self.lines[numbers] for numbers in lines)
        is_triple = pl.Series(lines[0] != lines[1])
        figures = [pl.lit(row).alias("row")]
        for name in self.lines.columns:
            each = [pl.lit(lead[name]), pl.when(is_triple).then(also[name]), pl.lit(attached[name])]
            figures.append(pl.when(pl.coalesce(each).is_not_null()).then(pl.sum_horizontal(each)).alias(name))
            figures.append(pl.lit(attached[name]).alias(f"attached_{name}"))
        # The median ignores a bulk order. The mean bounds it, so that no estimate passes the real sum.
        price = pl.min_horizontal(pl.col("attached_sales").median(), pl.col("attached_sales").mean())
        totals = [_sum("sales"), pl.col("sales").max().alias("largest_sale"), price.alias("unit_price")]
        if "margin" in self.lines:
            totals += [_sum("margin"), pl.col("attached_margin").median().alias("unit_margin")]
        grouped = pl.select(figures).set_sorted("row").group_by("row").agg(totals)
        every = pl.DataFrame({"row": np.arange(len(members))})
        return every.join(grouped, on="row", how="left", maintain_order="left").drop("row")

    def _lines(self, members: Ints) -> tuple[Ints, list[Ints]]:
        """For each basket that holds all of a row's members: that row, and the line of each member."""
        rarest = members[np.arange(len(members)), np.diff(self.by_item.indptr)[members].argmin(axis=1)]
        found = self.by_item[rarest]
        row = np.repeat(np.arange(len(members)), np.diff(found.indptr))
        basket, lines = found.indices, [found.data]
        # The rarest member's lines are known. The others are looked up, and a basket without one is dropped.
        for items in members.T[::-1]:
            own = lines[0].copy()
            if (unknown := (items != rarest)[row]).any():
                own[unknown] = self.by_basket[basket[unknown], items[row[unknown]]]
            held = np.flatnonzero(own)
            row, basket, *lines = (column[held] for column in (row, basket, *lines, own))
        return row, [numbers - 1 for numbers in lines[:0:-1]]


def _sum(name: str) -> pl.Expr:
    """A sum of nothing but unknown figures is unknown."""
    return pl.when(pl.col(name).count() > 0).then(pl.col(name).sum()).alias(f"{name}_together")


def gained(points: float | pl.Expr) -> pl.Expr:
    """The baskets that take the attached item if its rate rises by `points`. No more can than now lack it."""
    leads = pl.col("antecedent_count")
    return pl.min_horizontal(leads * points / 100, leads - pl.col("count"))


def priced(table: pl.DataFrame, together: pl.DataFrame, what_if: float | None) -> pl.DataFrame:
    """A table of findings with what they sold `together`, and the estimates at the attached item's price."""
    more = gained(_USUAL_POINTS if what_if is None else what_if)
    table = table.hstack(together)
    for unit, total in ("unit_price", "sales"), ("unit_margin", "margin"):
        if unit in table:
            table = table.with_columns(
                (pl.col("extra_baskets") * pl.col(unit)).alias(f"extra_{total}"),
                (more * pl.col(unit)).alias(f"what_if_{total}"),
            )
    return table
