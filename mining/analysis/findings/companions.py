"""What goes with one product, however rare it is."""

from dataclasses import replace
from numbers import Number

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.chance.levels import FALSE_SHARE, p_cutoff
from mining.analysis.chance.model import Chance
from mining.analysis.charges import charges_in
from mining.analysis.findings import evidence, same_trip
from mining.analysis.findings.options import FindingOptions
from mining.analysis.findings.shortlist import Findings, describe
from mining.analysis.findings.survey import Shop, testable
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job


def companions(
    baskets: Baskets, item: str, job: Job | None = None, *, include_charges: bool = False
) -> Findings:
    """Everything in `baskets` ever bought with `item`: what holds up by interest, then the rest by count.

    The search is one item against the range, so a pair can hold up here and not among all pairs.
    `job`, `include_charges` and the columns are those of `shortlist`. The item itself may be a charge.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 50)
    >>> mining.companions(baskets, "gin").to_polars().select("consequent", "confirmed").rows()
    [(['tonic'], True)]
    """
    job = job_for(baskets, job)
    if not isinstance(item, Number):  # A product code may be given as a number.
        expect(item, str, "Name one item, as in companions(baskets, 'Gin').")
    lead = int(baskets.ids_of([item])[0])

    def find() -> Findings:
        charges, beside = charges_in(baskets, include_charges), _beside(Chance.of(baskets), lead)
        shown = beside.filter(~charges.mask[beside["attached"].to_numpy()])
        return replace(describe(Shop.of(baskets), shown, FindingOptions()), left_out=charges.names)

    return job.run("Looking at the item's baskets", find)


def _beside(chance: Chance, lead: int) -> pl.DataFrame:
    counts = chance.counts_beside(lead)
    others = np.flatnonzero(counts)
    tested = evidence.weigh(chance, np.full(len(others), lead), others, counts[others])
    p_values = tested.filter(evidence.passes(FALSE_SHARE))["p_value"].to_numpy()
    tested = evidence.confirm(chance, tested, p_cutoff(p_values, testable(chance) - 1))
    tested, _ = same_trip.judge_search(chance, tested, testable(chance) - 1)
    score = pl.when("confirmed").then(evidence.INTEREST).otherwise("count")
    return tested.sort("confirmed", score, "attached", descending=[True, True, False])
