"""What no single part of the data can settle: how it is to be read, and what its items are called.

Each piece is summed up in a `PiecesSummary`, and surveys merge. None grows with the number of lines.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from mining.baskets import number_names
from mining.errors import InputError
from mining.reading import Plan, patterns
from mining.reading.cleaning.items import item_columns
from mining.reading.column import Column, first_rows
from mining.reading.options import FIGURES
from mining.reading.table import Table
from mining.reading.values.layouts import LAYOUTS
from mining.reading.values.spelling import commonest_spellings, name_key
from mining.spark.pieces import Piece, ReadFailure, joined
from mining.spark.sources import HEAD_ROWS

_MOST_FORMS = 4000  # Enough for every day of ten years.
_SPELLINGS = {"column": pl.String, "spelling": pl.String, "lines": pl.Int64, "first": pl.Int64}
_FACTS = {"column": pl.String, "item": pl.String, "spelling": pl.String, "lines": pl.Int64}


@dataclass(frozen=True)
class PiecesSummary:
    """`head` has the input's first rows, and `witnesses` a row for each way of writing a date or a number.

    `spellings` counts those of items, their facts, stores and attributes. `facts` counts each item's codes
    and categories. `hashes` has several values if executors would send one basket to different places.
    """

    head: list[Piece] = field(default_factory=list)
    witnesses: list[Piece] = field(default_factory=list)
    spellings: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_SPELLINGS))
    facts: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_FACTS))
    levels: tuple[str, ...] = ()
    encodings: frozenset[tuple[str, str]] = frozenset()
    hashes: frozenset[int] = frozenset()
    problem: ReadFailure | None = None

    @classmethod
    def of(cls, piece: Piece, plan: Plan) -> Self:
        table = piece.table
        lines = LAYOUTS[plan.options.layout or "item-per-line"](table, plan)
        items, facts = item_columns(table, lines, plan)
        # Lines of one row differ in nothing but their order, which a stable sort keeps.
        positions = table.lines[lines.rows]
        spellings = [_spellings("item", items, positions)]
        spellings += [_spellings(f"fact {name}", column, positions) for name, column in facts.items()]
        spellings += [_spellings(f"info {c.name}", c, table.lines) for c in _info_columns(table, plan)]
        return cls(
            _first_rows([piece]),
            _witnesses([piece], plan),
            pl.concat(spellings),
            pl.concat([cls().facts, *(_facts(name, items, column) for name, column in facts.items())]),
            tuple(facts),
            frozenset([(piece.file, piece.encoding)] if piece.encoding not in ("", "ascii") else []),
            frozenset(pl.Series(["basketlens"]).hash()),
        )

    def merged(self, other: Self, plan: Plan) -> Self:
        spellings = pl.concat([self.spellings, other.spellings]).group_by(
            "column", "spelling", maintain_order=True
        )
        facts = pl.concat([self.facts, other.facts]).group_by("column", "item", "spelling")
        return type(self)(
            _first_rows(self.head + other.head),
            _witnesses(self.witnesses + other.witnesses, plan),
            spellings.agg(pl.sum("lines"), pl.min("first")),
            facts.agg(pl.sum("lines")),
            self.levels or other.levels,
            self.encodings | other.encodings,
            self.hashes | other.hashes,
            min(
                filter(None, (self.problem, other.problem)),
                key=lambda problem: problem.position,
                default=None,
            ),
        )

    def check(self) -> None:
        if self.problem:
            raise self.problem.error
        if len(self.hashes) > 1:
            raise InputError("The executors have different versions of Polars. Install the same one on all.")
        guesses = pl.DataFrame(
            [(file, name.removesuffix("-sig")) for file, name in self.encodings],
            ["file", "name"],
            orient="row",
        )
        for (file,), names in guesses.unique().group_by("file"):
            if len(names) > 1:
                raise InputError(
                    f"Parts of {file} seem to differ in encoding. Name it.", "encoding", sorted(names["name"])
                )

    def sample(self) -> Table:
        """Rows from which detection comes to the plan for all rows."""
        end = self.head[-1].table.lines[-1]
        later = [piece._replace(table=piece.table.take(piece.table.lines > end)) for piece in self.witnesses]
        return replace(joined([*self.head, *(piece for piece in later if len(piece.table))]), files=None)

    def names(self, column: str, merge: bool = True) -> pl.DataFrame:
        """Each `spelling` of a column, with the `name` that it stands under."""
        tally = self.spellings.filter(pl.col("column") == column).sort("first", maintain_order=True)
        spellings, order = tally["spelling"], pl.Series(np.arange(len(tally)))
        names = commonest_spellings(spellings, tally["lines"], order) if merge else spellings
        return pl.DataFrame({"spelling": spellings, "name": names})

    def catalog(self, plan: Plan) -> pl.DataFrame:
        """The `Baskets.catalog` of every item that is named, sold or not."""
        items = self.names("item", plan.options.merge_names).rename({"spelling": "item"})
        names = number_names(items["name"])[0]
        columns = [names.alias("item")]
        for level in self.levels:
            values = self.names(f"fact {level}", level != "code")
            values = values.select("spelling", value=pl.col("name").str.strip_chars())
            tally = (
                self.facts.filter(pl.col("column") == level)
                .join(items, on="item")
                .join(values, on="spelling")
            )
            tally = tally.group_by("name", "spelling", "value").agg(pl.sum("lines"))
            best = tally.sort("lines", "value", descending=[True, False]).unique("name", keep="first")
            columns.append(
                names.replace_strict(best["name"], best["value"], default=None, return_dtype=pl.String).alias(
                    level
                )
            )
        return pl.DataFrame(columns)


def renamed(names: pl.Series, right: pl.Series) -> pl.Series:
    """Names as one partition spells them, in the spellings that are `right` for all."""
    right, own = right.drop_nulls().unique(), names.drop_nulls().unique()
    return names.replace(
        own, name_key(own).replace_strict(name_key(right), right, default=None, return_dtype=pl.String)
    )


def _info_columns(table: Table, plan: Plan) -> Iterator[Column]:
    yield from (table[name].blanked(patterns.NULL) for name in plan.options.columns("store"))
    yield from (table[name] for name in plan.options.attributes)


def _spellings(name: str, column: Column, positions: np.ndarray) -> pl.DataFrame:
    first = first_rows(column.codes, len(column.spellings))
    kept = np.flatnonzero((first >= 0) & column.values.is_not_null().to_numpy())
    kept = kept[np.argsort(first[kept])]
    tally = [[name] * len(kept), column.spellings.gather(kept), column.counts[kept], positions[first[kept]]]
    return pl.DataFrame(dict(zip(_SPELLINGS, tally, strict=True)), _SPELLINGS)


def _facts(name: str, items: Column, column: Column) -> pl.DataFrame:
    pairs = pl.DataFrame({"item": items.codes, "value": column.codes}).group_by("item", "value").len()
    tally = [
        [name] * len(pairs),
        items.spellings.gather(pairs["item"]),
        column.spellings.gather(pairs["value"]),
        pairs["len"],
    ]
    return pl.DataFrame(dict(zip(_FACTS, tally, strict=True)), _FACTS)


def _first_rows(pieces: list[Piece]) -> list[Piece]:
    kept, room = [], HEAD_ROWS
    for piece in sorted(pieces, key=lambda piece: piece.table.lines[0]):
        if room > 0:
            kept.append(piece._replace(table=piece.table.take(np.arange(len(piece.table)) < room)))
            room -= len(piece.table)
    return kept


def _witnesses(pieces: list[Piece], plan: Plan) -> list[Piece]:
    """At most one piece, with a row for each form that the cells of each column take."""
    if not pieces:
        return []
    table = replace(joined(pieces), files=None)
    chosen = np.arange(len(table)) == 0
    for column in table.columns:
        forms = Column.of(_forms(column, plan))
        rows = first_rows(forms.codes[column.codes], len(forms.spellings))
        chosen[rows[rows >= 0][:_MOST_FORMS]] = True
    return [Piece("", table.take(chosen))]


def _forms(column: Column, plan: Plan) -> pl.Series:
    """Equal for spellings that tell detection the same."""
    values, options = column.values, plan.options
    if column.name in options.time[:1]:  # Any day may be the one that shows the order of day and month.
        return values.str.extract(r"^(\D*\d\d?[-/. ] ?\d\d?[-/. ] ?\d+)").fill_null("")
    if any(column.name in options.columns(role) for role in FIGURES):
        return values.str.replace(r"^(\D*)0", "${1}o").str.replace_all(r"\d", "9")
    return values.is_null()
