"""Which rules say no more than a simpler one.

A rule is redundant when one with the same consequent and a smaller non-empty antecedent is at least as
confident. That simpler rule is looked for in the data, so thresholds and filters have no say.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mining.core.job import Job
from mining.core.rows import Rows
from mining.measures import Counts
from mining.search.lookup import Counter

_RULES_AT_ONCE = 1 << 16


def redundant(
    antecedents: Rows, consequents: Rows, counts: Counts, counter: Counter, job: Job, gain: float
) -> NDArray[np.bool_]:
    """Rules of one shape are taken together as a matrix, a limited number at a time."""
    found = np.zeros(len(antecedents), np.bool_)
    shapes = antecedents.sizes << 32 | consequents.sizes
    for shape in np.unique(shapes[shapes >> 32 > 1]):
        alike = np.flatnonzero(shapes == shape)
        for rules in np.array_split(alike, len(alike) // _RULES_AT_ONCE + 1):
            job.report("Finding redundant rules", rules[0] / len(found))
            left, right = (
                side.take(rules).ids.reshape(len(rules), -1) for side in (antecedents, consequents)
            )
            found[rules] = _outdone(
                left, right, counts.antecedent[rules] * gain, counts.both[rules], counter, job
            )
    return found


def _outdone(
    left: NDArray, right: NDArray, antecedent: NDArray, both: NDArray, counter: Counter, job: Job
) -> NDArray[np.bool_]:
    """Try the largest subsets first: nearly every redundant rule falls to one of them."""
    standing, size = np.arange(len(left)), left.shape[1]
    for kept in (kept for fewer in range(size - 1, 0, -1) for kept in combinations(range(size), fewer)):
        simpler = left[standing][:, kept]
        alone, together = (
            counter.count(_rows(ids), job) for ids in (simpler, np.hstack([simpler, right[standing]]))
        )
        standing = standing[together * antecedent[standing] < both[standing] * alone]
        job.report("Finding redundant rules")
        if not len(standing):
            break
    return ~np.isin(np.arange(len(left)), standing)


def _rows(matrix: NDArray) -> Rows:
    return Rows(np.arange(len(matrix) + 1) * matrix.shape[1], matrix.ravel())
