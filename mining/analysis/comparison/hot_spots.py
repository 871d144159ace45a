"""Pairs that go together at some hours, on some days, in some months or in one store, more than elsewhere.

A quick model tries every pair in every span. The best candidates are then weighed again under the model of
the findings, so that neither basket size nor either item's own rhythm or range can make a hot spot.
docs/slices.md gives the method.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.arguments import check_top, job_for
from mining.analysis.chance import levels, quick
from mining.analysis.chance.concentration import Tally, judge
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.regulars import widely_bought
from mining.analysis.chance.rhythms import weigh
from mining.analysis.chance.units import customers_of
from mining.analysis.comparison.common_pairs import common_pairs
from mining.analysis.comparison.groups import count_items
from mining.analysis.comparison.spans import Division, divisions, rhythms_of
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Table
from mining.core.rows import Rows
from mining.measures import Floats, confidence, divide
from mining.search.counting import count_by_group
from mining.slices import Slice
from mining.text.words import counted, number, percent

_CANDIDATES = 200
_COUNTS_AT_ONCE = 5_000_000
_TASK_PAIRS = 1_000

_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(["antecedent", "consequent"], pl.List(pl.String)),
    **dict.fromkeys(["by", "slice"], pl.String),
    **dict.fromkeys(["count", "antecedent_count", "rest_count", "rest_antecedent_count"], pl.Int64),
    **dict.fromkeys(["confidence", "rest_confidence", "adjusted_lift", "rest_adjusted_lift"], pl.Float64),
    "p_value": pl.Float64,
}


@dataclass(frozen=True, eq=False, repr=False)
class HotSpots(Table):
    """A row per pair, the most marked first, and the `slices` where they lie. See docs/slices.md."""

    slices: list[Slice]

    def sentence(self, at: int) -> str:
        row = self.frame.row(at, named=True)
        return (
            f"For {row['slice']}, {percent(row['confidence'])} of the "
            f"{counted(row['antecedent_count'], 'basket')} with {row['antecedent'][0]} also hold "
            f"{row['consequent'][0]}, {number(row['adjusted_lift'])} times what chance gives. "
            f"Otherwise it is {percent(row['rest_confidence'] or 0)} of {row['rest_antecedent_count']:,}."
        )


class _Spot(NamedTuple):
    score: float
    way: Division
    span: int
    pair: NDArray[np.int32]


def hot_spots(baskets: Baskets, top: int = 10, job: Job | None = None) -> HotSpots:
    """The `top` pairs that go together in one time or store of `baskets`, even if they are weak overall.

    `job` is as in `shortlist`. Columns: `antecedent`, `consequent`, `by` (hour, weekday, month or store),
    `slice`, `p_value`; inside the slice `count`, `antecedent_count`, `confidence`, `adjusted_lift`; and
    outside it `rest_count`, `rest_antecedent_count`, `rest_confidence`, `rest_adjusted_lift`.

    >>> import mining, polars as pl
    >>> lines = {"basket": [1, 1, 2], "item": ["pasta", "sauce", "pasta"], "store": ["A", "A", "B"]}
    >>> baskets = mining.read_baskets(pl.DataFrame(lines), basket="basket", item="item", store="store")
    >>> len(mining.hot_spots(baskets, top=5))  # The test is strict, and small data seldom has one.
    0
    """
    job = job_for(baskets, job)
    check_top(top)
    if not baskets.has("store"):
        baskets.require("time")
    ways, pairs = job.run("Dividing baskets", lambda: divisions(baskets)), common_pairs(baskets, job)
    level = levels.bonferroni(len(pairs) * sum(len(way.slices) for way in ways), levels.ANY_FALSE_HOT_SPOT)
    candidates = [spot for way in ways for spot in _screen(baskets, pairs, way, level, job)]
    spans = defaultdict(list)
    for spot in sorted(candidates, key=lambda spot: -spot.score)[: max(_CANDIDATES, 3 * top)]:
        spans[spot.way, spot.span].append(spot)
    referee = job.run("Checking hot spots", lambda: _Referee(baskets, level))
    confirmed = job.map("Checking hot spots", referee.confirm, spans.values())

    best: dict[bytes, tuple[_Spot, dict[str, Any]]] = {}
    for spot, row in sorted((one for some in confirmed for one in some), key=lambda one: -one[0].score):
        best.setdefault(spot.pair.tobytes(), (spot, row))
    chosen = list(best.values())[:top]
    frame = pl.DataFrame([row for _, row in chosen], _SCHEMA).fill_nan(None)
    return HotSpots(frame, [spot.way.slices[spot.span] for spot, _ in chosen])


def _screen(baskets: Baskets, pairs: Rows, way: Division, level: float, job: Job) -> Iterator[_Spot]:
    """For each pair that passes under the quick model, its most marked span."""
    groups, sizes = way.groups, baskets.rows.sizes
    items = count_items(baskets, groups.numbers, len(groups)).T.astype(np.float64, order="C")
    in_span, in_all = way.sums(items), items.sum(axis=0)
    rates = quick.meeting_rates(sizes, groups.numbers + 1)[1:]

    def screen(part: tuple[NDArray[np.int32], NDArray[np.int64]]) -> list[_Spot]:
        ids, counts = part
        chance = quick.meetings(items.take(ids[:, 0], axis=1), items.take(ids[:, 1], axis=1), rates[:, None])
        both, expected = way.sums(counts.T), way.sums(chance)
        span, pair = np.nonzero(both >= levels.LEAST_COMPARED)
        far = quick.far_above(both[span, pair], expected[span, pair])
        span, pair = span[far], pair[far]
        a, b = ids[pair].T
        inside = Tally(in_span[span, a], in_span[span, b], both[span, pair], expected[span, pair])
        whole = Tally(in_all[a], in_all[b], counts.sum(axis=1)[pair], chance.sum(axis=0)[pair])
        scores, _, _ = judge(inside, whole, level)
        passed = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        best = passed[np.unique(pair[passed], return_index=True)[1]]
        return [_Spot(scores[at], way, span[at], ids[pair[at]]) for at in best]

    for block in np.array_split(np.arange(len(pairs)), len(pairs) * len(groups) // _COUNTS_AT_ONCE + 1):
        some = pairs.take(block)
        counts = count_by_group(baskets, some, groups.numbers, len(groups), job)
        cuts = len(block) // _TASK_PAIRS + 1
        parts = zip(np.array_split(some.ids.reshape(-1, 2), cuts), np.array_split(counts, cuts), strict=True)
        yield from chain.from_iterable(job.map("Looking for hot spots", screen, parts))


class _Referee:
    """Weighs candidates again, with basket size and each item's own stores, hours and days allowed for."""

    def __init__(self, baskets: Baskets, level: float) -> None:
        self.baskets, self.level = Baskets(baskets.rows, baskets.catalog), level
        self.customers, self.rhythms = customers_of(baskets), rhythms_of(baskets)

    def confirm(self, spots: list[_Spot]) -> list[tuple[_Spot, dict[str, Any]]]:
        """Those of one span's candidates that hold up, each with its row."""
        way, span, counts = spots[0].way, spots[0].span, self.baskets.counts
        # The rarer item leads, as in a finding.
        left, right = np.array([sorted(spot.pair, key=counts.__getitem__) for spot in spots]).T
        member = np.append(way.members[span].toarray(), -1)[way.groups.numbers]
        chance, inside = self._weigh(member == 1, left, right)

        def above(mean: Floats) -> NDArray[np.bool_]:
            return widely_bought(
                chance, left, right, Expected.poisson(mean), levels.HOT_SPOT_WITHOUT_REGULARS
            )

        # A pair that is no more than chance inside needs no look at the many other baskets.
        if not above(inside.expected).any():
            return []
        _, rest = self._weigh(member == 0, left, right)
        scores, p_values, predicted = judge(inside, Tally(*map(np.add, inside, rest)), self.level)
        held = (scores > 0) & above(predicted)
        columns = {
            "antecedent": [[name] for name in self.baskets.names.gather(left)],
            "consequent": [[name] for name in self.baskets.names.gather(right)],
            "by": way.by,
            "slice": way.slices[span].label,
            "p_value": p_values,
        }
        for prefix, tally in ("", inside), ("rest_", rest):
            columns[f"{prefix}count"], columns[f"{prefix}antecedent_count"] = tally.both, tally.left
            columns[f"{prefix}confidence"] = confidence(a=tally.left, ab=tally.both)
            columns[f"{prefix}adjusted_lift"] = divide(tally.both, tally.expected)
        rows = pl.DataFrame(columns).to_dicts()
        return [(spots[at]._replace(score=scores[at]), rows[at]) for at in np.flatnonzero(held)]

    def _weigh(
        self, kept: NDArray[np.bool_], left: NDArray[Any], right: NDArray[Any]
    ) -> tuple[Chance, Tally]:
        customers = None if self.customers is None else self.customers[kept]
        chance = Chance(self.baskets.keep(kept).rows, len(self.baskets.names), [], customers)
        return chance, weigh(chance, {by: groups[kept] for by, groups in self.rhythms.items()}, left, right)
