"""Baskets split into groups, and how often two sides would meet if they were unrelated within each group.

A "side" is an item, or an itemset taken as one. docs/findings.md gives the formulas.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from mining.analysis.chance.quick import meeting_rates
from mining.core.compiling import kernel
from mining.core.rows import Rows
from mining.core.sparse import Ints, incidence, singles
from mining.measures import Floats


class Strata:
    """`groups` numbers each basket's group, and `tally[item, group]` counts the baskets that hold an item.

    The methods take `counts[side, group]` and pairs of sides. They are fastest with equal lefts in a run.
    """

    def __init__(self, by_item: sparse.csr_array, sizes: Ints, groups: Ints) -> None:
        self.by_item, self.sizes, self.groups = by_item, sizes, groups
        self.baskets = np.maximum(np.bincount(groups, minlength=1), 1)

    def __len__(self) -> int:
        return len(self.baskets)

    @cached_property
    def tally(self) -> sparse.csr_array:
        return self.by_item @ incidence(singles(self.groups), len(self))

    def meetings(self, sides: Rows, counts: sparse.csr_array, left: Ints, right: Ints) -> Floats:
        """For groups of baskets of about one size: the mean and variance of the baskets with both sides.

        The third row is the mean with each group's part divided by its number of baskets. Group 0 is left
        out, and must be the baskets of under two items.
        """
        shares = counts.toarray() / self.baskets
        members = (
            counts if len(sides.ids) == len(sides) else incidence(sides, self.tally.shape[0]) @ self.tally
        )
        room = sides.sizes[:, None] - members.toarray() / self.baskets
        figures = np.empty((3, len(left)))
        _sum_bands(self._weights, sides.sizes, shares, room, left, right, figures)
        return figures

    def overlap(self, counts: sparse.csr_array, left: Ints, right: Ints) -> Floats:
        """For groups of any kind: the meetings if a group's lines were dealt to its baskets at random.

        That is a sum, over the baskets of either side, of the chance of meeting the other side there. The
        second and third rows sum the squares of those chances, over the left and the right side's baskets.
        """
        starts, groups = counts.indptr.astype(np.int64), counts.indices.astype(np.uint32)
        sums = np.empty((3, len(left)))
        # One type for all callers, as each other type would compile the kernel again.
        left, right = left.astype(np.int64), right.astype(np.int64)
        _sum_groups(starts, groups, counts.data, self._rates, left, right, np.zeros(len(self)), sums)
        return sums

    @cached_property
    def absorbed(self) -> float:
        """How much one real meeting adds to `overlap`, on average."""
        places = self.sizes * (self.sizes - 1)
        return float((self._rates[self.groups] * places).sum() / max(places.sum(), 1))

    @cached_property
    def _rates(self) -> Floats:
        return meeting_rates(self.sizes, self.groups)

    @cached_property
    def _weights(self) -> Floats:
        """For each group: its n baskets, how far one item draws in or crowds out another, and n²/(n - 1)."""
        groups, n = self.groups, self.baskets
        shares = self.tally.data / n[self.tally.indices]
        variances = shares * (1 - shares)
        total, squares = (np.bincount(self.tally.indices, variances**power, len(n)) for power in (1, 2))
        mean_size = np.bincount(groups, self.sizes, len(n)) / n
        size_variance = np.bincount(groups, (self.sizes - mean_size[groups]) ** 2, len(n)) / n
        scale = total**2 - squares
        crowding = np.divide(size_variance - total, scale, out=np.zeros(len(n)), where=scale > 1e-12)
        return np.array([n, crowding, n**2 / np.maximum(n - 1, 1)])


@kernel
def _sum_bands(weights: Any, lengths: Any, shares: Any, room: Any, left: Any, right: Any, out: Any) -> None:
    """`room` is the sum of `1 - share` over a side's items: how much it fills a basket that holds it."""
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        # Each item of the shorter side is crowded out in turn.
        turns = min(lengths[a], lengths[b])
        mean = variance = diluted = 0.0
        for band in range(1, weights.shape[1]):
            both = shares[a, band] * shares[b, band]
            pull = weights[1, band] * room[a, band] * room[b, band]
            factor = max(1 + pull, 0.0) if turns == 1 else max(1 + pull / turns, 0.0) ** float(turns)
            mean += weights[0, band] * both * factor
            variance += weights[2, band] * both * (1 - shares[a, band]) * (1 - shares[b, band])
            diluted += both * factor
        out[0, pair], out[1, pair], out[2, pair] = mean, variance, diluted


@kernel
def _sum_groups(
    starts: Any, groups: Any, counts: Any, weights: Any, left: Any, right: Any, spread: Any, sums: Any
) -> None:
    """`spread` holds the weighted counts of the current left side, and zero for every other group."""
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        if pair == 0 or a != left[pair - 1]:
            for place in range(starts[a], starts[a + 1]):
                spread[groups[place]] = counts[place] * weights[groups[place]]
        total = at_left = at_right = 0.0
        for place in range(starts[b], starts[b + 1]):
            group, count = groups[place], counts[place]
            meetings = spread[group] * count
            total += meetings
            at_left += meetings * count * weights[group]
            at_right += meetings * spread[group]
        sums[0, pair], sums[1, pair], sums[2, pair] = total, at_left, at_right
        if pair + 1 == len(left) or a != left[pair + 1]:
            for place in range(starts[a], starts[a + 1]):
                spread[groups[place]] = 0.0
