"""The methods that rest on pair counts alone. docs/recommendation.md gives the formulas."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from mining.analysis.recommendation.history import Evidence, History, Scorer, Scores
from mining.core.compiling import kernel
from mining.core.job import Job
from mining.core.rows import Rows
from mining.core.sparse import incidence

# The regression inverts a matrix of this many items squared: 100 MB, and about a second.
HEAD = 5_000
_PENALTY = 200


@dataclass(frozen=True, eq=False)
class PairScorer:
    """A cart item `a` adds `left[a] * right[b] * (together[a, b] - usual[a] * usual[b])` to each partner `b`.

    Between the first few items, `head[a, b]` is added instead.
    """

    history: History
    left: Scores
    right: Scores
    usual: Scores
    head: Scores = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    @classmethod
    def of(cls, history: History, left: Any = 1, right: Any = 1, usual: Any = 0) -> Self:
        return cls(history, *(np.full(len(history.ids), part, np.float32) for part in (left, right, usual)))

    @property
    def nbytes(self) -> int:
        return 3 * self.left.nbytes + self.head.nbytes

    def scores(self, carts: Rows) -> Scores:
        scores, pairs = np.zeros((len(carts), len(self.left)), np.float32), self.history.together
        counts = pairs.indptr.astype(np.int64), pairs.indices.view(np.uint32), pairs.data
        _add_partners(carts.starts, carts.ids, counts, self.left, self.right, self.usual, self.head, scores)
        return scores

    def alone(self, first: NDArray[np.int32], second: NDArray[np.int32], both: NDArray[np.int64]) -> Scores:
        excess = both.astype(np.float32) - self.usual[first] * self.usual[second]
        weights = self.left[first] * self.right[second] * excess
        in_head = np.maximum(first, second) < len(self.head)
        weights[in_head] = self.head[first[in_head], second[in_head]]
        return weights

    def evidence(self, cart: NDArray[np.int32], item: int) -> list[Evidence]:
        items = np.full(len(cart), item, np.int32)
        both = self.history.both(items, cart)
        weights = self.alone(cart, items, both)
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
        return [Evidence(cart[[at]], int(self.history.counts[cart[at]]), int(both[at])) for at in order]


def regression(history: History, job: Job) -> Scorer:
    """EASE (Steck 2019) among the best sellers. Rarer items get its first-order term, less basket size."""
    rows = history.renumbered(history.baskets.rows)
    table, sizes = incidence(rows, len(history.ids)), rows.sizes.astype(np.float64)
    # The second bound keeps the matrix well enough conditioned for single precision.
    penalty = max(_PENALTY, len(rows.ids) / 1e6)
    usual = sizes @ table / max(np.sqrt(sizes @ sizes), 1)
    head = job.run("Fitting the regression", lambda: _ease(_weighted_pairs(table[:, :HEAD], sizes), penalty))
    # An item is suggested only on account of one that it was really bought with.
    np.minimum(head, 0, out=head, where=history.together[:HEAD, :HEAD].toarray() == 0)
    return replace(PairScorer.of(history, 1 / (history.counts + penalty), 1, usual), head=head)


def basket_weights(sizes: NDArray[Any], alone: float) -> NDArray[np.float64]:
    """One over the root of each basket's size, or `alone` for a single item, scaled so lines average 1."""
    weights = np.where(sizes > 1, 1 / np.sqrt(np.maximum(sizes, 1)), alone)
    return weights * (sizes.sum() / max(weights @ sizes, 1))


def _weighted_pairs(table: sparse.csr_array, sizes: NDArray[np.float64]) -> Scores:
    """Pair counts in which a large basket, with its great many pairs, counts for less."""
    weighted = sparse.diags_array(basket_weights(sizes, alone=0), dtype=np.float64) @ table
    return (table.T.tocsr() @ weighted).astype(np.float32).toarray()


def _ease(pairs: Scores, penalty: float) -> Scores:
    """`weights[a, b]`: the coefficient of `a` in the ridge regression of `b` on all other items."""
    if not pairs.size:
        return pairs
    np.fill_diagonal(pairs, pairs.diagonal() + penalty)
    factor, _ = lapack.spotrf(pairs.T, overwrite_a=True)
    weights = lapack.spotri(factor, overwrite_c=True)[0].T
    diagonal = weights.diagonal().copy()
    weights += weights.T
    weights /= -diagonal
    return weights


def support(history: History, _job: Job) -> Scorer:
    return PairScorer.of(history, 1 / max(len(history.baskets), 1))


def cosine(history: History, _job: Job) -> Scorer:
    return PairScorer.of(history, history.counts**-0.5, history.counts**-0.5)


def pearson(history: History, _job: Job) -> Scorer:
    n = len(history.baskets)
    spread = history.counts * (1 - history.counts / max(n, 1))
    scale = np.where(spread > 0, spread, np.inf) ** -0.5
    return PairScorer.of(history, scale, scale, history.counts / np.sqrt(max(n, 1)))


def best_sellers(history: History, _job: Job) -> Scorer:
    return PairScorer.of(history, 0)


@kernel
def _add_partners(
    starts: Any, ids: Any, counts: Any, left: Any, right: Any, usual: Any, head: Any, scores: Any
) -> None:
    firsts, partners, together = counts
    for cart in range(len(scores)):
        row = scores[cart]
        for a in ids[starts[cart] : starts[cart + 1]]:
            first, end = firsts[a], firsts[a + 1]
            if a < len(head):
                for b in range(len(head)):
                    row[b] += head[a, b]
                first += np.searchsorted(partners[first:end], len(head))
            weight, expected = left[a], usual[a]
            for place in range(first, end if weight else first):
                b = partners[place]
                row[b] += weight * right[b] * (np.float32(together[place]) - expected * usual[b])
