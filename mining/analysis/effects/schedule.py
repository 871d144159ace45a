"""Reading a table of promotions: which columns say what, and which item each row is about.

A chain's table has a row for each product, store and week, many times the lines of its sales. So only the
distinct values are interpreted, and only the rows of the items in question are ever fetched.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from mining.analysis.effects.promotions import Promotions
from mining.baskets import Baskets, Members
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.reading import vocabulary
from mining.reading.column import Column
from mining.reading.values.dates import find_order, parse_dates
from mining.reading.values.spelling import name_key
from mining.slices import Slice, day_range, texts
from mining.text.words import listed

_OF_OFFER = "(?:promo|promotion|offer|campaign|valid|date|day)?{}(?:date|day|s|on|at)?"
_TIMES = {
    "start": _OF_OFFER.format("(?:start|from|begin|first)"),
    "end": _OF_OFFER.format("(?:end|to|until|through|last|stop)"),
    "week": "(?:promo|promotion|iso)?(?:week|wk)(?:no|number|of|start|starting|commencing)?",
    "day": "date|day",
}
# Up to so many rows, the promotions of so many items are listed. Beyond, only those of the chosen ones.
_SHORT_TABLE, _ITEMS_LISTED = 100_000, 50

Catalog = Callable[[], pl.DataFrame | None]


class Offer(NamedTuple):
    items: tuple[str, ...]
    during: Slice


@dataclass(frozen=True, eq=False)
class Schedule:
    """`table` has the `key` of a product, a `first` and a `last` time and a `store`, all as they were given.

    `keys` has each key's `item` id and its `weight` in that item's total. `times` has each time's first and
    last day.
    """

    table: pl.LazyFrame
    height: int
    keys: pl.DataFrame
    totals: np.ndarray
    times: pl.DataFrame
    weekly: bool

    @classmethod
    def of(cls, table: pl.LazyFrame, baskets: Baskets, catalog: Catalog) -> Self:
        """`catalog` gives the one that the sales were read with. It leads from codes to coarser items."""
        baskets.require("time")
        names = table.collect_schema().names()
        column = {name: pl.nth(at) for at, name in enumerate(names)}
        first, last, weekly = _time_columns(names)
        products = baskets.members or Members(
            baskets.catalog, baskets.counts, np.arange(len(baskets.names), dtype=np.int32)
        )
        matches = {
            name: _keys(_distinct(table, column[name]), name, products, catalog)
            for name in _named(names, "item") + _named(names, "code")
        }
        if (
            not matches
            or (keys := matches[key := max(matches, key=lambda name: len(matches[name]))]).is_empty()
        ):
            raise InputError(
                "The promotion table needs a column such as product or item, with names or codes that the "
                f"sales have. Its columns are {listed(names)}.",
                "promotions",
            )
        stores = _named(names, "store") if baskets.has("store") else []
        table = table.select(
            key=column[key],
            first=column[first],
            last=column[last],
            store=column[stores[0]] if stores else None,
        )
        ends = ["first"] if first == last else ["first", "last"]
        times = pl.concat(_distinct(table, pl.col(end)).cast(pl.String) for end in ends).unique()
        totals = np.bincount(products.parents, products.counts, len(baskets.names))
        height = table.select(pl.len()).collect().item()
        return cls(table, height, keys, totals, _days(times, first, weekly, baskets), weekly)

    @property
    def nbytes(self) -> int:
        return int(self.keys.estimated_size()) + self.totals.nbytes

    def promotions(self, items: Ints) -> Promotions:
        """Those of some items, taken together."""
        return self._kept(tuple(np.unique(items).tolist()))

    @cached_property
    def _kept(self) -> Callable[[tuple[int, ...]], Promotions]:
        """A page lists an item's promotions and then judges each, and every fetch scans the table."""
        return lru_cache(4)(self._fetch)

    def _fetch(self, items: tuple[int, ...]) -> Promotions:
        keys = self.keys.filter(pl.col("item").is_in(items)).group_by("key").agg(pl.sum("weight"))
        rows = (
            self.table.filter(pl.col("key").is_in(keys["key"].implode())).collect(engine="streaming").unique()
        )
        rows = rows.join(keys, on="key").group_by("first", "last", "store").agg(pl.sum("weight"))
        time, starts, ends = self.times
        store = pl.col("store").cast(pl.String)
        rows = rows.select(
            start=pl.col("first").cast(pl.String).replace_strict(time, starts, default=None),
            end=pl.col("last").cast(pl.String).replace_strict(time, ends, default=None).fill_null(date.max),
            store=pl.when(~store.str.contains(r"(?i)^(?:all(?: stores)?|\*)$")).then(store),
            share=pl.col("weight") / max(self.totals[list(items)].sum(), 1),
        )
        return Promotions(rows.filter(pl.col("start") <= pl.col("end")).sort(pl.all()), self.weekly)

    def offers(self, baskets: Baskets, chosen: Ints, others: bool = False) -> list[Offer]:
        """The promotions of the chosen items, then perhaps those of `others`, as far as that is quick."""
        promoted = self.keys["item"].unique(maintain_order=True).to_numpy()
        if self.height > _SHORT_TABLE:
            promoted = promoted[:0] if len(chosen) else promoted[[self.totals[promoted].argmax()]]
        sets = [chosen] if len(chosen) else []
        sets += [
            np.array([item])
            for item in promoted[: _ITEMS_LISTED if others else 0]
            if [item] != chosen.tolist()
        ]
        days = baskets.info["time"].dt.date().drop_nulls().unique().sort()
        stores = texts(baskets.info, "store") if baskets.has("store") else None
        return [
            Offer(tuple(baskets.names.gather(items)), during)
            for items in sets
            for during in self.promotions(items).periods(days, stores)
        ]


