"""A column of text, held as its distinct cells and a code per row.

Tills repeat themselves, so trimming, parsing and matching are done once per distinct cell, not per line.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Mask = NDArray[np.bool_]

# A list from JSON or a frame becomes one cell in which this control character precedes each item.
LIST_MARK = "\x1f"
_SAMPLE = 400


@dataclass(frozen=True, eq=False)
class Column:
    """Row `r` holds `spellings[codes[r]]`. The order of the spellings is arbitrary."""

    name: str
    spellings: pl.Series
    codes: Ids

    @classmethod
    def of(cls, cells: pl.Series, name: str | None = None) -> Self:
        """A series of any plain type, as the text that a file would show."""
        # Polars would take a name such as "^a$" for a pattern.
        name, cells = cells.name if name is None else name, cells.alias("")
        if cells.dtype.is_numeric() or cells.dtype.is_temporal() or cells.dtype == pl.Boolean:
            distinct = cells.unique().sort(nulls_last=True)
            codes = cells.replace_strict(distinct, np.arange(len(distinct), dtype=np.int32))
            return cls(name, _as_text(distinct), codes.cast(pl.Int32).to_numpy())
        if isinstance(cells.dtype, pl.List | pl.Array):
            items = cells.cast(pl.List(cells.dtype.inner)).cast(pl.List(pl.String))
            cells = LIST_MARK + items.list.join(LIST_MARK)
        return cls._of_coded(cells.cast(pl.String).cast(_coded()), name)

    @classmethod
    def of_frames(cls, frames: Iterable[pl.LazyFrame], names: Sequence[str]) -> list[Self]:
        """The columns of a table of text, numbered as it streams by, so that it is never all in memory."""
        casts = [pl.nth(at).cast(_coded()) for at in range(len(names))]
        coded = (frame.select(casts).collect(engine="streaming") for frame in frames)
        parts = pl.concat(coded, rechunk=False).get_columns()
        return [cls._of_coded(parts.pop(0), name) for name in names]

    @classmethod
    def _of_coded(cls, cells: pl.Series, name: str) -> Self:
        numbers = cells.to_physical()
        count = 0 if (last := numbers.max()) is None else cast(int, last) + 1
        spellings = pl.select(
            pl.int_range(count, dtype=pl.UInt32).cat.to(cells.dtype).cast(pl.String)
        ).to_series()
        codes = (numbers.fill_null(count) if numbers.has_nulls() else numbers).to_numpy().view(np.int32)
        return cls(name, spellings.extend_constant(None, int(cells.has_nulls())), codes)

    @classmethod
    def stack(cls, columns: Sequence[Self]) -> Self:
        """One column under the other."""
        offsets = np.cumsum([0, *(len(column.spellings) for column in columns)], dtype=np.int32)
        codes = np.concatenate([column.codes + at for column, at in zip(columns, offsets, strict=False)])
        whole = cls(columns[0].name, pl.concat(column.spellings for column in columns), codes)
        return whole.respelled(whole.spellings)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def values(self) -> pl.Series:
        """The spellings without outer spaces, and null where nothing is left."""
        return self.spellings.str.strip_chars().replace("", None)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The number of rows that hold each spelling."""
        return np.bincount(self.codes, minlength=len(self.spellings))

    @cached_property
    def filled(self) -> Mask:
        return self.where(self.values.is_not_null())

    @cached_property
    def fill(self) -> float:
        """The share of rows that are not blank."""
        return self._filled_rows / max(len(self), 1)

    @cached_property
    def distinct(self) -> int:
        return self.values.count() if self._is_trim else self.values.drop_nulls().n_unique()

    @cached_property
    def _is_trim(self) -> bool:
        return self.values.equals(self.spellings)

    @cached_property
    def repeats(self) -> bool:
        return self.distinct < self._filled_rows

    @cached_property
    def _filled_rows(self) -> int:
        return int(np.count_nonzero(self.filled)) if self.values.has_nulls() else len(self)

    @cached_property
    def ids(self) -> Ids:
        """A number per row that is equal for equal values, and -1 for a blank."""
        if self._is_trim and not self.values.has_nulls():
            return self.codes
        numbers = (
            np.arange(len(self.values), dtype=np.int32) if self._is_trim else Column.of(self.values).codes
        )
        return np.where(self.values.is_null().to_numpy(), np.int32(-1), numbers)[self.codes]

    @cached_property
    def sample(self) -> pl.Series:
        """Some of the values, from all over the column and as often as they occur."""
        codes = self.codes if self.fill == 1 else self.codes[self.filled]
        return self.values.gather(codes[:: len(codes) // _SAMPLE + 1])

    @cached_property
    def _tally(self) -> Counter[str]:
        return Counter(self.sample.to_list())

    def share(self, pattern: str) -> float:
        """About what share of the values match a regular expression."""
        if pattern not in self._shares:
            hits = filter(re.compile(pattern).search, self._tally)
            self._shares[pattern] = sum(map(self._tally.__getitem__, hits)) / max(len(self.sample), 1)
        return self._shares[pattern]

    @cached_property
    def _shares(self) -> dict[str, float]:
        return {}

    def parsed(self, parse: Callable[..., pl.Series], *how: Hashable) -> pl.Series:
        """`parse(values, *how)`, worked out once for detection and cleaning alike."""
        if (parse, how) not in self._parsed:
            self._parsed[parse, how] = parse(self.values, *how)
        return self._parsed[parse, how]

    @cached_property
    def _parsed(self) -> dict[Hashable, pl.Series]:
        return {}

    def where(self, holds: pl.Series) -> Mask:
        """The rows whose spelling is marked in `holds`."""
        marked = holds.fill_null(False).to_numpy()
        return marked[self.codes] if marked.any() != marked.all() else np.full(len(self), marked.any())

    def at(self, rows: NDArray[Any] | Sequence[int] | slice) -> pl.Series:
        """The values in these rows."""
        return self.values.gather(self.codes[rows])

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """These rows, without the spellings that none of them holds."""
        codes = self.codes[rows]
        used = np.zeros(len(self.spellings), np.bool_)
        used[codes] = True
        return type(self)(self.name, self.spellings.filter(used), (used.cumsum(dtype=np.int32) - 1)[codes])

    def respelled(self, spellings: pl.Series) -> Self:
        """The column with each spelling replaced by its counterpart in `spellings`."""
        new = self.of(spellings, self.name)
        return replace(new, codes=new.codes[self.codes])

    def blanked(self, pattern: str) -> Self:
        """The column with values that match a regular expression made blank."""
        hits = self.values.str.contains(pattern).fill_null(False)
        return self.respelled(self.spellings.set(hits, None)) if hits.any() else self


def _coded() -> pl.Categorical:
    """A type that numbers the cells of one column. Polars' default numbering is global to the process."""
    return pl.Categorical(pl.Categories.random())


def first_rows(groups: Ids, n: int, among: Mask | None = None) -> Ids:
    """For each of `n` groups its first row, or -1 if it has none. Group -1 is passed over."""
    # Only a row that opens a run of its group can be the first, and a basket's lines mostly stand together.
    opens = np.ones(len(groups), np.bool_)
    np.not_equal(groups[1:], groups[:-1], out=opens[1:])
    if among is not None:
        opens[1:] |= ~among[:-1]
        opens &= among
    rows = np.flatnonzero(opens)
    first = np.full(n + 1, len(groups))
    np.minimum.at(first, groups[rows], rows)
    return np.where(first == len(groups), -1, first)[:n].astype(np.int32)


def combined(columns: Sequence[Column]) -> tuple[Ids, Ids]:
    """A number per row that is equal where all spellings are, in order of appearance; and its first row."""
    most, *others = sorted(columns, key=lambda column: -len(column.spellings))
    groups, n = most.codes, len(most.spellings)
    for column in others:
        some = np.zeros(n, np.int32)
        some[groups] = column.codes
        # Most rows agree with their group, so only the others are sorted into new groups.
        if len(odd := np.flatnonzero(some[groups] != column.codes)):
            new, numbers = np.unique(
                groups[odd].astype(np.int64) << 32 | column.codes[odd], return_inverse=True
            )
            groups = groups.copy()
            groups[odd], n = n + numbers, n + len(new)
    first = first_rows(groups, n)
    first = np.sort(first[first >= 0])
    order = np.zeros(n, np.int32)
    order[groups[first]] = np.arange(len(first))
    return order[groups], first


def differs(values: Ids, groups: Ids) -> Mask:
    """The rows whose value is not the first of their group. Blanks, which are -1, differ from nothing."""
    known = (values >= 0) & (groups >= 0)
    first = first_rows(groups, int(groups.max(initial=0)) + 1, known)
    return known & (values[first][groups] != values)


def follows(column: Column, groups: Ids, slack: float = 0.05) -> bool:
    """Whether a column has one value per group, but for a `slack` share of the rows that could differ."""
    could_differ = differs(np.arange(len(groups), dtype=np.int32), groups).sum()
    return bool(differs(column.ids, groups).sum() <= slack * could_differ)


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype == pl.Datetime:
        zoned = cells.dtype.time_zone  # type: ignore[attr-defined]
        return cells.dt.to_string("%Y-%m-%d %H:%M:%S%.f%:z" if zoned else "%Y-%m-%d %H:%M:%S%.f")
    if cells.dtype == pl.Duration:
        return (pl.Series([0], dtype=pl.Datetime) + cells).dt.to_string("%H:%M:%S")
    if cells.dtype == pl.Decimal:
        return cells.cast(pl.String).str.replace(r"\.0+$", "")
    if cells.dtype.is_float():  # pandas holds ids as floats once one is missing.
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)
