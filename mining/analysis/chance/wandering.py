"""How far an item's rate strays from that of nearby weeks when nothing has been done to it.

Counting noise is the lesser part of that. Prices, weather and seasons move a rate too, some for one week and
some for months. How large those two kinds of wandering are is learnt from the ordinary weeks, by their
restricted likelihood (Patterson and Thompson 1971). Every pair of sizes counts by how well it fits, so that a
short history gives a wide interval.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from mining.analysis.chance.levels import FALSE_SHARE
from mining.core.sparse import Ints
from mining.measures import Floats

# The standard deviations of a week's log rate that are weighed, for either kind of wandering.
_SIZES = np.geomspace(0.005, 2.5, 16)
# Two weeks that are so many apart share 1/e of the lasting kind, and a trend may part them by its size.
_LASTING_WEEKS = 13


class History(NamedTuple):
    """Some `weeks`, by number, with each one's log rate and the variance that counting gives it."""

    weeks: Ints
    logs: Floats
    noise: Floats


def reach(histories: Iterable[History], weeks: Ints, weights: Floats, noise: float) -> float:
    """Half the 95% interval of a sum of the log rates of some `weeks`, with `weights` that add up to 0.

    `noise` is the variance that counting gives that sum. Each of the `histories` has a level of its own.
    """
    brief, lasting = (sizes.ravel() for sizes in np.meshgrid(_SIZES, _SIZES))
    fit = np.sum([_log_likelihood(history, brief, lasting) for history in histories], axis=0)
    # The sizes are spaced by ratio. Larger ones are favoured, or a short history would pass for a calm one.
    chances = np.exp(fit - fit.max()) * np.cbrt(brief * lasting)
    # A season that is setting in cancels between weeks on either side, but not against earlier ones alone.
    exposure = weights @ _kinship(weeks) @ weights + (weights @ weeks / _LASTING_WEEKS) ** 2
    spreads = np.sqrt(noise + brief**2 * (weights @ weights) + lasting**2 * exposure)

    def beyond(distance: float) -> float:
        return 2 * ndtr(-distance / spreads) @ chances / chances.sum() - FALSE_SHARE

    return brentq(beyond, 0, 3 * spreads.max())


def _log_likelihood(history: History, brief: Floats, lasting: Floats) -> Floats:
    """That of the differences between the weeks, which leaves the unknown level out of it."""
    weeks, logs, noise = history
    fit = np.empty(len(brief))
    for size in _SIZES:
        # In the axes of this matrix the weeks are independent, whatever the size of the brief kind.
        variances, axes = np.linalg.eigh(np.diag(noise) + size**2 * _kinship(weeks))
        precisions = 1 / (variances + brief[lasting == size, None] ** 2)
        level, seen = axes.sum(axis=0), logs @ axes
        certainty = precisions @ level**2
        misfit = precisions @ seen**2 - (precisions @ (level * seen)) ** 2 / certainty
        fit[lasting == size] = (np.log(precisions).sum(axis=1) - np.log(certainty) - misfit) / 2
    return fit


def _kinship(weeks: Ints) -> Floats:
    return np.exp(-np.abs(weeks[:, None] - weeks) / _LASTING_WEEKS)
