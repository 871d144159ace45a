"""The ways to divide customers, and how large each segment is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from mining.analysis.comparison.groups import Groups
from mining.analysis.derived import SHOPPER, SPEND, TRIP, column_for, is_derived
from mining.analysis.people import Customers
from mining.analysis.segments.columns import with_segments, worth
from mining.baskets import RESERVED, Baskets
from mining.core.results import Table
from mining.errors import InputError
from mining.measures import divide
from mining.reading.column import differs
from mining.text.words import listed

_MOST_SEGMENTS = 60
_SLACK = 0.02  # The share of repeat baskets that may differ from the customer's first, as after a move.


@dataclass(frozen=True, eq=False, repr=False)
class Segments(Table):
    """A row per segment. `coverage` says how much of the trade has a known customer."""

    coverage: str


def segments(baskets: Baskets, by: str | None = None) -> Segments:
    """The segments of one column, or of all: spend, shopper, and the attributes that go with the customer.

    Columns: `by` (the column), `segment` (its value), `customers`, `baskets`, `basket_share` and, with
    amounts, `sales`, `sales_share` and `basket_value`. A share is of the baskets that have a value.

    >>> import mining, polars as pl
    >>> sales = {"receipt": range(5), "customer": list("abcde"), "item": "tea", "amount": [1, 2, 10, 3, 4]}
    >>> found = mining.segments(mining.read_baskets(pl.DataFrame(sales), item="item"))
    >>> found.to_polars().select("by", "segment", "customers", "sales_share").row(0)
    ('spend', 'top fifth', 1, 0.5)
    """
    baskets = with_segments(baskets)
    return sizes(baskets, (checked(by, baskets),) if by else tuple(segmentings(baskets)))


def sizes(baskets: Baskets, columns: tuple[str, ...]) -> Segments:
    customers = known_customers(baskets)
    return Segments(
        pl.concat(_sizes(baskets, customers, by) for by in columns if baskets.has(by)), customers.coverage
    )


def segmentings(baskets: Baskets) -> list[str]:
    """What customers can be divided by. An attribute counts if it stays the same from visit to visit."""
    if not baskets.has("customer"):
        return []
    who = Customers.of(baskets).numbers
    repeats = np.count_nonzero(differs(np.arange(len(who), dtype=np.int32), who))

    def is_trait(name: str) -> bool:
        groups = Groups.of(baskets, name)
        return 1 < len(groups) <= _MOST_SEGMENTS and differs(groups.numbers, who).sum() <= _SLACK * repeats

    own = [name for name in baskets.info.columns if name not in RESERVED and not is_derived(name, baskets)]
    spans_days = baskets.has("time") and baskets.info["time"].dt.date().drop_nulls().n_unique() > 1
    derived = [SPEND, SHOPPER] if spans_days else [SPEND]
    return [column_for(kind, baskets) for kind in derived] + list(filter(is_trait, own))


def checked(by: str, baskets: Baskets) -> str:
    if by not in baskets.info.columns or by in RESERVED or by == column_for(TRIP, baskets):
        choices = segmentings(baskets)
        raise InputError(
            f"Customers cannot be divided by {by!r}. Choose {listed(choices, 'or')}.", "by", choices
        )
    return by


def known_customers(baskets: Baskets) -> Customers:
    if not len(customers := Customers.of(baskets)):
        raise InputError("No basket has a known customer, so there are no segments.")
    return customers


def groups_of(baskets: Baskets, customers: Customers, by: str) -> Groups:
    """The segments in their natural order. A guest's basket is in none."""
    groups = Groups.of(baskets, by)
    numbers, values = np.where(customers.known, groups.numbers, -1), groups.values
    if is_derived(by, baskets):
        dtype: Any = baskets.info.schema[by]
        order = values.cast(dtype).arg_sort().to_numpy()
        numbers, values = np.append(np.argsort(order), -1)[numbers], values.gather(order)
    return Groups(numbers.astype(np.int32), values, values.to_list())


def _sizes(baskets: Baskets, customers: Customers, by: str) -> pl.DataFrame:
    groups = groups_of(baskets, customers, by)
    members = np.zeros((len(groups) + 1, len(customers) + 1), np.bool_)
    members[groups.numbers, customers.numbers] = True
    table = pl.DataFrame({"segment": groups.values, "customers": members[:-1, :-1].sum(axis=1)})
    return (
        table.select(pl.lit(by).alias("by"), pl.all())
        .hstack(trade(baskets, groups))
        .filter(pl.col("baskets") > 0)
    )


def trade(baskets: Baskets, groups: Groups) -> pl.DataFrame:
    """Each group's baskets and sales, and its share of those of all groups."""
    counts = groups.total()
    columns = {"baskets": counts, "basket_share": divide(counts, counts.sum())}
    if baskets.has("amount"):
        sales = groups.total(worth(baskets))
        columns |= {
            "sales": sales,
            "sales_share": divide(sales, sales.sum()),
            "basket_value": divide(sales, counts),
        }
    return pl.DataFrame(columns).fill_nan(None)
