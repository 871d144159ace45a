"""Adjusted lift, and the test that findings pass, for any rules."""

import numpy as np
import polars as pl
from scipy.special import comb

from mining.analysis.arguments import job_for
from mining.analysis.chance import significance
from mining.analysis.chance.levels import bonferroni
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.regulars import widely_bought_sets
from mining.analysis.chance.rules import STAGE, expect_rules
from mining.analysis.findings import evidence
from mining.analysis.findings.survey import beyond_chance, testable
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.measures import Floats
from mining.rules import Rules

_BATCH_BASKETS = 1_000_000


def assess(baskets: Baskets, rules: Rules, job: Job | None = None) -> Table:
    """Test against chance each of the `rules` that were mined from `baskets`. `job` is as in `shortlist`.

    A rule's verdict depends on the baskets alone, never on the thresholds or on the other rules.
    Columns, in the rules' order: `expected` (baskets by chance), `adjusted_lift`, `p_value`, `holds_up`.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 50)
    >>> mining.assess(baskets, mining.mine_rules(baskets)).to_polars()["holds_up"].all()
    True
    """
    job = job_for(baskets, job)
    expect(rules, Rules, "Write assess(baskets, mining.mine_rules(baskets)).")
    if rules.n != len(baskets) or rules.dtype != baskets.dtype:
        raise InputError("These rules were not mined from these baskets.")
    chance = job.run(STAGE, lambda: Chance.of(baskets))
    cutoffs = _cutoffs(baskets, chance, rules.antecedents.sizes, rules.consequents.sizes, job)
    counts, expected = rules.counts.both, expect_rules(baskets, chance, rules, job)
    p_values = job.run(STAGE, lambda: significance.excess_p(counts, expected))
    tested = pl.DataFrame({"count": counts, "expected": expected.mean, "p_value": p_values})
    holds = tested.select(evidence.passes(pl.lit(cutoffs))).to_series().to_numpy().copy()

    def without_regulars(rows: Ints) -> None:
        sets, figures = rules.itemsets.rows.take(rules.origins[rows]), (figure[rows] for figure in expected)
        holds[rows] = widely_bought_sets(chance, sets, counts[rows], Expected(*figures), cutoffs[rows])

    if chance.customers is not None:
        batches = np.array_split(np.flatnonzero(holds), counts[holds].sum() // _BATCH_BASKETS + 1)
        job.map("Counting customers", without_regulars, batches)
    adjusted = pl.col("count") / pl.col("expected")
    return Table(
        tested.select("expected", adjusted_lift=adjusted, p_value="p_value", holds_up=pl.Series(holds))
    )


def _cutoffs(baskets: Baskets, chance: Chance, left: Ints, right: Ints, job: Job) -> Floats:
    """A pair needs the p-value of a finding; a longer rule, Bonferroni's over all rules of its shape."""
    items = testable(chance)
    shapes = np.arange(max(left.max(initial=1), right.max(initial=1)) + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        searched = comb(items, shapes)[:, None] * comb(items - shapes[:, None], shapes)
    cutoffs = bonferroni(searched)
    if np.any(left + right == 2):
        cutoffs[1, 1] = beyond_chance(baskets, chance, job)[1]
    return cutoffs[left, right]
