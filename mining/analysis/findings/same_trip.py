"""Whether a finding is made on one trip, or only by the same people on different ones.

Each takes evidence, so a finding may be neither. The columns are null if no customer came twice.

| Column | Meaning |
|---|---|
| `same_trip` | it passes the test again, against each customer's own purchases, and not slightly |
| `same_people` | enough is known to rule out more than a slight link on the trip |
| `trip_lift` | baskets with both, over what those customers' own purchases give; null for a triple |
"""

from itertools import combinations

import numpy as np
import polars as pl

from mining.analysis.chance.levels import LEAST_COUNT, Z, p_cutoff
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.significance import excess_p
from mining.analysis.findings import evidence
from mining.analysis.findings.evidence import MEMBERS
from mining.analysis.findings.histories import Meetings, has_histories, within_customers
from mining.measures import Floats, divide

VERDICTS = {"same_trip": pl.Boolean, "same_people": pl.Boolean, "trip_lift": pl.Float64}
_SLIGHT_RATIO = 1.5


def unjudged(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of evidence with the columns of a verdict, null where they have none."""
    return rows.with_columns(
        pl.lit(None, kind).alias(name) for name, kind in VERDICTS.items() if name not in rows
    )


def judge_search(chance: Chance, pairs: pl.DataFrame, tests: int) -> tuple[pl.DataFrame, float]:
    """The verdicts on the pairs that a search of `tests` pairs found, and the p-value that one trip takes.

    They were picked for meeting often, by luck as well, so the correction is again for the whole search.
    """
    if not has_histories(chance):
        return unjudged(pairs), 0.0
    met = within_customers(chance, *evidence.columns(pairs, "lead", "attached"))
    cutoff = p_cutoff(_p_values(met), tests)
    return pairs.hstack(_verdicts(pairs, met, cutoff)), cutoff


def judge(chance: Chance, rows: pl.DataFrame, cutoff: float) -> pl.DataFrame:
    """The verdicts on rows of evidence that are all pairs, or all triples, at a search's `cutoff`."""
    if rows.is_empty() or not has_histories(chance):
        return unjudged(rows)
    if rows["also"].has_nulls():
        met = within_customers(chance, *evidence.columns(rows, "lead", "attached"))
        return rows.hstack(_verdicts(rows, met, cutoff))
    sides = np.hstack([evidence.columns(rows, *two) for two in combinations(MEMBERS, 2)])
    counts = np.array([len(chance.holding(*pair)) for pair in sides.T])
    pairs = judge(chance, evidence.weigh(chance, sides[0], sides[1], counts), cutoff)
    # Two pairs join all three items, or set one of them apart from both others.
    most = {
        name: pairs[name].to_numpy().reshape(3, -1).sum(axis=0) >= 2 for name in ("same_trip", "same_people")
    }
    return unjudged(rows.with_columns(**most))


def _p_values(met: Meetings) -> Floats:
    """Customers are the units: whatever the baskets say, the excess must also be common to many of them."""
    shared = (met.together - met.mean > Z * np.sqrt(met.squares)) & (met.together >= LEAST_COUNT)
    p_values = np.ones(len(shared))
    p_values[shared] = excess_p(
        met.together[shared].astype(np.int64), Expected(met.mean[shared], met.variance[shared])
    )
    return p_values


def _verdicts(pairs: pl.DataFrame, met: Meetings, cutoff: float) -> pl.DataFrame:
    adjusted_lift = divide(*evidence.columns(pairs, "count", "expected"))

    def slight(part: float) -> Floats:
        """The count below which the trip makes less than this part of the finding, and matters little.

        With few trips each, no ratio can be high. So it is at most halfway to the most that could be seen.
        """
        ratio = np.clip(adjusted_lift**part, 1, _SLIGHT_RATIO)
        return np.minimum(ratio * met.mean, (met.mean + met.most) / 2)

    same_trip = (_p_values(met) <= cutoff) & (met.together >= slight(1 / 2))
    highest = met.together + Z * np.sqrt(np.maximum(met.variance, met.squares))
    same_people = (highest < slight(1 / 3)) & (met.variance >= LEAST_COUNT) & (adjusted_lift > 1)
    return pl.DataFrame([same_trip, same_people, divide(met.together, met.mean)], VERDICTS).fill_nan(None)
