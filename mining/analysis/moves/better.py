"""How much more often the better stores, months or other groups already sell an add-on with its anchor.

The best of many groups is partly lucky, so the groups must first differ by more than chance (Cochran's Q,
with customers and days as the units). Each is then shrunk towards the mean by what chance explains of it
(DerSimonian and Laird 1986), and the better half of them sets the mark. Big baskets hold more of everything,
so a group is measured against baskets of the same sizes. No move can make it summer, so in the calendar
whatever follows the add-on's own ups and downs in other baskets is taken out too.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.levels import FALSE_BETTER, FALSE_SHARE, LEAST_COMPARED, bonferroni
from mining.analysis.chance.moments import Shares, moments
from mining.analysis.chance.units import units_of
from mining.analysis.comparison.groups import Groups
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.rows import Rows
from mining.core.sparse import Ints
from mining.measures import Floats

# What to divide the baskets by, in order of preference, and what one such group is called.
WAYS = {"store": "store", "year-month": "month", "week": "week", "weekday": "weekday"}
# Where other baskets take the add-on this many times more or less than usual, it is its season, or it is
# hardly on sale. No move copies that.
_UNUSUAL = 3
# Baskets count as the same size within this ratio.
_SAME_SIZE = 1.25


class Pairing(NamedTuple):
    """Item ids, and the baskets that hold them. `taken` marks those `with_anchor` that hold the add-on."""

    anchor: list[int]
    add_on: int
    with_anchor: Ints
    taken: NDArray[np.bool_]
    with_add_on: Ints


class Lead(NamedTuple):
    """The better half of so many `groups`, each a `basis` such as "store", is `points` ahead of the whole."""

    points: float
    basis: str
    groups: int


def leads(baskets: Baskets, pairings: Sequence[Pairing], job: Job) -> list[Lead | None]:
    """For each pairing, the lead in the first of `WAYS` whose groups differ by more than chance, if any."""
    found: list[Lead | None] = [None] * len(pairings)
    units, sizes = units_of(baskets), baskets.rows.sizes
    for basis, groups in _ways(baskets):
        if not (left := [at for at, one in enumerate(pairings) if not found[at] and one.taken.any()]):
            break
        effects = _design_effects(baskets, [pairings[at] for at in left], units, groups, job)
        everyone = groups.total()
        for at, effect in zip(left, effects, strict=True):
            found[at] = _lead(pairings[at], sizes, groups, everyone, effect, basis)
    return found


def bases(baskets: Baskets) -> list[str]:
    """The kinds of group that these baskets can be searched by."""
    return [basis for by, basis in WAYS.items() if baskets.has("store" if by == "store" else "time")]


def _ways(baskets: Baskets) -> Iterator[tuple[str, Groups]]:
    for by, basis in WAYS.items():
        if basis in bases(baskets):
            groups = Groups.of(baskets, by) if by == "store" else Groups.of_period(baskets, by)
            if len(groups) > 1:
                yield basis, groups


def _design_effects(
    baskets: Baskets, pairings: list[Pairing], units: list[Ints], groups: Groups, job: Job
) -> Floats:
    """As [pairing, group]: how many times more a rate varies than if its baskets were independent."""
    if not units:
        return np.ones((len(pairings), len(groups)))
    add_ons = Rows.from_lists([one.add_on] for one in pairings)
    anchors = Rows.from_lists(one.anchor for one in pairings)
    ways = moments(baskets, units, groups.numbers, len(groups), Shares(add_ons, anchors), job)
    return Clumping.of_groups(ways)[0].widening


def _lead(
    pairing: Pairing, sizes: Ints, groups: Groups, everyone: Ints, effects: Floats, basis: str
) -> Lead | None:
    """`sizes` are those of all the baskets, and `everyone` counts them in each group."""

    def total(baskets: Ints, weights: NDArray[Any] | None = None) -> Floats:
        return np.bincount(groups.numbers[baskets] + 1, weights, len(groups) + 1)[1:].astype(np.float64)

    held, taken = pairing.with_anchor, pairing.taken
    usual = _usual_for_size(sizes[held] - len(pairing.anchor) - taken, taken)
    trials, hits, expected = total(held), total(held, taken), total(held, usual)
    variances = total(held, usual * (1 - usual)) * effects
    kept = (trials >= LEAST_COMPARED) & (variances >= effects**2)
    other_hits, others = total(pairing.with_add_on) - hits, everyone - trials
    kept &= _as_usual(other_hits, others)
    known = [np.ones(len(groups))] + ([] if basis == "store" else [other_hits / np.maximum(others, 1)])
    if kept.sum() <= len(known):
        return None
    trials, excess, variances = trials[kept], (hits - expected)[kept], variances[kept]
    if (shrunk := _shrunk(excess / trials, variances / trials**2, np.array(known).T[kept])) is None:
        return None
    # Groups that could not be compared are assumed to gain nothing.
    ahead = _better_half(shrunk, trials) - np.average(shrunk, weights=trials)
    return Lead(100 * float(ahead * trials.sum() / len(held)), basis, len(trials))


def _usual_for_size(others: Ints, taken: NDArray[np.bool_]) -> Floats:
    """For each basket, the rate among those that hold about as many other items."""
    bands = (np.log1p(others) / np.log(_SAME_SIZE)).astype(np.int64)
    return np.bincount(bands, taken)[bands] / np.bincount(bands)[bands]


def _as_usual(hits: Floats, trials: Floats) -> NDArray[np.bool_]:
    """Which groups have about the usual rate. One basket either way is allowed for, as small groups need."""
    expected = trials * hits.sum() / max(trials.sum(), 1)
    return (hits + 1 >= expected / _UNUSUAL) & (hits - 1 <= expected * _UNUSUAL)


def _shrunk(rates: Floats, variances: Floats, known: Floats) -> Floats | None:
    """How far each group truly lies from what its `known` figures predict. None if chance explains it all."""

    def unexplained(variances: Floats) -> tuple[Floats, Floats]:
        """The residuals of a weighted regression, and the part of each group's freedom that it leaves."""
        roots = np.sqrt(variances)
        scaled = known / roots[:, None]
        inverse = np.linalg.pinv(scaled)
        return rates - known @ (inverse @ (rates / roots)), 1 - np.einsum("gk,kg->g", scaled, inverse)

    residuals, free = unexplained(variances)
    spread, freedom = (residuals**2 / variances).sum(), free.sum()
    if spread <= chdtri(freedom, bonferroni(len(WAYS), FALSE_BETTER)):
        return None
    # A spread that has just passed a test is flattered by that, so its lower confidence limit is taken.
    between = (spread - chdtri(freedom, FALSE_SHARE)) / (free / variances).sum()
    return unexplained(variances + between)[0] * between / (between + variances)


def _better_half(values: Floats, weights: Floats) -> float:
    """The mean of the highest values that make up half of the weight."""
    order = np.argsort(-values)
    inside = np.diff(np.minimum(np.cumsum(weights[order]), weights.sum() / 2), prepend=0)
    return float(np.average(values[order], weights=inside))
