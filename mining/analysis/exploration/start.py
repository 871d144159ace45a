"""Where the sliders start: on rules that say something.

The commonest and most confident rules of a till mostly predict its best seller, or join two staples of big
baskets. So the minimum lift rises until most rules are well above what chance alone would give.
"""

import numpy as np

from mining.analysis.exploration.adjusted import Adjuster
from mining.core.job import Job
from mining.errors import TooManyPatterns
from mining.proposals import least_trusted, starting_thresholds, thinned_to
from mining.rules import mine_rules
from mining.thresholds import Thresholds

_LIFTS = (0, 1.2, 1.5, 2, 3, 5, 7.5, 10, 20)
_CONFIDENCE = 0.1
# A rule says something from this adjusted lift, and this share of the first rules should.
_TELLING, _MOST = 1.5, 0.8
_FEWEST, _SAMPLED, _PLENTY, _SURVEYED = 30, 120, 1_000, 150_000  # Rules.


def first_thresholds(adjuster: Adjuster, job: Job) -> Thresholds:
    """The lowest lift that does this, and a support that leaves up to 1,000 rules.

    Data in which no lift does it gets `starting_thresholds`.
    """
    baskets = adjuster.baskets
    loosest = Thresholds(min_count=least_trusted(len(baskets)), min_confidence=_CONFIDENCE)
    try:
        pool = mine_rules(baskets, loosest, job=job, budget=_SURVEYED)
    except TooManyPatterns as error:
        pool = mine_rules(baskets, loosest, job=job, min_count=error.min_count)
    for lift in _LIFTS:
        if len(pool := pool.filter(min_lift=lift)) < _FEWEST:
            break
        rules = thinned_to(pool, _PLENTY)
        sample = rules.take(np.random.default_rng(0).permutation(len(rules))[:_SAMPLED])
        if _FEWEST <= len(rules) <= _PLENTY and np.mean(adjuster.lift(sample, job) >= _TELLING) >= _MOST:
            return rules.thresholds
    return starting_thresholds(baskets, job)
