"""How often each two categories share a basket, against chance, and the product pairs behind that."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mining.analysis.chance import significance
from mining.analysis.chance.levels import LEAST_COUNT, p_cutoff
from mining.analysis.chance.model import Chance
from mining.analysis.charges import Charges
from mining.analysis.findings import evidence, same_trip
from mining.analysis.findings.options import FindingOptions, texts_of
from mining.analysis.findings.shortlist import Findings, describe
from mining.analysis.findings.survey import Shop, Survey, testable
from mining.baskets import Baskets
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.search.pairs import Pairs

# Behind a cell, after the findings, come the commonest pairs among each category's best sellers.
_BEST_SELLERS, _COMMONEST_PAIRS = 100, 20


@dataclass(frozen=True, eq=False, repr=False)
class CategoryPairs(Table):
    """A row for each two of `names`, some of the `categories` at a `level`, with related ones adjacent."""

    level: str
    names: list[str]
    categories: int


def category_pairs(
    rolled: Baskets, chance: Chance, charges: Charges, level: str, top: int, around: str | None
) -> CategoryPairs:
    """The `top` categories of baskets `rolled` up to a level: the commonest, or those nearest to `around`.

    Adjusted lift is that of a finding at this level. The tests correct for all pairs of its categories.
    """
    offered = (chance.counts >= LEAST_COUNT) & ~charges.mask
    if around is not None and around not in rolled.names:
        raise InputError(f"There is no {level} called {around!r}.", "around")
    score = chance.counts if around is None else _nearness(chance, int(rolled.ids_of([around])[0]))
    order = np.argsort(-score, kind="stable")
    ids = np.sort(order[(offered | np.isinf(score))[order]][:top])
    first, second, counts = chance.among(ids)
    rows = evidence.weigh(chance, *evidence.rarer_first(chance, first, second), counts)
    tests = testable(chance) * (testable(chance) - 1) // 2
    rows = evidence.confirm(chance, rows, p_cutoff(rows["p_value"].to_numpy(), tests))
    shortage = significance.shortage_p(counts, chance.expect_items(first, second, counts, generous=False))
    found = describe(Shop.of(replace(rolled, lines=pl.DataFrame())), rows, FindingOptions()).frame
    fewer = pl.lit(shortage <= p_cutoff(shortage, tests)) & (pl.col("adjusted_lift_high") < 1)
    table = found.select(
        pl.col("antecedent").list.first().alias("category"),
        pl.col("consequent").list.first().alias("other"),
        *("count", "expected", "extra_baskets", "adjusted_lift", "adjusted_lift_low", "adjusted_lift_high"),
        against_chance=pl.when("confirmed").then(pl.lit("more")).when(fewer).then(pl.lit("less")),
    )
    names = rolled.names.gather(ids[_related_adjacent(rows, len(ids))]).to_list()
    own = pl.any_horizontal(pl.col("category", "other").eq_missing(pl.lit(around, pl.String)))
    more = pl.col("against_chance").eq_missing("more")
    ranked = table.sort(own, more, "extra_baskets", descending=True, maintain_order=True)
    return CategoryPairs(ranked, level, names, int(offered.sum()))


def pairs_between(survey: Survey, chance: Chance, level: str, one: str, other: str) -> Findings:
    """The pairs with an item from each of two categories: all findings by interest, then the commonest."""
    category = texts_of(survey.shop.catalog, level)
    these, those = (
        (category == name).fill_null(False).to_numpy() & ~survey.charges.mask for name in (one, other)
    )

    def between(first: Ints, second: Ints) -> np.ndarray:
        return (these[first] & those[second]) | (those[first] & these[second])

    held = survey.held.filter(between(*evidence.columns(survey.held, "lead", "attached")))
    sellers = [np.argsort(-chance.counts * side, kind="stable")[:_BEST_SELLERS] for side in (these, those)]
    pairs = chance.among(np.union1d(*sellers))
    first, second, counts = Pairs(*(column[between(*pairs[:2]) & (pairs.counts > 0)] for column in pairs))
    others = evidence.weigh(chance, *evidence.rarer_first(chance, first, second), counts)
    keys = ["lead", "attached"]
    known = pl.concat([held.select(keys), held.select(lead="attached", attached="lead")])
    commonest = others.join(known, on=keys, how="anti").sort(-pl.col("count"), *keys).head(_COMMONEST_PAIRS)
    rows = pl.concat([held.sort(-evidence.INTEREST, *keys), same_trip.unjudged(commonest)])
    return describe(survey.shop, rows, FindingOptions())


def _nearness(chance: Chance, own: int) -> np.ndarray:
    """How many standard deviations above chance each category meets this one, which itself comes first."""
    counts, every = chance.counts_beside(own), np.arange(len(chance.counts))
    mean = chance.expect_items(np.full(len(every), own), every, counts).mean
    return np.where(every == own, np.inf, (counts - mean) / np.sqrt(mean + 1))


def _related_adjacent(rows: pl.DataFrame, size: int) -> Ints:
    """An order of the categories in which those that go together form blocks. `rows` has each two in turn."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if size < 3:
        return np.arange(size)
    counts, expected = evidence.columns(rows, "count", "expected")
    distances = (expected + LEAST_COUNT) / (counts + LEAST_COUNT)
    return leaves_list(linkage(distances, "average", optimal_ordering=True))
