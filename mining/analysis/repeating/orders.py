"""Each customer's first order and their second. All of one day's receipts are one order."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.charges import Charges
from mining.analysis.overview.days import NO_DAY, Numbers
from mining.analysis.repeating.curves import Curves, Waits
from mining.analysis.repeating.visits import Visits
from mining.baskets import Baskets, merge_lines, sum_lines
from mining.core.rows import Rows
from mining.core.sparse import thinned

_MOST = 0.75


@dataclass(frozen=True, eq=False)
class Orders:
    """A row of `first` and `second` for each customer with a dated basket, without charges.

    `started` is the day of the first order, and `waits` runs from there to the second.
    """

    first: Baskets
    second: Baskets
    started: Numbers
    waits: Waits
    coverage: str

    @classmethod
    def of(cls, baskets: Baskets, charges: Charges, within: int | None) -> Self:
        visits = Visits.dated(baskets)
        theirs = thinned(visits.by_customer, visits.days.known[visits.by_customer.ids])
        theirs = theirs.take(np.flatnonzero(theirs.sizes))
        owners, days = theirs.owners, visits.days.numbers[theirs.ids]
        started = days[theirs.starts[:-1]]
        later = thinned(theirs, days > started[owners])
        again = np.full(len(theirs), NO_DAY, np.int32)
        again[later.sizes > 0] = visits.days.numbers[later.ids[later.starts[:-1][later.sizes > 0]]]
        first, second = (
            _merged(baskets, thinned(theirs, days == day[owners]), charges.mask) for day in (started, again)
        )
        waits = Waits.of(started, again, visits.days.last, within)
        if within is None:
            waits = Waits.of(started, again, visits.days.last, _telling_limit(waits))
        return cls(first, second, started, waits, visits.customers.coverage)


def _telling_limit(waits: Waits) -> int:
    """At a grocer's everyone comes back in the end, so stop at the week in which most have."""
    most_back = Curves.of(waits).steps.filter(pl.col("back") >= _MOST)["day"]
    return min(math.ceil(most_back[0] / 7) * 7, waits.within) if len(most_back) else waits.within


def _merged(baskets: Baskets, groups: Rows, left_out: NDArray[np.bool_]) -> Baskets:
    """Each group of baskets as one."""
    group_of = np.full(len(baskets), -1, np.int32)
    group_of[groups.ids] = groups.owners
    owners = np.repeat(group_of, baskets.rows.sizes)
    kept = (owners >= 0) & ~left_out[baskets.rows.ids]
    rows, entries = merge_lines(owners[kept], baskets.rows.ids[kept], len(groups))
    amounts = baskets.lines.select("amount").filter(kept) if baskets.has("amount") else pl.DataFrame()
    return Baskets(rows, baskets.catalog, lines=sum_lines(amounts, entries, len(rows.ids)))
