"""Adjusted lift, and the test that findings pass, for any rules."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import comb

from mining.analysis.arguments import job_for
from mining.analysis.chance import significance
from mining.analysis.chance.levels import bonferroni
from mining.analysis.chance.model import Chance
from mining.analysis.chance.strata import Strata
from mining.analysis.findings import evidence
from mining.analysis.findings.survey import beyond_chance, testable
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.core.rows import Rows
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.measures import Floats
from mining.rules import Rules
from mining.search.counting import count_by_group

_STAGE = "Testing rules against chance"
# Rules are taken in batches, so that the counts of their sides by group stay near this many cells.
_BATCH_CELLS = 8_000_000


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
    chance = job.run(_STAGE, lambda: Chance.of(baskets))
    cutoffs = _cutoffs(baskets, chance, rules.antecedents.sizes, rules.consequents.sizes, job)
    return Table(
        weigh_rules(baskets, chance, rules, job).select(
            "expected",
            adjusted_lift=pl.col("count") / pl.col("expected"),
            p_value="p_value",
            holds_up=evidence.passes(pl.lit(cutoffs)),
        )
    )


def weigh_rules(baskets: Baskets, chance: Chance, rules: Rules, job: Job) -> pl.DataFrame:
    """Each rule's `count`, `expected` and `p_value`, in the rules' order."""
    sides, left, right = job.run(_STAGE, lambda: _distinct(rules, len(chance.counts)))
    # Rules whose antecedents have the same rarest item go together, as they are counted in the same baskets.
    order = np.lexsort([left, sides.ids[sides.starts[left]]])

    def count(sides: Rows, strata: Strata) -> sparse.csr_array:
        # Single items are tallied already, and the popular ones would be the slowest sides to count.
        single, longer = np.flatnonzero(sides.sizes == 1), np.flatnonzero(sides.sizes > 1)
        counted = count_by_group(baskets, sides.take(longer), strata.groups, job=job)
        parts = [strata.tally[sides.take(single).ids], sparse.csr_array(counted, dtype=np.int32)]
        return sparse.vstack(parts, "csr")[np.argsort(np.append(single, longer))]

    def test(part: slice) -> pl.DataFrame:
        rows = order[part]
        counts = rules.counts.both[rows]
        expected = chance.expect(sides, count, left[rows], right[rows], counts)
        p_values = significance.excess_p(counts, expected)
        return pl.DataFrame({"row": rows, "count": counts, "expected": expected.mean, "p_value": p_values})

    tested = evidence.in_parts(job, _STAGE, len(rules), test, _BATCH_CELLS // chance.most_groups + 1)
    return tested.sort("row")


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


def _distinct(rules: Rules, width: int) -> tuple[Rows, Ints, Ints]:
    """Each different side once, told by a random 64-bit sum, and those of each rule among them."""
    left, right = rules.antecedents, rules.consequents
    sides = Rows.from_sizes(np.append(left.sizes, right.sizes), np.append(left.ids, right.ids))
    keys = sides.total(np.random.default_rng(0).integers(2**63, size=width))
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return sides.take(firsts), places[: len(left)], places[len(left) :]
