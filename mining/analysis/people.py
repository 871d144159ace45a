"""Who is a customer. A basket with no id has none, and neither has one under an id that stands for guests."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.baskets import Baskets, number_names
from mining.reading.patterns import ANONYMOUS
from mining.text.words import counted, percent

GUEST = ANONYMOUS + r"|^0+(?:\.0+)?$"
# An id is a till's default when it holds this share of all baskets, and this many times a keen customer's.
_IMPLAUSIBLE_SHARE, _IMPLAUSIBLE_TIMES = 0.05, 10
_FEWEST_GUEST_BASKETS = 30


@dataclass(frozen=True, eq=False)
class Customers:
    """`numbers` has each basket's customer, as a place in `ids`, or -1 if it has none.

    `coverage` says how much of the trade they stand for, and goes with every figure about customers.

    >>> from mining import read_baskets
    >>> sales = {"receipt": [1, 2, 3, 4], "customer": ["b", "0", "a", "b"], "item": "tea", "amount": 2.5}
    >>> customers = Customers.of(read_baskets(pl.DataFrame(sales), item="item"))
    >>> customers.ids.to_list(), customers.numbers.tolist()
    (['a', 'b'], [1, -1, 0, 1])
    >>> customers.coverage
    'The figures cover 2 known customers, who make 75% of sales (3 of 4 baskets).'
    """

    ids: pl.Series
    numbers: NDArray[np.int32]
    coverage: str

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        """Raises an `InputError` for data with no column of customers."""
        baskets.require("customer")
        ids, numbers = number_names(baskets.info["customer"].cast(pl.String))
        real = ~ids.str.contains(GUEST).to_numpy()
        visits = np.bincount(numbers + 1, minlength=len(ids) + 1)[1:]
        too_busy = _implausible(visits[real], len(baskets))
        real[real] = ~too_busy
        numbers = np.append(np.where(real, real.cumsum() - 1, -1), -1).astype(np.int32)[numbers]
        sentence = coverage(baskets, numbers >= 0, int(real.sum()))
        if too_busy.any():
            sentence += (
                f" Taken for guests: {counted(int(too_busy.sum()), 'id')} with implausibly many baskets."
            )
        return cls(ids.filter(real), numbers, sentence)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Which baskets have a customer."""
        return self.numbers >= 0

    @property
    def nbytes(self) -> int:
        return self.numbers.nbytes + int(self.ids.estimated_size())


def _implausible(visits: NDArray[np.int64], baskets: int) -> NDArray[np.bool_]:
    """Each store may have a default id of its own, so the keen customer is not simply the runner-up."""
    if not len(visits):
        return np.zeros(0, np.bool_)
    keen = np.sort(visits)[::-1][min(max(20, len(visits) // 100), len(visits) // 2)]
    return visits >= max(_IMPLAUSIBLE_SHARE * baskets, _IMPLAUSIBLE_TIMES * keen, _FEWEST_GUEST_BASKETS)


def coverage(baskets: Baskets, known: NDArray[np.bool_], customers: int) -> str:
    """The sentence for figures that rest on the `known` baskets, which so many customers have."""
    if not customers:
        return "No basket has a known customer."
    start = f"The figures cover {counted(customers, 'known customer')}"
    if known.all():
        return f"{start}, and all {'sales' if baskets.has('amount') else 'baskets'}."
    who, count = "who makes" if customers == 1 else "who make", f"{known.sum():,} of {len(known):,}"
    if baskets.has("amount") and (total := float(baskets.lines["amount"].sum())) > 0:
        theirs = float(baskets.lines["amount"].filter(np.repeat(known, baskets.rows.sizes)).sum())
        return f"{start}, {who} {percent(theirs / total)} of sales ({count} baskets)."
    return f"{start}, {who} {percent(float(known.mean()))} of baskets ({count})."
