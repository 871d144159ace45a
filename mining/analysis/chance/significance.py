"""Whether a count is beyond what chance gives, and how sure its adjusted lift is."""

import numpy as np
from scipy.special import betainc, betaincc

from mining.analysis.chance.levels import Z
from mining.analysis.chance.model import Chance, Expected
from mining.core.sparse import Ints
from mining.measures import Floats


def excess_p(counts: Ints, expected: Expected) -> Floats:
    """The chance of so many baskets or more, under a binomial with the expected mean and variance."""
    mean = expected.mean + _allowance(expected)
    trials = np.maximum(_trials(mean, expected), np.maximum(counts, 1))
    tail = betainc(np.maximum(counts, 1), trials - counts + 1, np.minimum(mean / trials, 1))
    return np.where(counts > 0, tail, 1.0)


def shortage_p(counts: Ints, expected: Expected) -> Floats:
    """The chance of so few baskets or fewer."""
    mean = np.maximum(expected.mean - _allowance(expected), 0)
    trials = np.maximum(_trials(mean, expected), counts + 1)
    return betaincc(counts + 1, trials - counts, np.minimum(mean / trials, 1))


def _allowance(expected: Expected) -> Floats:
    """How far the mean is moved against the test, for the model's own error.

    Items that are in most baskets have almost no variance, so it is never under a twentieth of the mean.
    """
    return np.maximum(expected.variance / 10, expected.mean / 20)


def _trials(mean: Floats, expected: Expected) -> Floats:
    success = 1 - expected.variance / np.maximum(expected.mean, 1e-300)
    return mean / np.clip(success, 1e-6, 1 - 1e-9)


def dispersion(chance: Chance, left: Ints, right: Ints, counts: Ints) -> Floats:
    """The variance of two items' log adjusted lift, by the delta method, over a Poisson count's `1 / count`.

    The expected count is an estimate too. It moves with the items' counts, which cancels noise, and with the
    sizes, stores and months of the baskets that they happened to fall in, which adds some.
    """
    of_left, of_right = (counts / np.maximum(chance.counts[side], 1) for side in (left, right))
    plain = 1 - of_left - of_right + 2 * of_left * of_right - counts / max(chance.n, 1)
    by_left, by_right = chance.unevenness(left, right)
    placed = of_left * by_left**2 + of_right * by_right**2 + 2 * of_left * of_right * by_left * by_right
    return np.maximum(plain + placed, 1e-9)


def interval(counts: Ints, dispersion: Floats) -> tuple[Floats, Floats]:
    """Byar's 95% limits for a count, which divided by the expected count are those of adjusted lift.

    The upper limit is that of one basket more, so that a count of zero has one too.
    """

    def limit(count: Floats, z: float) -> Floats:
        noise = np.sqrt(dispersion / np.maximum(count, 1)) / 3
        return count * np.maximum(1 - noise**2 + z * noise, 0) ** 3

    return limit(counts.astype(np.float64), -Z), limit(counts + dispersion, Z)
