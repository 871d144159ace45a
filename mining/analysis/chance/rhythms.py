"""What chance gives a pair in some of the baskets, when each item has its own stores, hours and days."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mining.analysis.chance.concentration import Tally
from mining.analysis.chance.model import Chance
from mining.core.sparse import Ints


def weigh(chance: Chance, rhythms: Mapping[str, Ints], left: Ints, right: Ints) -> Tally:
    """`chance` allows for basket size. Its expectation is raised by as much as the items share a rhythm."""
    holders = [
        (chance.holding(a), chance.holding(b), chance.holding(a, b)) for a, b in zip(left, right, strict=True)
    ]
    both = np.array([len(shared) for _, _, shared in holders])
    factors = {by: _shared_rhythm(groups, chance.sizes, holders) for by, groups in rhythms.items()}
    # Days show a season too, unless they hold too few baskets to show anything.
    factors["day"] = np.maximum(factors.get("day", np.ones(len(both))), factors.pop("year-month", 1))
    expected = chance.expect_items(left, right, both).mean * np.prod(list(factors.values()), axis=0)
    return Tally(chance.counts[left], chance.counts[right], both, expected)


def _shared_rhythm(groups: Ints, sizes: Ints, holders: list[tuple[Ints, Ints, Ints]]) -> NDArray[np.float64]:
    """How many times more often, and at least 1, the two items lie in different baskets of one group.

    Buying them together cannot raise this, however small the groups are, so it measures only their rhythm.
    One standard error is taken off, or noise alone would raise every factor that it does not lower.
    """
    lines, squares = np.bincount(groups, sizes, 1), np.bincount(groups, sizes**2, 1)
    weights = 1 / np.maximum(lines, 1)
    usual_rate = (lines**2 - squares) @ weights / max(lines.sum() ** 2 - squares.sum(), 1)
    factors = np.ones(len(holders))
    for pair, baskets in enumerate(holders):
        left, right, both = (np.bincount(groups[some], minlength=len(lines)) for some in baskets)
        if usual := (left.sum() * right.sum() - both.sum()) * usual_rate:
            apart = left * right - both
            factors[pair] = max((apart @ weights - np.sqrt(apart @ weights**2)) / usual, 1)
    return factors
