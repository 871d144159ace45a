"""The slow part of findings: test every pair once, and keep what any order or filter will need."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from mining.analysis.chance.levels import FALSE_SHARE, LEAST_COUNT, p_cutoff
from mining.analysis.chance.model import Chance, Expected, stands_out
from mining.analysis.findings import evidence, kinship
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import Ints
from mining.measures import Floats
from mining.search.pairs import Pairs, pairs_that_fit

_COMMONEST_ITEMS = 300
_COMMONEST_PAIRS = 2_000


@dataclass(frozen=True, eq=False)
class Shop:
    """What it takes to name and price findings, so that they need not keep the baskets alive."""

    n: int
    catalog: pl.DataFrame
    levels: list[str]
    dtype: pl.Enum
    counts: Ints
    currency: str
    # By item id, the median `price` and `margin` of a line. Only those that the data offers are present.
    worth: dict[str, Floats]

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        figures = {"price": pl.col("amount")} if baskets.has("amount") else {}
        if figures and baskets.has("cost"):
            figures["margin"] = pl.col("amount") - pl.col("cost")
        worth = {name: np.full(len(baskets.names), np.nan) for name in figures}
        if figures:
            lines = baskets.lines.select(**figures, item=baskets.rows.ids)
            medians = lines.group_by("item").median()
            for name, values in worth.items():
                values[medians["item"].to_numpy()] = medians[name].to_numpy()
        return cls(
            len(baskets),
            baskets.catalog,
            baskets.levels,
            baskets.dtype,
            baskets.counts,
            baskets.currency,
            worth,
        )


@dataclass(frozen=True, eq=False)
class Survey:
    """Everything that holds up in one set of baskets. `shortlist.rank` turns it into a list at once."""

    shop: Shop
    # Tables of evidence: all that is confirmed and, only if nothing is, the commonest pairs.
    held: pl.DataFrame
    commonest: pl.DataFrame
    # The number of pairs searched, the p-value needed, and how many reached it on a handful of customers.
    tests: int
    cutoff: float
    few_customers: int

    @cached_property
    def variants(self) -> pl.Series:
        """Which rows of `held` join variants of one product."""
        return kinship.variants(self.shop.catalog, self.held)


def survey_pairs(baskets: Baskets, job: Job | None = None) -> Survey:
    """Test every pair of items against chance."""
    job = job or Job()
    tasks = [lambda: Chance.of(baskets), lambda: Shop.of(baskets)]
    chance, shop = job.map("Allowing for basket size, store and season", lambda task: task(), tasks)
    assert isinstance(chance, Chance) and isinstance(shop, Shop)
    passed, cutoff = beyond_chance(baskets, chance, job)
    checked = evidence.in_parts(
        job, "Counting customers", len(passed), lambda part: evidence.confirm(chance, passed[part], cutoff)
    )
    held = checked.filter("confirmed")
    commonest = held.clear() if len(held) else job.run("Counting pairs", lambda: _commonest(chance))
    return Survey(shop, held, commonest, math.comb(testable(chance), 2), cutoff, len(checked) - len(held))


def testable(chance: Chance) -> int:
    """The number of items that are bought often enough to be part of a finding."""
    return int(np.count_nonzero(chance.counts >= LEAST_COUNT))


def beyond_chance(baskets: Baskets, chance: Chance, job: Job) -> tuple[pl.DataFrame, float]:
    """The evidence on the pairs that pass the test, and the p-value that it takes."""
    # Pairs past the budget go untested. They still count as searched, so the test only gets stricter.
    pairs = pairs_that_fit(baskets, LEAST_COUNT, job)

    def test(part: slice) -> pl.DataFrame:
        return _promising(chance, Pairs(*(column[part] for column in pairs)))

    promising = evidence.in_parts(job, "Testing pairs", len(pairs.counts), test)
    cutoff = p_cutoff(promising["p_value"].to_numpy(), math.comb(testable(chance), 2))
    return promising.filter(evidence.passes(cutoff)), cutoff


def _promising(chance: Chance, pairs: Pairs) -> pl.DataFrame:
    mean, variance = expected = chance.expect_items(*pairs)
    # The tail probability is costly, and most pairs can do without it.
    far = stands_out(pairs.counts, expected)
    lead, attached = evidence.rarer_first(chance, pairs.first[far], pairs.second[far])
    tested = evidence.weigh(chance, lead, attached, pairs.counts[far], Expected(mean[far], variance[far]))
    return tested.filter(evidence.passes(FALSE_SHARE))


def _commonest(chance: Chance) -> pl.DataFrame:
    first, second, counts = chance.among_commonest(_COMMONEST_ITEMS)
    top = np.argsort(-counts, kind="stable")[: min(_COMMONEST_PAIRS, np.count_nonzero(counts))]
    return evidence.weigh(chance, *evidence.rarer_first(chance, first[top], second[top]), counts[top])
