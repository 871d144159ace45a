"""The quick model, for screening many pairs: a group's lines are dealt to its baskets at random.

`Strata.overlap` sums the same expectation over groups, to correct the full model for stores and months.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import kl_div

from mining.analysis.chance import levels
from mining.core.sparse import Ints
from mining.measures import Floats


def meeting_rates(sizes: Ints, groups: Ints) -> Floats:
    """For each group of baskets, the chance that two of its lines, drawn at random, lie in one basket."""
    return np.bincount(groups, sizes * (sizes - 1), 1) / np.maximum(np.bincount(groups, sizes, 1), 1) ** 2


def meeting_rate(sizes: Ints) -> float:
    """The same for all the baskets as one group."""
    return float(sizes @ (sizes - 1) / max(sizes.sum(), 1) ** 2)


def meetings(left: Any, right: Any, rate: Any) -> Floats:
    """The baskets expected to hold both items, from each one's count in a group and the group's rate."""
    return left * right * rate


def linked(sizes: Ints, left: Ints, right: Ints, both: Ints) -> NDArray[np.bool_]:
    """Which pairs clearly go together in baskets of these sizes."""
    expected = meetings(left, right, max(meeting_rate(sizes), 1 / len(sizes)))
    return (both >= levels.LINKED_RATIO * expected) & (kl_div(both, expected) >= levels.CLEAR_DEVIANCE)


def far_above(both: Floats, expected: Floats) -> NDArray[np.bool_]:
    """Which counts are four standard deviations above chance. No other is weighed as a hot spot."""
    return both >= expected + 4 * np.sqrt(expected)
