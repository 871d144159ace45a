"""Which column has which role, by its name and by what it holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, Ids, differs, follows
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadOptions
from mining.reading.table import Table
from mining.text.words import counted, listed

_HEAD = 30_000
_HARDLY = 0.05  # A column that is filled no more often than this is as good as empty.
_MOST_ATTRIBUTES = 12
_MOST_ATTRIBUTE_VALUES = 60


class Roles:
    """The roles given out so far, starting with those that the user stated."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = table
        self.stated = {role for role in (*ONE_COLUMN, *MANY_COLUMNS) if options.states(role)}
        self.given = {
            r: tuple(dict.fromkeys(table.find(n, r) for n in options.columns(r))) for r in self.stated
        }
        self.notes: list[str] = []
        self.unread: dict[str, InputError] = {}
        self._heads: dict[str, Column] = {}
        # In a one-hot table, "date", "card" and "ticket" may be things that are sold.
        filled = [column for column in table.columns if column.distinct]
        sparse = {column.name for column in filled if column.repeats and contents.is_sparse(column)}
        self._for_sale = sparse if len(sparse) >= max(0.7 * len(filled), 3) else set()
        self._known = [c for c in filled if c.name not in self._for_sale and vocabulary.is_known(c.name)]

    def __getitem__(self, role: str) -> Column | None:
        names = self.given.get(role)
        return self.table[names[0]] if names else None

    def give(self, role: str, *columns: Column | None) -> None:
        """Give a role to these columns, unless it is settled."""
        if role not in self.given and (names := tuple(c.name for c in columns if c is not None)):
            self.given[role] = names

    def free(self) -> list[Column]:
        taken = self._taken()
        return [column for column in self.table.columns if column.name not in taken and column.distinct]

    def named(self, role: str, fits: Callable[[Column], bool] = lambda _: True) -> list[Column]:
        """The free columns whose name suggests a role that is still open, the surest first."""
        taken = self._taken()
        ranked = [(vocabulary.rank(c.name, role), c) for c in self._known if c.name not in taken]
        found = [(rank, c) for rank, c in ranked if role not in self.given and rank is not None and fits(c)]
        return [column for _, column in sorted(found, key=lambda pair: (pair[1].fill < _HARDLY, pair[0]))]

    def head(self, column: Column) -> Column:
        """The column's first rows, which are enough to see how columns relate."""
        if column.name not in self._heads:
            self._heads[column.name] = column.take(slice(_HEAD))
        return self._heads[column.name]

    def groups(self, *roles: str) -> Ids:
        """For the first rows, a number that is equal where these roles' columns are."""
        keys = [self.head(self.table[name]).ids for role in roles for name in self.given.get(role, ())]
        if not keys:
            return np.arange(min(len(self.table), _HEAD), dtype=np.int32)
        groups = np.zeros(len(keys[0]), np.int64)
        for key in keys:
            groups = np.unique(groups << 32 | key + 1, return_inverse=True)[1]
        return np.where(keys[0] < 0, -1, groups).astype(np.int32)

    def alike(self, one: Column, other: Column) -> bool:
        """Whether two columns say the same thing, as a product's code and its name do."""
        one, other = self.head(one), self.head(other)
        return follows(one, other.ids, 0.1) and follows(other, one.ids, 0.1)

    def only(self, role: str, columns: Sequence[Column], question: str) -> Column | None:
        """The first of these columns if the others say the same. Otherwise the user has to choose."""
        if not all(self.alike(columns[0], other) for other in columns[1:]):
            names = [column.name for column in columns]
            raise InputError(f"{question}: {listed(names[:8], 'or')}?", role, names)
        return columns[0] if columns else None

    def note_unread_cells(self, column: Column, parsed: pl.Series, kind: str) -> None:
        """Note the cells that say something, but whose `parsed` value is null."""
        odd = parsed.is_null() & column.values.is_not_null()
        if odd.any() and (rows := column.where(odd & ~column.values.str.contains(patterns.UNKNOWN))).any():
            row = int(rows.argmax())
            self.notes.append(
                f"{column.name} holds no {kind} on {counted(int(rows.sum()), 'line')}, such as "
                f"{column.at([row])[0][:40]!r} on {self.table.place(row)}. It counts as unknown there."
            )

    def settle(self, options: ReadOptions, **settings: Any) -> ReadOptions:
        settings |= {role: (self.given.get(role) or [None])[0] for role in ONE_COLUMN}
        settings |= {role: self.given.get(role, ()) for role in MANY_COLUMNS}
        return replace(options, **settings)

    def _taken(self) -> set[str]:
        return {name for names in self.given.values() for name in names}


def find_item(roles: Roles) -> None:
    """A product's name beats its code."""

    def fits(column: Column) -> bool:
        odd = contents.is_dates(column) or vocabulary.is_row_number(column.name)
        return not odd and column.share(f"{patterns.NO}|^(?:true|True|TRUE)$") < 0.9

    names, codes = roles.named("item", fits), roles.named("code", fits)
    most = max((column.distinct for column in codes), default=0)
    codes.sort(key=lambda column: 5 * column.distinct < most)  # An "item number" may count a receipt's lines.
    sure = [column for column in names if not vocabulary.is_vague(column.name, "item")]
    words = [column for column in names if not contents.is_codes(column) and column.fill > _HARDLY]
    if coded := [*sure, *codes]:
        # A bare "name" is the product's only if it goes with the product's code.
        products = roles.head(coded[0]).ids
        words = [c for c in words if c in sure or follows(roles.head(c), products)]
    roles.give("item", roles.only("item", _surest(words, "item"), "Which column names the item"))
    roles.give("item", *[*coded, roles["code"]][:1])
    if item := roles["item"]:
        codes = [c for c in [*codes, *filter(contents.is_codes, sure)] if c is not item and c.fill > _HARDLY]
        roles.give("code", *[column for column in codes if column.distinct <= 3 * item.distinct][:1])


