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


class Verdict(NamedTuple):
    """A count not far above what is `predicted` from the rest gets a deviance of 0 and p-values of 1."""

    deviance: Floats
    predicted: Floats
    # The chance of so many baskets inside with no link at all, and with one that is alike everywhere.
    unlinked_p: Floats
    alike_p: Floats


def judge(inside: Tally, whole: Tally) -> Verdict:
    share, excess = _fair_share(inside, whole), whole.both - whole.expected
    elsewhere = np.maximum(excess - (inside.both - inside.expected), 0)
    predicted = inside.expected + elsewhere * share / (1 - share)
    marked = np.flatnonzero(inside.both >= levels.HOT_SPOT_RATIO * predicted)
    count, total, chance = inside.both[marked], whole.both[marked], inside.expected[marked]
    mean = chance + np.maximum(excess[marked], 0) * share[marked]
    verdict = Verdict(np.zeros(len(share)), predicted, *np.ones((2, len(share))))
    verdict.deviance[marked] = 2 * (kl_div(count, mean) + kl_div(total - count, total - mean))
    verdict.unlinked_p[marked] = unlinked_p(count, chance)
    verdict.alike_p[marked] = betainc(count, total - count + 1, mean / total)
    return verdict


def unlinked_p(both: Any, expected: Floats) -> Floats:
    """Poisson's chance of so many baskets or more."""
    return gammainc(both, expected)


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