def scanned(source: Any) -> pl.LazyFrame | None:
    """A Parquet file, to be read only as far as it is asked. Any other source has to be loaded."""
    if (
        not isinstance(source, str | PathLike)
        or Path(source).suffix != ".parquet"
        or not Path(source).is_file()
    ):
        return None
    try:
        table = pl.scan_parquet(Path(source), glob=False)
        plain = all(
            kind.is_integer() or kind in (pl.String, pl.Date) for kind in table.collect_schema().dtypes()
        )
    except pl.exceptions.PolarsError:  # The reader has better words for what is wrong with it.
        return None
    return table if plain else None


def _named(names: list[str], role: str) -> list[str]:
    """The columns that may have this role, the likeliest first."""
    ranks = {name: rank for name in names if (rank := vocabulary.rank(name, role)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def _time_columns(names: list[str]) -> tuple[str, str, bool]:
    """The columns of the first and the last time, and whether those are weeks."""
    found = {
        role: name
        for name in reversed(names)
        for role, pattern in _TIMES.items()
        if re.fullmatch(pattern, vocabulary.squash(name))
    }
    if "start" in found and "end" in found:
        return found["start"], found["end"], False
    if only := found.get("week") or found.get("day"):
        return only, only, "week" in found
    raise InputError(
        f"The promotion table needs the columns start and end, or week. Its columns are {listed(names)}.",
        "promotions",
    )


def _distinct(table: pl.LazyFrame, column: pl.Expr) -> pl.Series:
    distinct = table.select(column.alias("key")).unique(maintain_order=True).drop_nulls()
    return distinct.collect(engine="streaming").to_series()


def _keys(keys: pl.Series, column: str, products: Members, load: Catalog) -> pl.DataFrame:
    """The keys that stand for a product: by its name, its code, or its row in the catalog."""
    known = products.catalog.with_row_index("product")
    given = pl.DataFrame({"key": keys, "text": name_key(keys.cast(pl.String))})
    ways = [_spelled(known, name) for name in ("item", "code") if name in known]
    found = max((given.join(way, on="text", maintain_order="left") for way in ways), key=len)
    if found.is_empty() and (catalog := load()) is not None and column in catalog:
        codes = name_key(catalog.get_column(column).cast(pl.String))
        through = max((_through(codes, names, ways[0]) for names in catalog), key=len)
        found = given.join(through, on="text", maintain_order="left")
    product = found["product"].to_numpy()
    # How a product's trade divides among its codes is not known, so they count alike.
    weight = products.counts[product] / np.bincount(product, minlength=1)[product]
    return pl.DataFrame({"key": found["key"], "item": products.parents[product], "weight": weight})


def _spelled(known: pl.DataFrame, column: str) -> pl.DataFrame:
    """Each `product` by its `text`. A name that was told apart by a bracket also answers without it."""
    spelled = known[column].cast(pl.String)
    full, bare = (
        known.select("product", text=name_key(one))
        for one in (spelled, spelled.str.replace(r" \([^()]*\)$", ""))
    )
    return pl.concat([full, bare.join(full, on="text", how="anti", maintain_order="left")]).drop_nulls()


def _through(codes: pl.Series, names: pl.Series, products: pl.DataFrame) -> pl.DataFrame:
    """Each code's product, if this column of the catalog is the one that names the items."""
    rows = pl.DataFrame({"code": codes, "name": names.cast(pl.String)})
    distinct = rows["name"].drop_nulls().unique()
    named = pl.DataFrame({"name": distinct, "text": name_key(distinct)}).join(products, on="text")
    return rows.join(named, on="name").select("product", text="code").unique().sort("product", "text")


def _days(times: pl.Series, column: str, weekly: bool, baskets: Baskets) -> pl.DataFrame:
    """Each time with its first and last day. A week is given by its first day, or by its number."""
    began = (day_range(baskets.info) or (date.min,))[0]
    starts = pl.Series([_week(text, began) if weekly else None for text in times], dtype=pl.Date)
    if starts.has_nulls():
        try:
            order = find_order(Column.of(times, column))
        except InputError:
            message = (
                "The promotion table's dates could have the day or the month first. Write them as 2024-05-06."
            )
            raise InputError(message, "promotions") from None
        starts = starts.fill_null(parse_dates(times, order).dt.date())
    if starts.has_nulls():
        unread = times.filter(starts.is_null()).min()
        raise InputError(f"The promotion table has {unread!r:.40} where a date should be.", "promotions")
    return pl.DataFrame({"time": times, "start": starts, "end": starts + timedelta(6 if weekly else 0)})


def _week(text: str, began: date) -> date | None:
    """The Monday of an ISO week such as 2024-W19, or of a bare number, where week 1 holds New Year's Day."""
    if match := re.fullmatch(r"(?i)((?:19|20)\d\d)[- ]?w?([0-5]\d)", text):
        return date.fromisocalendar(int(match[1]), 1, 1) + timedelta(weeks=int(match[2]) - 1)
    if not re.fullmatch(r"[0-9]{1,3}", text):
        return None
    new_years = date(began.year, 1, 1), date(began.year + 1, 1, 1)
    this, next = (day + timedelta(7 * (int(text) - 1) - day.weekday()) for day in new_years)
    return this if this + timedelta(6) >= began else next
