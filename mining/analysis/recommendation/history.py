"""What the methods learn from, and what each must offer.

Items are numbered by popularity here, the best seller first, so that ties go to the lower number and the
items that get the full regression are a prefix.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mining.analysis.charges import Charges
from mining.baskets import Baskets
from mining.core.compiling import inline, kernel
from mining.core.job import Job
from mining.core.rows import Rows
from mining.search.pairs import pairs_that_fit

Scores = NDArray[np.float32]
# For a run of carts, given by their places and as rows: what to add to their scores.
Own = Callable[[slice, Rows], NDArray[Any]]

_BATCH_SCORES = 2_000_000


@dataclass(frozen=True, eq=False)
class History:
    """What every method learns from. `ids` has the item id of each number, and `numbers` is its inverse.

    Charges are learnt from like any item, but their numbers are `withheld` from suggestions.
    """

    baskets: Baskets
    ids: NDArray[np.int32]
    numbers: NDArray[np.int32]
    counts: NDArray[np.int64]
    together: sparse.csr_array
    withheld: NDArray[np.int64]

    @classmethod
    def of(cls, baskets: Baskets, charges: Charges, job: Job) -> Self:
        order = np.argsort(-baskets.counts, kind="stable").astype(np.int32)
        ids, numbers = order[: np.count_nonzero(baskets.counts)], np.argsort(order).astype(np.int32)
        pairs = pairs_that_fit(baskets, 1, job)

        def mirror() -> sparse.csr_array:
            places = numbers[pairs.first], numbers[pairs.second]
            # Each change of layout is a counting sort, which leaves the rows in order.
            above = sparse.csc_array((pairs.counts, places), shape=(len(ids), len(ids)))
            return above.T + above.tocsr()

        together = job.run("Counting pairs", mirror)
        return cls(baskets, ids, numbers, baskets.counts[ids], together, np.flatnonzero(charges.mask[ids]))

    def renumbered(self, rows: Rows) -> Rows:
        return Rows(rows.starts, self.numbers[rows.ids])

    def both(self, first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.int64]:
        """The number of baskets that hold each `first` with its `second`."""
        return self.together[first, second].astype(np.int64) if len(first) else np.zeros(0, np.int64)


class Evidence(NamedTuple):
    """A part of a cart that adds to an item's score: `baskets` hold that part, and `both` the item too."""

    numbers: NDArray[np.int32]
    baskets: int
    both: int


class Scorer(Protocol):
    @property
    def nbytes(self) -> int: ...

    def scores(self, carts: Rows) -> Scores:
        """`scores[cart, item]`. It is positive only where there is `evidence`."""

    def alone(self, first: NDArray[np.int32], second: NDArray[np.int32], both: NDArray[np.int64]) -> Scores:
        """The score of each `second` for a cart of just its `first`, given the baskets that hold `both`."""

    def evidence(self, cart: NDArray[np.int32], item: int) -> list[Evidence]:
        """What adds to the score of an item, the most first."""


def best(
    history: History, scorer: Scorer, carts: Rows, top: int, own: NDArray[Any] | None = None
) -> tuple[NDArray[np.int32], Scores]:
    """Each cart's `top` items and their scores, best first. Where the range runs out, the item is -1.

    `own[cart, item]` is added to the scores, for what the cart's customer tends to buy.
    """
    scores = scorer.scores(carts)
    if own is not None:
        scores += own
    scores[carts.owners, carts.ids] = -np.inf
    scores[:, history.withheld] = -np.inf
    shape = len(carts), min(top, scores.shape[1])
    items, kept = np.full(shape, -1, np.int32), np.full(shape, -np.inf, np.float32)
    if items.size:
        _keep_best(scores, items, kept)
    return items, kept


def best_of_many(
    history: History, scorer: Scorer, carts: Rows, top: int, job: Job, own: Own | None = None
) -> NDArray[np.int32]:
    """The items of `best`, for a few carts at a time so that their scores take little memory."""
    step = max(_BATCH_SCORES // max(len(history.ids), 1), 1)

    def batch(first: int) -> NDArray[np.int32]:
        starts = carts.starts[first : first + step + 1]
        some = Rows(starts - starts[0], carts.ids[starts[0] : starts[-1]])
        return best(history, scorer, some, top, own(slice(first, first + step), some) if own else None)[0]

    return np.concatenate(job.map("Suggesting", batch, range(0, max(len(carts), 1), step)))


@kernel
def _keep_best(scores: Any, items: Any, kept: Any) -> None:
    for cart in range(len(scores)):
        row, bar = scores[cart], -np.inf
        for item in range(len(row)):
            if row[item] > bar:
                insert(items[cart], kept[cart], item, row[item])
                bar = kept[cart, -1]


@inline
def insert(entries: Any, scores: Any, entry: int, score: float) -> None:
    """Put an entry into a list that stands best first, behind its equals. The last one drops out."""
    place = len(entries) - 1
    while place and score > scores[place - 1]:
        entries[place], scores[place] = entries[place - 1], scores[place - 1]
        place -= 1
    entries[place], scores[place] = entry, score
