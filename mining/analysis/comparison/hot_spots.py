"""Pairs that go together at some hours, on some days, in some months or in one store, more than elsewhere.

A quick model tries every pair in every span. The best candidates are then weighed again by customers and
days, and under the model of the findings. So neither a few regulars, one odd day, basket size, nor either
item's own rhythm or range can make a hot spot. docs/slices.md gives the method.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.arguments import check_top, job_for
from mining.analysis.chance import levels
from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.concentration import Tally, judge, unlinked_p
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.moments import Moments
from mining.analysis.chance.regulars import widely_bought
from mining.analysis.chance.rhythms import weigh
from mining.analysis.chance.units import customers_of, units_of
from mining.analysis.charges import charges_in
from mining.analysis.comparison.common_pairs import common_pairs
from mining.analysis.comparison.screening import Screened, Spot, screen
from mining.analysis.comparison.spans import Division, divisions, rhythms_of
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.results import Table
from mining.measures import Floats, confidence, divide
from mining.slices import Slice
from mining.text.words import counted, number, percent

# So many candidates are counted by customer and by day, and the best of them are weighed in full. Stores
# have their own list, and a longer one: each is quick to weigh, and its regulars make many false candidates.
_COUNTED_BY_UNITS, _WEIGHED, _WEIGHED_IN_STORES = 2_000, 30, 200
_STAGE = "Checking hot spots"

Row = dict[str, Any]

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


def hot_spots(
    baskets: Baskets, top: int = 10, job: Job | None = None, *, include_charges: bool = False
) -> HotSpots:
    """The `top` pairs that go together in one time or store of `baskets`, even if they are weak overall.

    `job` and `include_charges` are as in `shortlist`.

    Columns: `antecedent`, `consequent`, `by` (hour, weekday, month or store),
    `slice`, `p_value`; inside the slice `count`, `antecedent_count`, `confidence`, `adjusted_lift`; and
    outside it `rest_count`, `rest_antecedent_count`, `rest_confidence`, `rest_adjusted_lift`.

    >>> import mining, polars as pl
    >>> lines = {"basket": [1, 1, 2], "item": ["pasta", "sauce", "pasta"], "store": ["A", "A", "B"]}
    >>> baskets = mining.read_baskets(pl.DataFrame(lines), basket="basket", item="item", store="store")
    >>> len(mining.hot_spots(baskets, top=5))  # Two baskets prove nothing.
    0
    """
    job = job_for(baskets, job)
    check_top(top)
    if not baskets.has("store"):
        baskets.require("time")
    ways = job.run("Dividing baskets", lambda: divisions(baskets))
    pairs = common_pairs(baskets, job, charges_in(baskets, include_charges).mask)
    # Each way has an equal share of the level, or the many overlapping spans of time would take the stores'.
    looks = {way: screen(baskets, pairs, way, levels.bonferroni(len(ways)), job) for way in ways}
    candidates = sorted(
        (spot for look in looks.values() for spot in look.spots), key=lambda spot: -spot.deviance
    )

    chosen: list[tuple[Spot, Row]] = []
    if candidates:
        referee = job.run(_STAGE, lambda: _Referee(baskets, looks))
        held = referee.confirmed(candidates[:_COUNTED_BY_UNITS], top, job)
        chosen = list(islice(referee.distinct(held), top))
    frame = pl.DataFrame([row for _, row in chosen], _SCHEMA).fill_nan(None)
    return HotSpots(frame, [spot.way.slices[spot.span] for spot, _ in chosen])


class _Referee:
    """Weighs candidates again: by customers and days, then with basket size and each item's own rhythms."""

    def __init__(self, baskets: Baskets, looks: dict[Division, Screened]) -> None:
        self.baskets, self.looks = Baskets(baskets.rows, baskets.catalog), looks
        self.units, self.customers, self.rhythms = (
            units_of(baskets),
            customers_of(baskets),
            rhythms_of(baskets),
        )
        self.whole = Chance(baskets.rows, len(baskets.names), [], None)

    def confirmed(self, spots: list[Spot], top: int, job: Job) -> list[tuple[Spot, Row]]:
        """Those that hold up among the most promising, each with its row, the most marked first."""
        by_way = zip(*job.map(_STAGE, self._moments, spots), strict=True)
        clumping = Clumping.of_excess([Moments.joined(way) for way in by_way], len(spots))
        p_values = clumping.p_value(np.array([spot.deviance for spot in spots])) / 2
        spans = defaultdict(list)
        promising = [
            at for at in np.argsort(p_values, kind="stable") if p_values[at] <= levels.HOT_SPOT_SCREEN
        ]
        for in_stores, most in (False, _WEIGHED), (True, _WEIGHED_IN_STORES):
            for at in [at for at in promising if (spots[at].way.by == "store") == in_stores][
                : max(most, 3 * top)
            ]:
                spans[spots[at].way, spots[at].span].append(at)
        weighed = job.map(
            _STAGE, lambda some: self._confirm([spots[at] for at in some], clumping.of(some)), spans.values()
        )
        return sorted(chain.from_iterable(weighed), key=lambda one: -one[0].deviance)

    def distinct(self, held: list[tuple[Spot, Row]]) -> Iterator[tuple[Spot, Row]]:
        """Each pair once, and none that lies mostly in the baskets of an earlier one.

        Where beer goes with diapers, it goes with baby wipes too, and that is no news.
        """
        pairs, told = set(), np.zeros(self.whole.n, np.bool_)
        for spot, row in held:
            both = self.whole.holding(spot.lead, spot.attached)
            both = both[spot.way.sides(spot.span, both) == 0]
            if (pair := frozenset([spot.lead, spot.attached])) not in pairs and told[both].mean() <= 0.5:
                told[both] = True
                yield spot, row
            pairs.add(pair)

    def _moments(self, spot: Spot) -> list[Moments]:
        """Of the attached item among the lead's baskets, inside the span and outside it."""
        trials = self.whole.holding(spot.lead)
        sides = spot.way.sides(spot.span, trials)
        trials, sides = trials[sides >= 0], sides[sides >= 0]
        hits = np.isin(trials, self.whole.holding(spot.attached), kind="table")
        return [Moments.of_trials(numbers[trials], sides, 2, hits) for numbers in self.units]

    def _confirm(self, spots: list[Spot], clumping: Clumping) -> list[tuple[Spot, Row]]:
        """Those of one span's candidates that hold up."""
        way, span = spots[0].way, spots[0].span
        _, link_level, spot_level = self.looks[way]
        left, right = np.array([(spot.lead, spot.attached) for spot in spots]).T
        sides = way.sides(span)
        chance, inside = self._weigh(sides == 0, left, right)

        def beyond_regulars(usual: Floats) -> NDArray[np.bool_]:
            """Where one customer makes most of the lead's baskets, there is too little to stray from."""
            return widely_bought(
                chance, left, right, Expected.poisson(usual), levels.HOT_SPOT_WITHOUT_REGULARS
            )

        # A pair that is no more than chance inside needs no look at the many other baskets.
        linked = (unlinked_p(inside.both, inside.expected) <= link_level) & beyond_regulars(inside.expected)
        if not linked.any():
            return []
        _, rest = self._weigh(sides == 1, left, right)
        verdict = judge(inside, Tally(*map(np.add, inside, rest)))
        by_units = clumping.p_value(verdict.deviance) / 2
        held = linked & (verdict.alike_p <= spot_level) & (by_units <= levels.HOT_SPOT_BY_UNITS)
        held &= beyond_regulars(verdict.predicted)
        columns = {
            "antecedent": [[name] for name in self.baskets.names.gather(left)],
            "consequent": [[name] for name in self.baskets.names.gather(right)],
            "by": way.by,
            "slice": way.slices[span].label,
            "p_value": np.max([verdict.unlinked_p, verdict.alike_p, by_units], axis=0),
        }
        for prefix, tally in ("", inside), ("rest_", rest):
            columns[f"{prefix}count"], columns[f"{prefix}antecedent_count"] = tally.both, tally.left
            columns[f"{prefix}confidence"] = confidence(a=tally.left, ab=tally.both)
            columns[f"{prefix}adjusted_lift"] = divide(tally.both, tally.expected)
        rows = pl.DataFrame(columns).to_dicts()
        return [(spots[at]._replace(deviance=verdict.deviance[at]), rows[at]) for at in np.flatnonzero(held)]

    def _weigh(
        self, kept: NDArray[np.bool_], left: NDArray[Any], right: NDArray[Any]
    ) -> tuple[Chance, Tally]:
        customers = None if self.customers is None else self.customers[kept]
        chance = Chance(self.baskets.keep(kept).rows, len(self.baskets.names), [], customers)
        return chance, weigh(chance, {by: groups[kept] for by, groups in self.rhythms.items()}, left, right)
