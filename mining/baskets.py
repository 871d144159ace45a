"""Baskets: compressed rows of item ids, with what the file said about items, baskets and lines."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.core.arguments import expect
from mining.core.docstrings import lists_parameters
from mining.core.pool import claim_threads
from mining.core.rows import Rows, ids_of
from mining.errors import InputError
from mining.slices import Slice, SliceKeywords

UNCATEGORISED = "(uncategorised)"

# What a view may need of the data: how to say that it is missing, and the reading option that supplies it.
_NEEDS = {
    "basket": ("receipt ids", "basket"),
    "time": ("dates", "time"),
    "hour": ("times of day", "time"),
    "store": ("stores", "store"),
    "customer": ("customers", "customer"),
    "quantity": ("quantities", "quantity"),
    "amount": ("prices or amounts", "amount"),
    "cost": ("costs", "cost"),
    "levels": ("categories", "categories"),
}
RESERVED = tuple(_NEEDS)  # No attribute may have one of these names.


class Members(NamedTuple):
    """The products behind rolled-up baskets: their catalog, basket counts and category ids."""

    catalog: pl.DataFrame
    counts: NDArray[np.int64]
    parents: NDArray[np.int32]


@dataclass(frozen=True, eq=False, repr=False)
class Baskets:
    """Item ids follow the order of the names and ascend within a basket. A slice keeps its parent's ids.

    A frame has only the columns that the data offers, and is empty when it offers none:
    - `catalog`, a row per item id: `item` (its name), `code`, then category levels, finest first.
    - `info`, a row per basket: `basket` (its id), `time`, `store`, `customer`, then other attributes.
    - `lines`, a row per entry of `rows.ids`: `quantity`, `amount`, `cost`, each a total for the line.

    `unread` says, for a role whose column was found but could not be read, why not.

    Baskets are made by `read_baskets` or `from_lists`:

    >>> baskets = Baskets.from_lists([["milk", "eggs"], ["milk"]])
    >>> len(baskets), baskets.items, baskets.counts.tolist()
    (2, ['eggs', 'milk'], [1, 2])
    """

    rows: Rows
    catalog: pl.DataFrame
    info: pl.DataFrame = field(default_factory=pl.DataFrame)
    lines: pl.DataFrame = field(default_factory=pl.DataFrame)
    currency: str = ""
    unread: Mapping[str, InputError] = field(default_factory=dict)
    members: Members | None = None

    @classmethod
    def from_lists(cls, lists: Iterable[Collection[Any]]) -> Self:
        """One basket per list. Text is kept as spelled, and 1.0 is "1". None, NaN and blanks are padding."""
        baskets = list(lists)
        if any(
            issubclass(kind, str | bytes) or not issubclass(kind, Collection)
            for kind in set(map(type, baskets))
        ):
            raise InputError("Each basket must be a list of items, such as [['milk', 'eggs'], ['milk']].")
        sizes = np.fromiter(map(len, baskets), np.int64, len(baskets))
        seen: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, chain.from_iterable(baskets)), np.int32, sizes.sum())
        names, ids = number_names(pl.Series("item", map(_spelling, seen), pl.String))
        owners, ids = np.repeat(np.arange(len(baskets), dtype=np.int32), sizes), ids[codes]
        if not (named := ids >= 0).all():
            owners, ids = owners[named], ids[named]
        return cls(merge_lines(owners, ids, len(baskets))[0], names.to_frame())

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Baskets: {len(self):,} baskets, {len(self.items):,} items>"

    @property
    def names(self) -> pl.Series:
        """The name of each item id."""
        return self.catalog["item"]

    @cached_property
    def dtype(self) -> pl.Enum:
        """The type of item names in result tables. Its codes are the item ids."""
        return pl.Enum(self.names)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """For each item id, the number of baskets that hold it."""
        return np.bincount(self.rows.ids, minlength=self.catalog.height)

    @property
    def items(self) -> list[str]:
        """The names of the items that occur."""
        claim_threads()
        return self.names.filter(self.counts > 0).to_list()

    @property
    def levels(self) -> list[str]:
        """The category levels that `roll_up` accepts."""
        return [name for name in self.catalog.columns if name not in ("item", "code")]

    @property
    def nbytes(self) -> int:
        """About how much memory the baskets take."""
        frames = sum(frame.estimated_size() for frame in (self.catalog, self.info, self.lines))
        return int(frames) + self.rows.starts.nbytes + self.rows.ids.nbytes

    def described(self, columns: Mapping[str, pl.Series]) -> Self:
        """The same baskets with these attributes too. A copy keeps what is cached about the items."""
        other, others = copy(self), {one.name: one for one in self.info}
        vars(other)["info"] = pl.DataFrame(others | dict(columns))
        return other

    def has(self, role: str) -> bool:
        """Whether the data offers a column of `info` or `lines`, times of day ("hour") or "levels"."""
        claim_threads()
        if role == "hour":
            return self.has("time") and (self.info["time"] != self.info["time"].dt.truncate("1d")).any()
        return bool(self.levels) if role == "levels" else role in self.info.columns + self.lines.columns

    def require(self, *roles: str) -> None:
        """Raise an `InputError` that says why, unless the data `has` all of these."""
        for role in roles:
            if not self.has(role):
                words, option = _NEEDS.get(role, (f"column called {role!r}", "attributes"))
                if cause := self.unread.get(option):
                    raise InputError(str(cause), cause.option, cause.choices)
                raise InputError(f"This needs data with {words}, and this data has none.", option)

    def ids_of(self, names: Iterable[str]) -> NDArray[np.int32]:
        """The ids of the named items."""
        return ids_of(names, self.dtype)

    @lists_parameters(Slice)
    def where(self, slice: Slice | None = None, /, **conditions: Unpack[SliceKeywords]) -> Self:
        """The baskets in a `Slice`, given whole or as its keywords:

        {parameters}

        >>> from mining import read_baskets
        >>> days = ["2024-03-01", "2024-03-02"]
        >>> baskets = read_baskets(pl.DataFrame({"receipt": [1, 2], "item": ["milk", "beer"], "date": days}))
        >>> baskets.where(weekdays="sat").items
        ['beer']
        """
        advice = "Name the condition, such as weekdays='sat' or hours='17-19'."
        slice = replace(expect(slice, Slice, advice, Slice()), **dict[str, Any](conditions))
        return self if slice == Slice() else self.keep(slice.select(self))

    def keep(self, mask: NDArray[np.bool_]) -> Self:
        """The baskets for which `mask` is true."""
        claim_threads()
        sizes = self.rows.sizes
        entries = np.repeat(mask, sizes)
        return replace(
            self,
            rows=Rows.from_sizes(sizes[mask], self.rows.ids[entries]),
            info=self.info.filter(mask) if self.info.width else self.info,
            lines=self.lines.filter(entries) if self.lines.width else self.lines,
        )

    def without(self, names: Iterable[str]) -> Self:
        """The baskets as if these items had never been sold: one that held nothing else is gone."""
        kept = ~np.isin(self.rows.ids, self.ids_of(names))
        sizes = np.bincount(self.rows.owners[kept], minlength=len(self))
        rest = replace(
            self,
            rows=Rows.from_sizes(sizes, self.rows.ids[kept]),
            lines=self.lines.filter(kept) if self.lines.width else self.lines,
        )
        return rest.keep((sizes > 0) | (self.rows.sizes == 0))

    def up_to_size(self, size: int) -> Self:
        """The baskets of at most `size` items."""
        return self.keep(self.rows.sizes <= size)

    def roll_up(self, level: str | None) -> Self:
        """The same baskets with each item replaced by its category, which counts once per basket."""
        if not level:
            return self
        claim_threads()
        if level not in self.levels:
            self.require("levels")
            message = f"There is no category level called {level!r}. There are: {', '.join(self.levels)}."
            raise InputError(message, "level", self.levels)
        names, parents = number_names(self.catalog[level].alias("item").fill_null(UNCATEGORISED))
        rows, entries = merge_lines(self.rows.owners, parents[self.rows.ids], len(self))
        coarser = self.levels[self.levels.index(level) + 1 :]
        catalog = pl.DataFrame([names, *(commonest(self.catalog[up], parents, len(names)) for up in coarser)])
        products = self.members or Members(self.catalog, self.counts, np.arange(len(parents), dtype=np.int32))
        members = products._replace(parents=parents[products.parents])
        lines = sum_lines(self.lines, entries, len(rows.ids))
        return replace(self, rows=rows, catalog=catalog, lines=lines, members=members)


def expect_baskets(given: object) -> Baskets:
    claim_threads()
    return expect(given, Baskets, "Make them with read_baskets(path) or Baskets.from_lists(lists).")


def number_names(spelled: pl.Series) -> tuple[pl.Series, NDArray[np.int32]]:
    """The distinct names in order, and the id of each of `spelled` among them: -1 for a null."""
    claim_threads()
    names = spelled.drop_nulls().unique().sort()
    return names, spelled.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()


def commonest(values: pl.Series, groups: NDArray[Any], n: int) -> pl.Series:
    """The commonest value in each of `n` groups: the first seen in a tie, and null if it has none."""
    tally = pl.DataFrame({"group": groups, "value": values}).drop_nulls()
    tally = tally.group_by("group", "value", maintain_order=True).len()
    best = tally.sort("len", descending=True, maintain_order=True).unique("group", keep="first")
    everyone = pl.DataFrame({"group": np.arange(n, dtype=groups.dtype)})
    return everyone.join(best, on="group", how="left", maintain_order="left")["value"].alias(values.name)


def merge_lines(owners: NDArray[Any], ids: NDArray[Any], n: int) -> tuple[Rows, NDArray[np.int32]]:
    """Gather lines, in any order, into `n` baskets in which an item stands once.

    Also returns the entry that each line went to, so that `sum_lines` can add up its figures.
    """
    id_bits = int(ids.max(initial=0)).bit_length()
    keys = owners.astype(np.int64)
    keys <<= id_bits
    keys |= ids
    order = _sort(keys)
    first = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    entries = np.empty(len(keys), np.int32)
    entries[order] = np.cumsum(first, dtype=np.int32) - 1
    keys = keys if first.all() else keys[first]
    return Rows.from_sizes(np.bincount(keys >> id_bits, minlength=n), keys & (1 << id_bits) - 1), entries


def sum_lines(lines: pl.DataFrame, entries: NDArray[Any], n: int) -> pl.DataFrame:
    """Each figure summed by entry. A sum of nothing but unknown figures is unknown."""

    def total(figure: pl.Series) -> pl.Series:
        sums = pl.Series(figure.name, np.bincount(entries, figure.fill_null(0).to_numpy(), n), pl.Float64)
        if figure.has_nulls():
            known = np.bincount(entries[figure.is_not_null().to_numpy()], minlength=n)
            sums.scatter(np.flatnonzero(known == 0), None)
        return sums

    return pl.DataFrame([total(figure) for figure in lines])


def _sort(keys: NDArray[np.int64]) -> NDArray[Any] | slice:
    """Sort `keys` in place, and return where each came from."""
    if (keys[1:] >= keys[:-1]).all():
        return slice(None)
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        order = np.argsort(keys)
        keys[:] = keys[order]
        return order
    # Sorting values is several times faster than sorting indices, so each key carries its own index.
    keys <<= bits
    keys |= np.arange(len(keys), dtype=np.int32)
    keys.sort()
    order = keys & (1 << bits) - 1
    keys >>= bits
    return order


def _spelling(item: Any) -> str | None:
    """Equal numbers are one item, so their name must not depend on the type that comes first."""
    if isinstance(item, int | np.integer | np.bool_):
        return str(int(item))
    if isinstance(item, float | np.floating | Decimal) and math.isfinite(item):
        return str(int(item)) if int(item) == item else str(float(str(item)))
    text = str(item)
    missing = not isinstance(item, str) and text in ("None", "nan", "NaN", "<NA>", "NaT")
    return None if missing or not text.strip() else text
