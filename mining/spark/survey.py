"""What no single part of the data can settle: how it is to be read, and what its items are called.

Each piece is summed up in a `PiecesSummary`, and surveys merge. None grows with the number of lines.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import Plan, ReadOptions, patterns
from mining.reading.cleaning.items import Items, Tally, settle, timeline_of
from mining.reading.column import Column, first_rows
from mining.reading.detect.copies import row_digests
from mining.reading.detect.status_doubts import MOST_VALUES
from mining.reading.options import ADJUSTMENTS, DISCOUNTS, FIGURES
from mining.reading.table import Table
from mining.reading.values.layouts import LAYOUTS, Lines
from mining.reading.values.spelling import commonest_spellings, name_key
from mining.spark.pieces import Piece, ReadFailure, joined
from mining.spark.sources import HEAD_ROWS

_MOST_FORMS = 4000  # Enough for every day of ten years.
_SPELLINGS = {"column": pl.String, "spelling": pl.String, "lines": pl.Int64, "first": pl.Int64}
_KEYS = pl.exclude("lines", "first")


@dataclass(frozen=True)
class PiecesSummary:
    """`head` has the input's first rows, and `witnesses` a row for each way of writing a date or a number.

    `spellings` counts those of stores and attributes. `items` has the keys of a `Tally`, with its `lines`
    and `first`. `hashes` has several values if executors would send one basket to different places.
    """

    head: list[Piece] = field(default_factory=list)
    witnesses: list[Piece] = field(default_factory=list)
    spellings: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_SPELLINGS))
    items: pl.DataFrame | None = None
    encodings: frozenset[tuple[str, str]] = frozenset()
    hashes: frozenset[int] = frozenset()
    digests: Mapping[str, int] = field(default_factory=dict)  # Of each file's rows, in whatever order.
    problem: ReadFailure | None = None

    @classmethod
    def of(cls, piece: Piece, plan: Plan) -> Self:
        table = piece.table
        tally, _ = Tally.of(table, _lines(table, plan), plan)
        spellings = [_spellings(c.name, c, table.lines) for c in _info_columns(table, plan)]
        return cls(
            _first_rows([piece]),
            _witnesses([piece], plan),
            pl.concat([cls().spellings, *spellings]),
            tally.keys().with_columns(lines=tally.lines, first=tally.first.astype(np.int64)),
            frozenset([(piece.file, piece.encoding)] if piece.encoding not in ("", "utf-8") else []),
            frozenset(pl.Series(["basketlens"]).hash()),
            {} if plan.options.basket else {piece.file: int(row_digests(table, plan).sum())},
        )

    def merged(self, other: Self, plan: Plan) -> Self:
        spellings = pl.concat([self.spellings, other.spellings]).group_by(
            "column", "spelling", maintain_order=True
        )
        items = self.items if other.items is None else other.items
        if self.items is not None and other.items is not None:
            alike = pl.concat([self.items, other.items]).group_by(_KEYS, maintain_order=True)
            items = alike.agg(pl.sum("lines"), pl.min("first"))
        return type(self)(
            _first_rows(self.head + other.head),
            _witnesses(self.witnesses + other.witnesses, plan),
            spellings.agg(pl.sum("lines"), pl.min("first")),
            items,
            self.encodings | other.encodings,
            self.hashes | other.hashes,
            {
                file: (self.digests.get(file, 0) + other.digests.get(file, 0)) % 2**64
                for file in {*self.digests, *other.digests}
            },
            min(
                filter(None, (self.problem, other.problem)),
                key=lambda problem: problem.position,
                default=None,
            ),
        )

    def check(self, options: ReadOptions) -> None:
        if self.problem:
            raise self.problem.error
        if len({*self.digests.values()}) < len(self.digests):
            raise InputError("Two of the files hold the same baskets. On Spark, give only one of them.")
        if len(self.hashes) > 1:
            raise InputError("The executors have different versions of Polars. Install the same one on all.")
        # An executor guesses from its piece alone, which may come out otherwise than a guess from the file.
        guesses = sorted(pair for pair in self.encodings if pair[1].removesuffix("-sig") != "utf-8")
        if guesses and not options.encoding:
            choices = dict.fromkeys([*(name for _, name in guesses), "windows-1252"])
            message = f"{guesses[0][0]} is not UTF-8. On Spark, name its encoding."
            raise InputError(message, "encoding", list(choices))

    def sample(self) -> Table:
        """Rows from which detection comes to the plan for all rows."""
        end = self.head[-1].table.lines[-1]
        later = [piece._replace(table=piece.table.take(piece.table.lines > end)) for piece in self.witnesses]
        return replace(joined([*self.head, *(piece for piece in later if len(piece.table))]), files=None)

    def names(self, column: str) -> pl.Series:
        """The names that the spellings of a store or an attribute stand under."""
        tally = self.spellings.filter(pl.col("column") == column).sort("first", maintain_order=True)
        return commonest_spellings(tally["spelling"], tally["lines"], pl.Series(np.arange(len(tally))))

    def settled(self, plan: Plan, times: Callable[[pl.DataFrame], pl.DataFrame]) -> tuple[Plan, Items]:
        """The plan with every item's name, and the items. `times` sums `sale_times` over all pieces."""
        assert self.items is not None
        # Lines of one row differ in nothing but their order, which a stable sort keeps.
        whole = self.items.sort("first", maintain_order=True)
        keys = whole.select(_KEYS)
        tally = Tally(list(map(Column.of, keys)), whole["lines"].to_numpy(), whole["first"].to_numpy())
        items = settle(tally, plan, lambda wanted: times(keys.with_row_index("row").filter(wanted)))
        named = keys.with_columns(
            item=items.catalog["item"].gather(pl.Series(items.ids).replace(-1, None)),
            chosen=False if items.chosen is None else pl.Series(items.chosen),
        )
        return replace(plan, items=named, notes=(*plan.notes, *items.notes)), items


def sale_times(piece: Piece, plan: Plan, wanted: pl.DataFrame) -> pl.DataFrame:
    """The piece's share of the timeline for some keys, each under its `row` in the whole tally."""
    lines = _lines(piece.table, plan)
    tally, rows = Tally.of(piece.table, lines, plan)
    places = tally.looked_up(wanted)["row"]
    times = timeline_of(piece.table, lines, plan, rows, places.is_not_null().to_numpy())
    return times.with_columns(row=places.gather(times["row"]))


def summed_times(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by("row", "minute").sum()


def _lines(table: Table, plan: Plan) -> Lines:
    return LAYOUTS[plan.options.layout or "item-per-line"](table, plan)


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
    if any(column.name in options.columns(role) for role in (*FIGURES, *DISCOUNTS, *ADJUSTMENTS)):
        return values.str.replace(r"^(\D*)0", "${1}o").str.replace_all(r"\d", "9")
    # Any value of a status may mark returns. Of other columns, enough are kept to show that they have many.
    return values.set(
        ~values.is_in(values.drop_nulls().unique().sort().head(MOST_VALUES + 1).implode()).fill_null(True), ""
    )
