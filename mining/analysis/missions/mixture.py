"""Trips as a mixture: each kind has its own taste in goods and its own basket sizes.

A non-negative matrix factorisation (Lee and Seung 1999) of the baskets' contents proposes the kinds, whatever
the baskets' sizes. Expectation-maximisation (Nigam et al. 2000) then gives each basket a single purpose.
"""

import warnings
from itertools import combinations
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logsumexp, softmax, xlogy

from mining.measures import Floats

_SIZE_STEPS = np.array([4, 9, 17, 33])  # Any finer, and a basket of one item would be sorted by that alone.
# A long basket's lines are far from independent, so together they count as no more than this many.
_MOST_LINES = 12
_PRIOR_LINES = 100  # Of the shop's usual mix, added to each kind so that nothing is impossible in it.
_ROUNDS = 30
_PROPOSED, _MOST_KINDS = 10, 8
_ENOUGH = 0.9  # Of what the best number of kinds explains in other baskets, beyond a single kind.
_ONE_FIT = Lock()  # The limit on threads, like the filter of warnings, is one for the whole process.


class Contents(NamedTuple):
    """A row per basket: the weight of its lines in each group of goods, and its class of size."""

    lines: sparse.csr_array
    sizes: NDArray[np.intp]
    weights: Floats  # Of each of its lines.

    @classmethod
    def of(cls, counts: sparse.csr_array, sizes: NDArray[Any]) -> Self:
        weights = np.minimum(_MOST_LINES / np.maximum(counts.sum(axis=1), 1), 1)
        return cls(
            sparse.diags_array(weights) @ counts, np.searchsorted(_SIZE_STEPS, sizes, "right"), weights
        )

    @property
    def usual(self) -> Floats:
        """Each group's share of all lines."""
        totals = self.lines.sum(axis=0) + 0.5
        return totals / totals.sum()


class Mixture(NamedTuple):
    """A row per kind: each group's share of its lines, and the share of all baskets in each class of size."""

    tastes: Floats
    sizes: Floats

    @classmethod
    def fit(cls, contents: Contents, held_out: Contents) -> Self:
        """Start with too many kinds and join the most alike. Keep the fewest that explain nearly as much."""
        tried = [cls._learned(contents, _proposed(contents), _ROUNDS)]
        while len(tried[-1].tastes) > 1:
            tried.append(cls._learned(contents, tried[-1]._joined(contents), _ROUNDS // 5))
        fits = [logsumexp(one.scores(held_out), axis=1).mean() for one in tried[::-1][:_MOST_KINDS]]
        gains = np.array(fits) - fits[0]
        return tried[::-1][int((gains >= _ENOUGH * gains.max()).argmax())].settled(contents)

    def settled(self, contents: Contents) -> Self:
        """The mixture that these baskets lead to from here."""
        return self._learned(contents, softmax(self.scores(contents), axis=1), _ROUNDS // 2)

    def blended(self, other: Self) -> Self:
        return type(self)((self.tastes + other.tastes) / 2, (self.sizes + other.sizes) / 2)

    @classmethod
    def _learned(cls, contents: Contents, belonging: Floats, rounds: int) -> Self:
        """`belonging` is as [basket, kind]."""
        by_size = sparse.csr_array(contents.sizes == np.arange(len(_SIZE_STEPS) + 1)[:, None], dtype=float)
        prior = _PRIOR_LINES * contents.usual
        for _ in range(rounds):
            tastes, sizes = (contents.lines.T @ belonging).T + prior, (by_size @ belonging).T + 0.1
            mixture = cls(tastes / tastes.sum(axis=1, keepdims=True), sizes / sizes.sum())
            belonging = softmax(mixture.scores(contents), axis=1)
        return mixture

    def _joined(self, contents: Contents) -> Floats:
        """The baskets' belonging, once the two kinds are one whose lines lose least by it."""
        belonging = softmax(self.scores(contents), axis=1)
        lines = self.tastes * (belonging * contents.lines.sum(axis=1)[:, None]).sum(axis=0)[:, None] + 1e-12

        def entropy(counts: Floats) -> float:
            return -float(xlogy(counts, counts / counts.sum()).sum())

        def loss(pair: tuple[int, int]) -> float:
            return (
                entropy(lines[pair[0]] + lines[pair[1]]) - entropy(lines[pair[0]]) - entropy(lines[pair[1]])
            )

        kept, gone = min(combinations(range(len(lines)), 2), key=loss)
        belonging[:, kept] += belonging[:, gone]
        return np.delete(belonging, gone, axis=1)

    def scores(self, contents: Contents) -> Floats:
        """As [basket, kind]: the logarithm of the chance of that kind with that basket."""
        return contents.lines @ np.log(self.tastes).T + np.log(self.sizes).T[contents.sizes]


def _proposed(contents: Contents) -> Floats:
    """As [basket, kind]. Best sellers are played down, or each would be a kind of its own."""
    from sklearn.decomposition import NMF
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    shapes = normalize(contents.lines @ sparse.diags_array(contents.usual**-0.25))
    with _ONE_FIT, threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        weights = NMF(
            min(_PROPOSED, *shapes.shape), init="nndsvda", max_iter=30, random_state=0
        ).fit_transform(shapes)
    return normalize(weights + 1e-9, norm="l1")
