"""On an executor: from a partition's pieces to its baskets, and to the totals that the driver needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from mining.baskets import Baskets
from mining.core.rows import Rows
from mining.errors import InputError
from mining.reading import Plan, clean
from mining.reading.detect.receipts import copied_rows, with_splits
from mining.reading.table import Table
from mining.search.constraints import sales_and_units
from mining.slices import Slice
from mining.spark.pieces import Piece, joined
from mining.spark.survey import PiecesSummary, renamed

DAY = "\0day"  # Stands among the columns that split receipts.


@dataclass(frozen=True)
class Totals:
    """`sizes` has each partition's baskets and lines in the slice. Arrays have an entry for each item.

    `sales` are amounts and units. `lacks` is why the slice cannot be taken, if that holds everywhere.
    Receipts that share a number were parted by `splits`, and taken for one order across `spans`.
    """

    sizes: Mapping[int, tuple[int, int]]
    unsliced: int
    sold: np.ndarray
    counts: np.ndarray
    sales: np.ndarray | None
    lacks: InputError | None
    splits: frozenset[str]
    spans: frozenset[str]

    def merged(self, other: Self) -> Self:
        return type(self)(
            {**self.sizes, **other.sizes},
            self.unsliced + other.unsliced,
            self.sold | other.sold,
            self.counts + other.counts,
            None if self.sales is None or other.sales is None else self.sales + other.sales,
            self.lacks and other.lacks,
            self.splits | other.splits,
            self.spans | other.spans,
        )

    def check(self, slice: Slice) -> None:
        for name in self.splits & self.spans:
            across = {DAY: "days", "": "files"}.get(name, f"values of {name}")
            message = (
                f"Some receipt numbers that span {across} look reused, and others like one order. Split them?"
            )
            raise InputError(message, "split_receipts", [True, False])
        if not self.unsliced:
            raise InputError("No basket is left, as every line was left out.")
        if self.lacks:
            raise self.lacks
        if not any(baskets for baskets, _ in self.sizes.values()):
            raise InputError(f"No basket is in the slice ({slice.label}). Widen it or remove a condition.")


class Part(NamedTuple):
    number: int
    rows: Rows
    totals: Totals


@dataclass(frozen=True)
class Cleaner:
    """`catalog` has every item, and `values` the right spellings for the store and each attribute."""

    plan: Plan
    catalog: pl.DataFrame
    values: list[pl.Series]
    slice: Slice
    level: str | None

    @classmethod
    def of(
        cls, survey: PiecesSummary, plan: Plan, catalog: pl.DataFrame, slice: Slice, level: str | None
    ) -> Self:
        values = [survey.names(name) for name in (*plan.options.columns("store"), *plan.options.attributes)]
        return cls(plan, catalog, values, slice, level)

    @property
    def counted(self) -> pl.DataFrame:
        """The catalog of what is counted: products, or the categories of the level."""
        return self._rolled_up(Baskets(Rows.from_lists([]), self.catalog)).catalog

    def clean(self, number: int, pieces: list[Piece]) -> Part:
        table = joined(sorted(pieces, key=lambda piece: piece.table.lines[0]))
        pieces.clear()
        if self.plan.options.basket and copied_rows(table, self.plan).any():
            # Whether files overlap goes by most of the receipts that they share, which no partition sees.
            raise InputError("Several files hold the same receipts. On Spark, give each receipt only once.")
        plan, reused = self._with_splits(table)
        table = table if plan.options.basket else replace(table, files=None)
        whole = self._rolled_up(self._named_alike(clean(table, plan)[0]))
        baskets, lacks = self._sliced(whole)
        sizes, splits = {number: (len(baskets), len(baskets.rows.ids))}, _splits(plan)
        sales = sales_and_units(baskets) if baskets.has("amount") else None
        figures = whole.counts > 0, baskets.counts, sales
        return Part(number, baskets.rows, Totals(sizes, len(whole), *figures, lacks, splits, reused - splits))

    def _with_splits(self, table: Table) -> tuple[Plan, frozenset[str]]:
        """This partition's plan, and all across which its receipt numbers come again.

        Detection goes by majorities, so if no partition is of another mind, the whole data is not either.
        """
        plan = self.plan
        if not plan.may_split:
            return plan, frozenset()
        reused = _splits(
            with_splits(table, replace(plan, options=replace(plan.options, split_receipts=True)))
        )
        return with_splits(table, plan) if reused else plan, reused

    def _named_alike(self, baskets: Baskets) -> Baskets:
        """The baskets with the names and ids that all partitions share."""
        names, info = baskets.names, baskets.info
        if self.plan.options.merge_names:
            columns = [column for column in info if column.name not in ("basket", "time", "customer")]
            info = info.with_columns(list(map(renamed, columns, self.values)))
        ids = names.cast(pl.Enum(self.catalog["item"]), strict=False).to_physical()
        if ids.has_nulls():
            raise InputError(
                "Items are written in different ways in different parts of the data.", "item_separator"
            )
        rows = Rows(baskets.rows.starts, ids.to_numpy().astype(np.int32)[baskets.rows.ids])
        return replace(baskets, rows=rows, catalog=self.catalog, info=info)

    def _rolled_up(self, baskets: Baskets) -> Baskets:
        return baskets.roll_up(self.level)

    def _sliced(self, baskets: Baskets) -> tuple[Baskets, InputError | None]:
        baskets.require(*(role for role in self.slice.roles if role != "hour"))
        kept = baskets.keep(self.slice.mask(baskets.info)) if self.slice.roles else baskets
        try:
            baskets.require(*self.slice.roles)
        except InputError as error:  # Another partition may have times of day.
            return kept, error
        return kept, None


def _splits(plan: Plan) -> frozenset[str]:
    return frozenset([*plan.split_by, *[DAY] * (plan.days == "gap")])
