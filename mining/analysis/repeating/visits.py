"""Each customer's baskets in order of time, and when they bought each item first and again."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from mining.analysis.overview.days import NO_DAY, Days, Numbers
from mining.analysis.people import Customers
from mining.baskets import Baskets
from mining.core.compiling import kernel
from mining.core.rows import Rows
from mining.errors import InputError


class Purchases(NamedTuple):
    """An entry for each customer and item that they bought: the first day, and the next or else `NO_DAY`."""

    items: Numbers
    first: Numbers
    second: Numbers


@dataclass(frozen=True, eq=False)
class Visits:
    """Row `c` of `by_customer` has the numbers of customer `c`'s baskets, any without a date first."""

    customers: Customers
    days: Days
    by_customer: Rows

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        customers, days = Customers.of(baskets), Days.of(baskets)
        theirs = np.flatnonzero(customers.known)
        owners = customers.numbers[theirs].astype(np.int64)
        order = np.argsort((owners << 32) + days.numbers[theirs])
        sizes = np.bincount(owners, minlength=len(customers))
        return cls(customers, days, Rows.from_sizes(sizes, theirs[order]))

    @classmethod
    def dated(cls, baskets: Baskets) -> Self:
        """`of`, for an analysis that cannot do without customers and dates."""
        baskets.require("customer", "time")
        visits = cls.of(baskets)
        if not (visits.customers.known & visits.days.known).any():
            raise InputError("This needs baskets with a known customer and a date, and this data has none.")
        return visits

    @property
    def nbytes(self) -> int:
        return self.customers.nbytes + self.days.numbers.nbytes + self.by_customer.nbytes

    def purchases(self, rows: Rows, n_items: int) -> Purchases:
        """Of the items in `rows`, a row per basket. `first` is `NO_DAY` if no such basket has a date."""
        # Only as much of this as is written to takes memory.
        found = np.empty((3, len(rows.ids)), np.int32)
        places = np.full(n_items, -1, np.int64)
        visits, lines = (self.by_customer.starts, self.by_customer.ids), (rows.starts, rows.ids)
        size = _walk(visits, lines, self.days.numbers, NO_DAY, places, found)
        return Purchases(*found[:, :size])


@kernel
def _walk(visits: Any, lines: Any, days: Any, no_day: int, places: Any, found: Any) -> int:
    """`places` has each item's latest entry, which is this customer's if it is not before their first."""
    (firsts, baskets), (starts, ids), size = visits, lines, 0
    for customer in range(len(firsts) - 1):
        own = size
        for basket in baskets[firsts[customer] : firsts[customer + 1]]:
            day = days[basket]
            for item in ids[starts[basket] : starts[basket + 1]]:
                place = places[item]
                if place < own:
                    found[0, size], found[1, size], found[2, size] = item, day, no_day
                    places[item] = size
                    size += 1
                elif found[1, place] == no_day:
                    found[1, place] = day
                elif found[2, place] == no_day and day > found[1, place]:
                    found[2, place] = day
    return size
