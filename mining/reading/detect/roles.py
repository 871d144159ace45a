"""The roles that detection has given out so far, and its tests of how columns relate."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, Ids, follows
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadOptions
from mining.reading.platforms import Export
from mining.reading.table import Table
from mining.text.words import counted, listed

_HEAD = 30_000
_KEYS_AT_ONCE = 3  # So many numbers below `_HEAD`, and one more, fit into 63 bits.
HARDLY = 0.05  # A column that is filled no more often than this is as good as empty.


class Roles:
    """The roles given out so far, starting with those that the user stated."""

    def __init__(self, table: Table, options: ReadOptions, export: Export | None = None) -> None:
        self.table, self.export = table, export
        self.stated = {role for role in (*ONE_COLUMN, *MANY_COLUMNS) if options.states(role)}
        self.given = {
            r: tuple(dict.fromkeys(table.find(n, r) for n in options.columns(r))) for r in self.stated
        }
        self.fixed = {*self.stated}  # Those too that a known export settles.
        self.notes: list[str] = []
        self.unread: dict[str, InputError] = {}
        self._heads: dict[str, Column] = {}
        self._groups: dict[tuple[str, ...], Ids] = {}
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
        return [column for _, column in sorted(found, key=lambda pair: (pair[1].fill < HARDLY, pair[0]))]

    def head(self, column: Column) -> Column:
        """The column's first rows, which are enough to see how columns relate."""
        if column.name not in self._heads:
            self._heads[column.name] = column.take(slice(_HEAD))
        return self._heads[column.name]

    def groups(self, *roles: str) -> Ids:
        """For the first rows, a number that is equal where these roles' columns are."""
        names = tuple(name for role in roles for name in self.given.get(role, ()))
        if names not in self._groups:
            self._groups[names] = self._grouped([self.head(self.table[name]).ids for name in names])
        return self._groups[names]

    def _grouped(self, keys: list[Ids]) -> Ids:
        if not keys:
            return np.arange(min(len(self.table), _HEAD), dtype=np.int32)
        if len(keys) == 1:
            return keys[0]
        groups = np.zeros(len(keys[0]), np.int64)
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            for key in keys[start : start + _KEYS_AT_ONCE]:
                groups = groups * (_HEAD + 1) + key + 1
            groups = np.unique(groups, return_inverse=True)[1]
        return np.where(keys[0] < 0, -1, groups).astype(np.int32)

    def carry_ids_down(self) -> None:
        """From here on, a line with no id belongs to the basket above."""
        ids = self.groups("basket")
        self._groups[self.given["basket"]] = ids[
            np.maximum.accumulate(np.where(ids >= 0, np.arange(len(ids)), 0))
        ]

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


def surest(columns: list[Column], role: str) -> list[Column]:
    """Those of the columns whose names suggest a role as surely as the first one's."""
    return [c for c in columns if vocabulary.rank(c.name, role) == vocabulary.rank(columns[0].name, role)]
