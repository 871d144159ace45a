"""Whether more of a pair lies in some of the baskets than it would if it were linked alike everywhere."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, gammainc, kl_div

from mining.analysis.chance import levels
from mining.measures import Floats, divide


class Tally(NamedTuple):
    """For some pairs in some baskets: the counts of each item and of both, and what chance gives."""

    left: Any
    right: Any
    both: Any
    expected: Any


def judge(inside: Tally, whole: Tally, level: float) -> tuple[Floats, Floats, Floats]:
    """Each count's deviance if it is marked and else 0, its p-value, and what the rest predicts for it."""
    share, excess = _fair_share(inside, whole), whole.both - whole.expected
    elsewhere = np.maximum(excess - (inside.both - inside.expected), 0)
    predicted = inside.expected + elsewhere * share / (1 - share)
    marked = np.flatnonzero(inside.both >= levels.HOT_SPOT_RATIO * predicted)
    count, total, chance = inside.both[marked], whole.both[marked], inside.expected[marked]
    mean = chance + np.maximum(excess[marked], 0) * share[marked]
    scores, p_values = np.zeros(len(share)), np.ones(len(share))
    # Both must be unlikely: that the pair is so common inside, and that so much of it lies there.
    p_values[marked] = np.maximum(gammainc(count, chance), betainc(count, total - count + 1, mean / total))
    scores[marked] = kl_div(count, mean) + kl_div(total - count, total - mean)
    return np.where(p_values <= level, scores, 0), p_values, predicted


def _fair_share(inside: Tally, whole: Tally) -> Floats:
    """How much of a pair's excess over chance would lie inside, if it were linked alike everywhere.

    "Alike" may mean the same lift, or that the same share of either item's baskets takes the other. These
    part ways when an item has a rhythm, so the largest of the three counts.
    """
    shares = [
        divide(inside.expected, whole.expected),
        divide(inside.left - inside.expected, whole.left - whole.expected),
        divide(inside.right - inside.expected, whole.right - whole.expected),
    ]
    return np.clip(np.fmax.reduce(shares), 0, 1 - 1e-9)
