"""The first look for hot spots: every common pair in every span, under the quick model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import kl_div

from mining.analysis.chance import levels, quick
from mining.analysis.chance.concentration import Tally, judge
from mining.analysis.comparison.groups import count_items
from mining.analysis.comparison.spans import Division
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.rows import Rows
from mining.measures import Floats
from mining.search.counting import count_by_group

_COUNTS_AT_ONCE = 5_000_000
_TASK_PAIRS = 1_000
# The quick model expects too much of best sellers, so its p-value may be this many times what is needed.
_SLACK = 1_000
# Chance alone takes a pair that is expected in fewer baskets to the least count less than once in a billion
# times, so it costs the other pairs nothing (Tarone 1990). Most pairs in most stores are of this kind.
_LEAST_AT_RISK = 0.5


class Spot(NamedTuple):
    """A pair in one span. The rarer item leads, as in a finding."""

    deviance: float
    way: Division
    span: int
    lead: int
    attached: int


class Screened(NamedTuple):
    """Each promising pair's most marked span, and the p-values that a link and a hot spot need."""

    spots: list[Spot]
    link_level: float
    spot_level: float


class _Look(NamedTuple):
    spots: list[tuple[Spot, float]]
    # How far the counts that stand out are from chance, and how many counts chance could have put there.
    deviances: Floats
    at_risk: int


def screen(baskets: Baskets, pairs: Rows, way: Division, level: float, job: Job) -> Screened:
    """`level` bounds the chance of a false hot spot in this way of dividing the baskets."""
    groups, sizes = way.groups, baskets.rows.sizes
    items = count_items(baskets, groups.numbers, len(groups)).T.astype(np.float64, order="C")
    in_span, in_all = way.sums(items), items.sum(axis=0)
    rates = quick.meeting_rates(sizes, groups.numbers + 1)[1:]

    def look(part: tuple[NDArray[np.int32], NDArray[np.int64]]) -> _Look:
        ids, counts = part
        chance = quick.meetings(items.take(ids[:, 0], axis=1), items.take(ids[:, 1], axis=1), rates[:, None])
        both, expected = way.sums(counts.T), way.sums(chance)
        span, pair = np.nonzero((both >= levels.LEAST_COMPARED) & quick.far_above(both, expected))
        a, b = ids[pair].T
        inside = Tally(in_span[span, a], in_span[span, b], both[span, pair], expected[span, pair])
        whole = Tally(in_all[a], in_all[b], counts.sum(axis=1)[pair], chance.sum(axis=0)[pair])
        deviance, _, unlinked_p, alike_p = judge(inside, whole)
        passed = np.flatnonzero(np.maximum(unlinked_p, alike_p) <= levels.HOT_SPOT_SCREEN)
        passed = passed[np.argsort(-deviance[passed], kind="stable")]
        spots = [
            (
                Spot(deviance[at], way, span[at], *sorted(ids[pair[at]], key=baskets.counts.__getitem__)),
                unlinked_p[at],
            )
            for at in passed[np.unique(pair[passed], return_index=True)[1]]
        ]
        return _Look(
            spots, kl_div(inside.both, inside.expected), int(np.count_nonzero(expected >= _LEAST_AT_RISK))
        )

    looks = []
    for block in np.array_split(np.arange(len(pairs)), len(pairs) * len(groups) // _COUNTS_AT_ONCE + 1):
        some = pairs.take(block)
        counts = count_by_group(baskets, some, groups.numbers, len(groups), job)
        cuts = len(block) // _TASK_PAIRS + 1
        parts = zip(np.array_split(some.ids.reshape(-1, 2), cuts), np.array_split(counts, cuts), strict=True)
        looks += job.map("Looking for hot spots", look, parts)
    link_level = levels.bonferroni(sum(one.at_risk for one in looks), level)
    # Only a pair that is linked in a span can be concentrated there, so that test is made far fewer times.
    # By Chernoff's bound, these counts have a p-value below the level.
    links = sum(np.count_nonzero(one.deviances >= -np.log(link_level)) for one in looks)
    spots = [spot for one in looks for spot, unlinked_p in one.spots if unlinked_p <= _SLACK * link_level]
    return Screened(spots, link_level, min(levels.bonferroni(links, level), levels.HOT_SPOT_BY_UNITS))
