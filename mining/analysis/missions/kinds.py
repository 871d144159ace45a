"""Finding the kinds of trip in a sample, keeping those that recur, and giving every basket its kind.

The mixture is fitted to one half of the customers, or days, and then left to settle on the other. A kind
recurs if it stays much the same, and if each half has more baskets like it than shuffling its items gives.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.levels import bonferroni
from mining.analysis.chance.moments import Moments
from mining.analysis.chance.units import units_of
from mining.analysis.derived import FEWEST_BASKETS
from mining.analysis.missions.goods import Goods
from mining.analysis.missions.mixture import Contents, Mixture
from mining.analysis.missions.names import OTHER, describe
from mining.baskets import Baskets, merge_lines
from mining.core.job import Job
from mining.core.rows import Rows
from mining.core.sparse import Ints
from mining.measures import Floats

_MOST_BASKETS, _MOST_LINES = 20_000, 400_000  # In each half.
_ALIKE = 0.6  # The least cosine between what sets a kind apart in one half, and in the other.
_BEYOND_SHUFFLED, _MOST_SHUFFLES = 1.1, 8
_LEAST_SHARE = 0.01
_BASKETS_A_TASK = 100_000
_STAGE = "Finding kinds of trip"


@dataclass(frozen=True, eq=False)
class Kinds:
    """The commonest first. `numbers` has each basket's kind, and the last may be `OTHER`."""

    names: tuple[str, ...]
    typical: tuple[tuple[str, ...], ...]
    numbers: NDArray[np.int8]

    @property
    def nbytes(self) -> int:
        return self.numbers.nbytes


class _Half(NamedTuple):
    rows: Rows
    contents: Contents
    units: list[Ints]


def find_kinds(baskets: Baskets, job: Job) -> Kinds:
    nothing = Kinds((), (), np.full(len(baskets), -1, np.int8))
    if len(baskets) < FEWEST_BASKETS or len((goods := Goods.of(baskets)).names) < 3:
        return nothing
    first, second = job.run(_STAGE, lambda: _halves(baskets, goods))
    if min(len(first.rows), len(second.rows)) < FEWEST_BASKETS / 4:
        return nothing
    one = job.run(_STAGE, lambda: Mixture.fit(first.contents, second.contents))
    other = job.run(_STAGE, lambda: one.settled(second.contents))
    tests = job.map(_STAGE, lambda pair: _holds(*pair, goods), [(one, second), (other, first)])
    mixture, usual = one.blended(other), (first.contents.usual + second.contents.usual) / 2
    recurs = tests[0] & tests[1] & (_likeness(one, other, usual) >= _ALIKE)
    if not recurs.any():
        return nothing
    found = _assigned(baskets, goods, mixture, job)
    counts = np.bincount(found + 1, minlength=len(recurs) + 1)[1:]
    recurs &= counts >= _LEAST_SHARE * len(baskets)
    if not len(kept := [kind for kind in np.argsort(-counts, kind="stable") if recurs[kind]]):
        return nothing
    places = np.full(len(recurs) + 1, len(kept), np.int8)
    places[kept] = np.arange(len(kept))
    numbers, sizes = places[found], baskets.rows.sizes
    means = np.bincount(numbers, sizes) / np.bincount(numbers)
    names, typical = describe(
        mixture.tastes[kept], usual, means[: len(kept)], float(sizes.mean()), goods.names
    )
    if len(means) > len(kept):
        names, typical = (*names, OTHER), (*typical, ())
    return Kinds(names, typical, numbers)


def _halves(baskets: Baskets, goods: Goods) -> list[_Half]:
    """No customer is in both. Where a few of them hold most baskets, no day is, or else just no basket."""
    random, units = np.random.default_rng(0), units_of(baskets)
    for numbers in [*units, np.arange(len(baskets))]:
        sides = (random.permutation(int(numbers.max()) + 1) % 2)[numbers]
        if 0.35 < sides.mean() < 0.65:
            break
    halves, sizes = [], baskets.rows.sizes
    for side in (0, 1):
        chosen = random.permutation(np.flatnonzero(sides == side))[:_MOST_BASKETS]
        chosen = np.sort(chosen[sizes[chosen].cumsum() <= _MOST_LINES])
        rows = baskets.rows.take(chosen)
        halves.append(_Half(rows, goods.contents(rows), [numbers[chosen] for numbers in units]))
    return halves


