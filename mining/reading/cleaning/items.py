"""Which item each line is, what it is called, and what is known of it.

Lines that say the same about their item are tallied as one row. All else works on that small tally, so the
tallies of the parts of large data add up to the same items.
"""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from mining.baskets import number_names
from mining.reading import patterns, vocabulary
from mining.reading.cleaning.products import Timeline, Weights, is_under, renamed, told_apart, usual
from mining.reading.column import Column, Ids, Mask, combined
from mining.reading.contents import is_codes
from mining.reading.detect.receipts import row_times
from mining.reading.ledger import Merge
from mining.reading.plan import Plan
from mining.reading.table import Table
from mining.reading.values.dates import HOUR, NO_TIME
from mining.reading.values.layouts import Lines
from mining.reading.values.spelling import level_name, list_merges, name_key, one_spelling
from mining.text.words import counted, listed, shortened

_LEAST_LINES_OF_A_PRODUCT = 5  # A name on fewer is more likely a remark, such as "damaged".
_BRANDS = ("brand", "marke", "marque", "marca")


@dataclass(frozen=True)
class Items:
    ids: Ids  # Each line's item, or -1.
    catalog: pl.DataFrame  # A row for each item.
    chosen: Mask | None = None  # The lines that the user leaves out, if there are any.
    merges: tuple[Merge, ...] = ()
    splits: tuple[Merge, ...] = ()
    not_found: tuple[str, ...] = ()  # What the user leaves out, but is no item.
    unlike: tuple[
        tuple[str, str], ...
    ] = ()  # Earlier names, each with the quite different one that it counts as.

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self._reused_codes(), *self._unknown_names())

    def _reused_codes(self) -> tuple[str, ...]:
        if not (unlike := self.unlike):
            return ()
        some = listed(f"{shortened(old, 40)!r} with {shortened(new, 40)!r}" for old, new in unlike[:3])
        return (
            f"A code's name changed to a quite different one {counted(len(unlike), 'time')}, and its sales "
            f"count together: {some}. "
            "If this shop gives old codes to new products, set the code column to none.",
        )

    def _unknown_names(self) -> tuple[str, ...]:
        if not self.not_found:
            return ()
        known = dict(zip(name_key(self.catalog["item"]), self.catalog["item"], strict=True))
        near = difflib.get_close_matches(name_key(pl.Series(self.not_found))[0], known, 1)
        some = [repr(shortened(name, 60)) for name in self.not_found[:5]]
        more = [counted(len(self.not_found) - 5, "other name")] if len(self.not_found) > 5 else []
        advice = f" Did you mean {known[near[0]]!r}?" if near else ""
        return (
            f"No item is called {listed([*some, *more], 'or')}, so nothing is left out for that.{advice}",
        )

    def of_lines(self, rows: Ids) -> Self:
        """From the rows of a tally to the lines that they stand for."""
        return replace(self, ids=self.ids[rows], chosen=None if self.chosen is None else self.chosen[rows])


@dataclass(frozen=True)
class Tally:
    """A row for each way in which lines give the item, its code and categories, in order of appearance."""

    columns: Sequence[Column]
    lines: Weights
    first: np.ndarray  # Where the first such line stands.

    @classmethod
    def of(cls, table: Table, lines: Lines, plan: Plan) -> tuple[Self, Ids]:
        """Also returns each line's row."""
        facts = [table[name] for name in (*plan.options.columns("code"), *plan.options.categories)]
        if not plan.by_line:
            facts = [replace(column, codes=column.codes[lines.rows]) for column in facts]
        rows, first = combined([lines.items, *facts])
        columns = [column.take(first) for column in (lines.items, *facts)]
        return cls(columns, np.bincount(rows, minlength=len(first)), table.lines[lines.rows[first]]), rows

    def keys(self) -> pl.DataFrame:
        return pl.DataFrame({str(at): c.spellings.gather(c.codes) for at, c in enumerate(self.columns)})

    def looked_up(self, whole: pl.DataFrame) -> pl.DataFrame:
        """For each row, what is said of it in a frame that has the `keys` of a larger tally."""
        keys = self.keys()
        return keys.join(whole, on=keys.columns, how="left", nulls_equal=True, maintain_order="left")


def name_items(table: Table, lines: Lines, plan: Plan) -> Items:
    tally, rows = Tally.of(table, lines, plan)
    if plan.items is None:
        return settle(tally, plan, partial(timeline_of, table, lines, plan, rows)).of_lines(rows)
    found = tally.looked_up(plan.items)
    names, ids = number_names(found["item"])
    return Items(ids, names.to_frame(), found["chosen"].fill_null(False).to_numpy()).of_lines(rows)