def find_basket(roles: Roles) -> None:
    """The column that is named like a receipt's id. One that repeats beats one that numbers the lines."""
    item = roles["item"]

    def fits(column: Column) -> bool:
        if len(roles.table.columns) == 1 and not roles.table.rest:
            return False
        if (
            contents.is_dates(column)
            or contents.may_hold_baskets(column)
            or column.share(patterns.FRACTION) > 0.5
        ):
            return False
        if vocabulary.squash(column.name) == "name":  # Shopify's word for an order's number.
            return contents.is_codes(column)
        if not item:
            return not (column.repeats and contents.is_flags(column))
        products = column.distinct > 3 and column.repeats and roles.alike(column, item)
        return not (products and vocabulary.is_vague(column.name, "basket"))

    found = roles.named("basket", fits)
    found = [c for c in found if c.repeats and c.fill > 0.5 and c.distinct > 1] or found
    roles.give("basket", roles.only("basket", _surest(found, "basket"), "Which column identifies a basket"))


def find_store_and_customer(roles: Roles) -> None:
    for role in ("store", "customer"):
        roles.give(
            role, *roles.named(role, lambda c: roles["item"] is not None or not contents.is_flags(c))[:1]
        )


def guess_item(roles: Roles) -> None:
    """With no column named like an item: the most varied of those that change between a basket's lines."""
    if not roles["customer"] and (ids := _leading_ids(roles)):
        roles.give("basket", ids)
    baskets = roles.groups("basket")
    unnamed = [c for c in roles.free() if c.fill > 0.5 and not vocabulary.is_known(c.name)]
    levels = roles.named("categories", contents.is_words)
    varied = (
        [c for c in [*unnamed, *levels] if differs(roles.head(c).ids, baskets).any()] or levels or unnamed
    )
    words = list(filter(contents.is_words, varied))
    named = [column for column in words if column not in levels and vocabulary.is_some_name(column.name)]
    found = named or words or list(filter(contents.is_ids, varied))
    if not found:
        names = [column.name for column in roles.free()]
        raise InputError("No column is named like an item. Which one holds it?", "item", names)
    item, *others = sorted(found, key=lambda column: -column.distinct)
    # What follows from the most varied column is its category, and a number with few values a quantity.
    others = [c for c in others if c not in levels and not follows(roles.head(c), roles.head(item).ids)]
    others = [c for c in others if contents.is_words(c) or 5 * c.distinct > item.distinct]
    roles.only("item", [item, *others], "Which column names the item")
    roles.given["item"] = (item.name,)
    if item.distinct > 3:
        roles.give(
            "code", *[c for c in unnamed if c is not item and contents.is_ids(c) and roles.alike(c, item)][:1]
        )


def unnamed_ids(roles: Roles) -> list[Column]:
    """The columns of ids that repeat, under no known name; if any has its lines together, just those."""
    found = [c for c in roles.free() if c.repeats and c.distinct > 1 and contents.is_ids(c)]
    found = [column for column in found if not vocabulary.is_known(column.name)]
    if not (together := [column for column in found if contents.in_runs(roles.head(column))]):
        return found
    # Receipt numbers that restart in each store come in several runs, and the stores in one each.
    most = max(column.distinct for column in together)
    return [
        c
        for c in found
        if c in together or (c.distinct > most and contents.runs(roles.head(c)) < 0.7 * len(roles.head(c)))
    ]


def _leading_ids(roles: Roles) -> Column | None:
    """The basket's id where it is plain without a name: the one column in runs, or the first of two."""
    free = roles.free()
    if len(free) == 2 and not (contents.is_words(free[0]) and contents.is_ids(free[1])):
        return free[0]
    found = unnamed_ids(roles)
    return found[0] if len(found) == 1 and contents.in_runs(roles.head(found[0])) else None


def _surest(columns: list[Column], role: str) -> list[Column]:
    return [c for c in columns if vocabulary.rank(c.name, role) == vocabulary.rank(columns[0].name, role)]


def find_categories(roles: Roles) -> None:
    """Columns that are named like a category, and that go with the item."""
    items = roles.groups("item", "code")

    def fits(column: Column) -> bool:
        vague = vocabulary.is_vague(column.name, "categories")
        return follows(roles.head(column), items, 0.02 if vague else 0.3) and not (
            vague and column.distinct < 2
        )

    found = roles.named("categories", fits)
    names = [c for c in found if contents.is_words(c)]
    roles.give("categories", *(c for c in found if c in names or not any(roles.alike(c, n) for n in names)))
    if levels := roles.given.get("categories"):
        roles.given["categories"] = tuple(sorted(levels, key=lambda name: -roles.table[name].distinct))


def find_attributes(roles: Roles, baskets: Ids) -> None:
    """Columns with a few values, and one per basket, that say nothing about a person."""

    def fits(column: Column) -> bool:
        if (
            not 1 < column.distinct <= _MOST_ATTRIBUTE_VALUES
            or not column.repeats
            or contents.is_dates(column)
        ):
            return False
        if (
            vocabulary.is_personal(column.name)
            or contents.is_clocks(column)
            or column.share(r"\d[.,]\d|^\x1f") > 0.05
        ):
            return False
        counts = contents.is_numbers(column) and (column.distinct > 24 or vocabulary.is_plural(column.name))
        return not counts and follows(roles.head(column), baskets, 0.02)

    roles.give("attributes", *[column for column in roles.free() if fits(column)][:_MOST_ATTRIBUTES])