def _likeness(one: Mixture, other: Mixture, usual: Floats) -> Floats:
    apart = [np.sqrt(mixture.tastes) - np.sqrt(usual) for mixture in (one, other)]
    lengths = np.linalg.norm(apart, axis=2)
    return (apart[0] * apart[1]).sum(axis=1) / np.maximum(lengths[0] * lengths[1], 1e-12)


def _holds(mixture: Mixture, half: _Half, goods: Goods) -> NDArray[np.bool_]:
    """Whether each kind explains the contents of baskets that it was not fitted to. Size earns it nothing."""
    odds = np.log(mixture.tastes / half.contents.usual).T

    def measured(contents: Contents) -> Floats:
        """The evidence that each basket gives for each kind, and the plain sum over its lines."""
        evidence = contents.lines @ odds
        return np.array([np.maximum(evidence, 0), evidence / contents.weights[:, None]])

    # Small data can afford more shuffles, and needs them.
    seeds = range(min(_MOST_LINES // 2 // (len(half.rows.ids) + 1) + 1, _MOST_SHUFFLES))
    seen, sums = measured(half.contents)
    shuffled, other_sums = np.mean(
        [measured(goods.contents(_shuffled(half.rows, seed))) for seed in seeds], axis=0
    )
    # Shuffling only moves lines, so these add up to nothing, and what follows them in a gain is noise.
    moved = sums - other_sums
    moved -= moved.mean(axis=0)
    slopes = ((seen - shuffled) * moved).sum(axis=0) / np.maximum((moved**2).sum(axis=0), 1e-12)
    p_values = np.array([_p_value(gains, half.units) for gains in (seen - shuffled - slopes * moved).T])
    beyond = seen.sum(axis=0) > _BEYOND_SHUFFLED * shuffled.sum(axis=0)
    return beyond & (p_values <= bonferroni(len(p_values)))


def _p_value(gains: Floats, units: list[Ints]) -> float:
    """The test that the baskets' mean gain is 0."""
    if not (independent := float(gains.var()) * len(gains)):
        return 1.0
    ways = [Moments.of_trials(numbers, np.zeros_like(numbers), 1, gains) for numbers in units]
    effects = [[max(way.squares(1, -gains.mean()).item() / independent, 1)] for way in ways]
    clumping = (
        Clumping(np.array(effects), np.array([way.units[0] for way in ways])) if ways else Clumping.none(1)
    )
    return clumping.p_value(np.array([gains.sum() ** 2 / independent])).item()


def _shuffled(rows: Rows, seed: int, rounds: int = 6) -> Rows:
    """The same sizes and items, paired at random. An item that lands twice in a basket is swapped again."""
    random, owners = np.random.default_rng(seed), rows.owners
    ids = random.permutation(rows.ids)
    for _ in range(rounds):
        ids = np.sort(owners.astype(np.int64) << 32 | ids).astype(np.int32)
        twice = np.flatnonzero((ids[1:] == ids[:-1]) & (owners[1:] == owners[:-1]))
        places = np.union1d(twice, random.integers(len(ids), size=2 * len(twice)))
        ids[places] = random.permutation(ids[places])
    return merge_lines(owners, ids, len(rows))[0]


def _assigned(baskets: Baskets, goods: Goods, mixture: Mixture, job: Job) -> NDArray[np.int8]:
    """Each basket's likeliest kind, or -1 if it holds none of the goods."""

    def assign(start: int) -> NDArray[np.int8]:
        starts = baskets.rows.starts[start : start + _BASKETS_A_TASK + 1]
        contents = goods.contents(Rows(starts - starts[0], baskets.rows.ids[starts[0] : starts[-1]]))
        likeliest = mixture.scores(contents).argmax(axis=1)
        return np.where(np.diff(contents.lines.indptr) > 0, likeliest, -1).astype(np.int8)

    return np.concatenate(
        job.map("Sorting baskets into kinds", assign, range(0, len(baskets), _BASKETS_A_TASK))
    )
