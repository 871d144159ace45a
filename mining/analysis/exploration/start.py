"""Where the sliders start: on rules that say something.

The commonest and most confident rules of a till mostly predict its best seller, or join two staples of big
baskets. So the minimum lift rises until most rules are well above what chance alone would give.
"""

from decimal import ROUND_CEILING, Context, Decimal

import numpy as np

from mining.analysis.exploration.adjusted import Adjuster
from mining.core.job import Job
from mining.proposals import least_trusted, rules_that_fit, starting_thresholds, thinned_to
from mining.rules import Rules
from mining.thresholds import Thresholds

_LIFTS = (0, 1.2, 1.5, 2, 3, 5, 7.5, 10, 20)
_CONFIDENCE = 0.1
# A rule says something if it has this adjusted lift, and luck does not explain that.
_TELLING, _DEVIATIONS = 1.5, 4
# The share of the first rules that should, and the least that is worth a minimum lift.
_MOST, _SOME = 0.8, 0.25
_FEWEST, _SAMPLED, _PLENTY, _SURVEYED = 30, 120, 1_000, 250_000  # Rules.


def first_thresholds(adjuster: Adjuster, job: Job) -> Thresholds:
    """The lowest lift that does this, or else comes nearest, and a support that leaves up to 1,000 rules.

    Data with hardly any such rule gets `starting_thresholds`.
    """
    baskets = adjuster.baskets
    loosest = Thresholds(min_count=least_trusted(len(baskets)), min_confidence=_CONFIDENCE)
    pool, _ = rules_that_fit(baskets, loosest, _SURVEYED, job)
    shares = {}
    for lift in _LIFTS:
        if len(pool := pool.filter(min_lift=lift)) < _FEWEST:
            break
        rules = thinned_to(pool, _PLENTY)
        rules = rules.filter(min_support=_rounded_up(rules.thresholds.min_support or 0))
        if _FEWEST <= len(rules) <= _PLENTY:
            shares[rules.thresholds] = share = _telling(rules, adjuster, job)
            if share >= _MOST:
                break
    if max(shares.values(), default=0) < _SOME:
        return starting_thresholds(baskets, job)
    return max(shares, key=shares.__getitem__)


def _telling(rules: Rules, adjuster: Adjuster, job: Job) -> float:
    """The share of the rules that say something, from a sample of them."""
    sample = rules.take(np.random.default_rng(0).permutation(len(rules))[:_SAMPLED])
    counts, expected = sample.counts.both, adjuster.expected(sample, job)
    return float(
        np.mean((counts >= _TELLING * expected) & (counts - expected >= _DEVIATIONS * np.sqrt(expected)))
    )


def _rounded_up(share: float) -> float:
    return float(Context(2, ROUND_CEILING).plus(Decimal(repr(share))))
