"""The slow part of findings: test every pair once, and keep what any order or filter will need."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from mining.analysis.chance.levels import FALSE_SHARE, LEAST_COUNT, p_cutoff
from mining.analysis.chance.model import Chance, Expected, stands_out
from mining.analysis.charges import Charges, charges_in
from mining.analysis.findings import evidence, kinship, same_trip
from mining.analysis.findings.money import Takings
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import Ints
from mining.search.pairs import Pairs, pairs_that_fit
from mining.slices import day_range
from mining.text.periods import span_words
from mining.text.words import counted

_COMMONEST_ITEMS = 300
_COMMONEST_PAIRS = 2_000


@dataclass(frozen=True, eq=False)
class Shop:
    """What it takes to name and price findings."""

    n: int
    catalog: pl.DataFrame
    levels: list[str]
    dtype: pl.Enum
    counts: Ints
    currency: str
    # What sums and estimates are over, in words.
    period: str
    takings: Takings | None

    @classmethod
    def of(cls, baskets: Baskets) -> Self:
        days = day_range(baskets.info)
        return cls(
            len(baskets),
            baskets.catalog,
            baskets.levels,
            baskets.dtype,
            baskets.counts,
            baskets.currency,
            span_words(*days) if days else f"these {counted(len(baskets), 'basket')}",
            Takings.of(baskets) if baskets.has("amount") else None,
        )


@dataclass(frozen=True, eq=False)
class Survey:
    """Everything that holds up in one set of baskets. `shortlist.rank` turns it into a list at once."""

    shop: Shop
    charges: Charges
    # Tables of evidence: all that is confirmed and, only if nothing is, the commonest pairs.
    held: pl.DataFrame
    commonest: pl.DataFrame
    # The number of pairs searched, the p-value needed, how many reached it, charges too, and how many of
    # those did so on a handful of customers.
    tests: int
    cutoff: float
    passed: int
    few_customers: int
    # The p-value needed to be called one trip.
    trip_cutoff: float

    @cached_property
    def variants(self) -> pl.Series:
        """Which rows of `held` join variants of one product."""
        return kinship.variants(self.shop.catalog, self.held)

    @cached_property
    def prices(self) -> pl.Series:
        """The `unit_price` of each row of `held`."""
        assert self.shop.takings
        return self.shop.takings.together(self.held)["unit_price"]


def survey_pairs(
    baskets: Baskets, job: Job | None = None, include_charges: bool = False, model: Chance | None = None
) -> Survey:
    """Test every pair of items against chance. Leaving charges out changes no other pair's verdict.

    `model` is that of these baskets, if it is at hand.
    """
    job = job or Job()
    tasks = [lambda: model or Chance.of(baskets), lambda: Shop.of(baskets)]
    chance, shop = job.map("Allowing for basket size, store and season", lambda task: task(), tasks)
    assert isinstance(chance, Chance) and isinstance(shop, Shop)
    passed, cutoff = beyond_chance(baskets, chance, job)
    charges = charges_in(baskets, include_charges)
    tests = math.comb(testable(chance), 2)
    judged, trip_cutoff = job.run(
        "Following customers", lambda: same_trip.judge_search(chance, passed, tests)
    )
    pairs = evidence.without(judged, charges)
    checked = evidence.in_parts(
        job, "Counting customers", len(pairs), lambda part: evidence.confirm(chance, pairs[part], cutoff)
    )
    held = checked.filter("confirmed")
    commonest = held.clear() if len(held) else job.run("Counting pairs", lambda: _commonest(chance, charges))
    few_customers = len(checked) - len(held)
    return Survey(shop, charges, held, commonest, tests, cutoff, len(passed), few_customers, trip_cutoff)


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


def _commonest(chance: Chance, charges: Charges) -> pl.DataFrame:
    first, second, counts = chance.among_commonest(_COMMONEST_ITEMS)
    counts = np.where(charges.mask[first] | charges.mask[second], 0, counts)
    top = np.argsort(-counts, kind="stable")[: min(_COMMONEST_PAIRS, np.count_nonzero(counts))]
    return evidence.weigh(chance, *evidence.rarer_first(chance, first[top], second[top]), counts[top])
