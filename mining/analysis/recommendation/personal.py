"""What one customer tends to buy, to add to what their cart suggests.

An item gets its share of the customer's own lines. A past basket counts for more the more recent it is, and
once more for each item that it has in common with the cart. The regression's scores for a cart add up to
about the number of items in it, so the shares are multiplied by that number, and the two weigh alike.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from mining.analysis.overview.days import NO_DAY
from mining.analysis.recommendation.by_pairs import basket_weights
from mining.analysis.recommendation.history import History, Scores
from mining.analysis.repeating.visits import Visits
from mining.core.compiling import kernel
from mining.core.rows import Rows
from mining.core.sparse import Ints, incidence
from mining.measures import Floats

_HALF_LIFE_DAYS = 120
# A history of this many lines is believed by half, so that one first order does not drown out the cart.
_DOUBT_LINES = 100
# An item bought on its own says little about what joins a cart: as much as one in a basket of 25.
_ALONE = 0.2


@dataclass(frozen=True, eq=False)
class Habits:
    """`weights` says how much each basket counts. Customers go by their number, with -1 for a stranger."""

    history: History
    visits: Visits
    weights: Floats

    @classmethod
    def of(cls, history: History) -> Self:
        visits, sizes = Visits.of(history.baskets), history.baskets.rows.sizes
        ages = np.where(visits.days.known, visits.days.last - visits.days.numbers.astype(np.int64), 0)
        by_size = basket_weights(sizes, _ALONE)
        return cls(history, visits, by_size * 0.5 ** (ages / _HALF_LIFE_DAYS))

    def numbers_of(self, ids: pl.Series) -> Ints:
        known = self.visits.customers.ids
        return ids.cast(pl.String).replace_strict(known, np.arange(len(known)), default=-1).to_numpy()

    def baskets_of(self, customer: int) -> NDArray[np.int32]:
        return self.visits.by_customer[customer]

    def counts(self, customers: Ints) -> sparse.csr_array:
        """`counts[customer, item]`: in how many of their baskets it is. Each one's baskets are read once."""
        distinct, places = np.unique(customers, return_inverse=True)
        theirs = self.visits.by_customer.take(distinct[distinct >= 0])
        rows = self.history.renumbered(self.history.baskets.rows.take(theirs.ids))
        # A stranger sorts first, and has an empty row.
        starts = np.append(np.zeros(len(distinct) - len(theirs), np.int64), theirs.starts)
        holding = incidence(Rows(starts, np.arange(len(rows), dtype=np.int32)), len(rows))
        return (holding @ incidence(rows, len(self.history.ids)))[places]

    def scores(self, customers: Ints, carts: Rows) -> Scores:
        """`scores[cart, item]`, given the customer of each cart."""
        scores = np.zeros((len(carts), len(self.history.ids)), np.float32)
        theirs, rows = self.visits.by_customer, self.history.baskets.rows
        past = theirs.starts, theirs.ids, self.weights, rows.starts, rows.ids, self.history.numbers
        _share_out(customers.astype(np.int64), carts.starts, carts.ids, past, scores)
        return scores

    def last_bought(self, customer: int) -> NDArray[np.int32]:
        """For each item, the day on which the customer last bought it, or `NO_DAY`."""
        theirs, days = self.baskets_of(customer), np.full(len(self.history.ids), NO_DAY, np.int32)
        rows = self.history.renumbered(self.history.baskets.rows.take(theirs))
        np.maximum.at(days, rows.ids, self.visits.days.numbers[theirs][rows.owners])
        return days


@kernel
def _share_out(customers: Any, cart_starts: Any, cart_ids: Any, past: Any, scores: Any) -> None:
    firsts, baskets, weights, starts, ids, numbers = past
    last_cart = np.full(scores.shape[1], -1, np.int64)
    for cart in range(len(customers)):
        customer, items = customers[cart], cart_ids[cart_starts[cart] : cart_starts[cart + 1]]
        if customer < 0:
            continue
        for item in items:
            last_cart[item] = cart
        lines, total = 0.0, 0.0
        for basket in baskets[firsts[customer] : firsts[customer + 1]]:
            held, likeness = ids[starts[basket] : starts[basket + 1]], 1
            for id in held:
                likeness += last_cart[numbers[id]] == cart
            for id in held:
                scores[cart, numbers[id]] += weights[basket] * likeness
            lines += weights[basket] * len(held)
            total += weights[basket] * len(held) * likeness
        if total > 0:
            scale = max(len(items), 1) / total * lines / (lines + _DOUBT_LINES)
            for item in range(scores.shape[1]):
                scores[cart, item] *= scale