def timeline_of(table: Table, lines: Lines, plan: Plan, rows: Ids, wanted: Mask) -> pl.DataFrame:
    """When the lines of some rows of the tally were sold."""
    these = np.flatnonzero(wanted[rows])
    times = row_times(table, plan)
    times = np.full(len(these), NO_TIME) if times is None else times[lines.rows[these]]
    sold = pl.DataFrame({"row": rows[these], "minute": times // (HOUR // 60)}).filter(times != NO_TIME)
    return sold.group_by("row", "minute").len("lines")


def settle(tally: Tally, plan: Plan, timeline: Timeline) -> Items:
    """The item of each row of the tally."""
    options, lines = plan.options, tally.lines
    written, codes, levels = _described(tally, plan)
    spelled = written.spellings.set(written.values.is_null(), None)
    plain = names = written.respelled(one_spelling(written, lines) if options.merge_names else spelled)
    if options.code and options.time and options.merge_names and not plan.catalog_names_all:
        own = tally.columns[1].blanked(f"{patterns.UNKNOWN}|^0+$")
        plain = names = renamed(names, own.respelled(name_key(own.values)), lines, timeline)
    levels = {name: level.respelled(one_spelling(level, lines)) for name, level in levels.items()}
    if levels and codes:
        products, first = combined([codes, names])
        levels = {name: usual(c, products, len(first), lines).take(products) for name, c in levels.items()}
        names = told_apart(names, list(levels.values()), lines)
    elif levels and _is_category(options.item or ""):
        names = told_apart(names, _parents(names, levels), lines)
    listing, numbers = number_names(names.spellings.alias("item"))
    ids = numbers[names.codes]
    # The code of just one of its products would say nothing about an item that is a whole category.
    shown = codes if options.code or (codes and len(listing) > codes.distinct / 2) else None
    final = listing.gather(pl.Series(ids).replace(-1, None))
    before, base = written.spellings.gather(written.codes), plain.spellings.gather(plain.codes)
    chosen, not_found = _left_out(plan, final, [before, base], [tally.columns[0], *filter(None, [codes])])
    catalog = _catalog(listing, ids, lines, shown, levels)
    splits = list_merges(final, base) if names is not plain else ()
    merges = list_merges(before, base) if written.spellings.count() > plain.spellings.count() else ()
    return Items(ids, catalog, chosen, merges, splits, not_found, _unlike(before, base, lines))


def _described(tally: Tally, plan: Plan) -> tuple[Column, Column | None, dict[str, Column]]:
    """Each row's name, code and category levels, after any look-up in the catalog."""
    items, *facts = tally.columns
    codes = facts.pop(0) if plan.options.code else None
    levels = dict(zip(map(level_name, plan.options.categories), facts, strict=True))
    if plan.by_line and (named := items.blanked(patterns.NULL)) is not items:
        items = named if is_codes(named) else items  # A product may be called Null, but a code is not.
    if plan.catalog is None:
        return items, codes, levels
    key = codes if codes and plan.catalog_role == "code" else items
    keys = name_key(key.values).gather(key.codes).to_frame("key")
    found = keys.join(plan.catalog, on="key", how="left", maintain_order="left")
    levels |= {cells.name: Column.of(cells) for cells in found.drop("key", "item", strict=False)}
    if "item" not in found.columns:
        return items, codes, levels
    names = found["item"]
    return (
        Column.of(names if plan.catalog_names_all else names.fill_null(items.at(slice(None)))),
        codes or key,
        levels,
    )


def _unlike(before: pl.Series, after: pl.Series, lines: Weights) -> tuple[tuple[str, str], ...]:
    """A code that passes to another product looks like a renaming, but for its unlike names."""
    changed = pl.DataFrame({"old": before, "new": after, "lines": lines}).filter(
        pl.col("old") != pl.col("new")
    )
    sold = changed.group_by("old", "new").sum().filter(pl.col("lines") >= _LEAST_LINES_OF_A_PRODUCT)
    pairs = sold.sort("lines", "old", descending=True).select("old", "new").rows()
    return tuple(pair for pair in pairs if not _alike(*pair))


def _alike(one: str, other: str) -> bool:
    one, other = one.casefold(), other.casefold()
    return (
        bool(set(one.split()) & set(other.split())) or difflib.SequenceMatcher(None, one, other).ratio() > 0.5
    )


def _is_category(column: str) -> bool:
    return vocabulary.rank(column, "categories") is not None and vocabulary.rank(column, "item") is None


def is_brand(level: str) -> bool:
    """Brands cross the other levels, and are nobody's parent."""
    return vocabulary.squash(level) in _BRANDS


def _parents(level: Column, coarser: Mapping[str, Column]) -> list[Column]:
    return [c for name, c in coarser.items() if not is_brand(name) and is_under(level, c)]


def _catalog(
    names: pl.Series, ids: Ids, lines: Weights, codes: Column | None, levels: Mapping[str, Column]
) -> pl.DataFrame:
    sold = np.bincount(ids + 1, lines, len(names) + 1)[1:].astype(np.int64)
    coarser = {name: usual(level, ids, len(names), lines) for name, level in levels.items()}
    facts = {"code": usual(codes, ids, len(names), lines)} if codes else {}
    for name in levels:
        level = coarser.pop(name)
        parents = [] if is_brand(name) else _parents(level, coarser)
        facts[name] = told_apart(level, parents, sold) if parents else level
    return pl.DataFrame([names, *(column.at(slice(None)).alias(name) for name, column in facts.items())])


def _left_out(
    plan: Plan, names: pl.Series, aliases: Sequence[pl.Series], codes: Sequence[Column]
) -> tuple[Mask | None, tuple[str, ...]]:
    """The rows that the user leaves out, by an item's name, by another name that it had, or by a code.

    Also returns what fits no row.
    """
    if not plan.options.leave_out:
        return None, ()
    key = name_key if plan.options.merge_names else pl.Series.clone
    asked = pl.Series(plan.options.leave_out)
    chosen = np.zeros(len(names), np.bool_)
    for cells in (names, *aliases, *(column.at(slice(None)) for column in codes)):
        keys = key(cells)
        hits = keys.is_in(key(asked).implode()).fill_null(False)
        if any(cells is alias for alias in aliases):
            hits = names.is_in(names.filter(hits).implode()).fill_null(False)
        chosen |= hits.to_numpy()
        if (asked := asked.filter(~key(asked).is_in(keys.drop_nulls().implode()))).is_empty():
            return chosen, ()
    return chosen, tuple(asked)
