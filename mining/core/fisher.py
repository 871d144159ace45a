"""Fisher's exact test for millions of 2x2 tables.

SciPy's hypergeometric tail takes up to a millisecond a table. Here one accurate term starts a recurrence that
runs away from the mean, where terms shrink fast, and stops once they no longer change the sum.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from mining.core.compiling import kernel

Floats = NDArray[np.float64]


def upper_tail(n: int | Floats, a: Floats, b: Floats, ab: Floats) -> Floats:
    """The chance that `a` and `b` baskets, drawn at random from `n`, have `ab` or more in common."""
    # Up to the mean, the tail is the complement of a short one: that of A without B.
    low = ab * n <= a * b
    b, ab = np.where(low, n - b, b), np.where(low, a - ab + 1, ab)
    # Binomial terms keep their precision for any n, which a difference of log-factorials does not.
    p = b / n
    first = binom.pmf(ab, a, p) * binom.pmf(b - ab, n - a, p) / binom.pmf(b, n, p)
    tail = first * _in_first_terms(n - a - b, a, b, ab)
    return np.where(low, 1 - tail, tail)


@kernel
def _in_first_terms(spare: Floats, a: Floats, b: Floats, ab: Floats) -> Floats:
    """Each tail as a multiple of its first term. `spare` is N - A - B."""
    sums = np.ones(len(ab))
    for row in range(len(ab)):
        k, term, total = ab[row], 1.0, 1.0
        while k < min(a[row], b[row]) and term > total * 1e-17:
            term *= (a[row] - k) * (b[row] - k) / ((k + 1) * (spare[row] + k + 1))
            total += term
            k += 1
        sums[row] = total
    return sums
