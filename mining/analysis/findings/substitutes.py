"""Pairs that share a basket far less often than chance would have it, as substitutes do."""

from dataclasses import dataclass, replace
from typing import Unpack

import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.chance import levels, significance
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.findings import evidence
from mining.analysis.findings.options import FindingOptions
from mining.analysis.findings.shortlist import FindingKeywords, Findings, describe, merged, spread_out
from mining.analysis.findings.survey import Shop
from mining.baskets import Baskets
from mining.core.job import Job

# A shortage shows only where chance would give many baskets, which takes two items that sell well.
_ITEMS = 1_000


@dataclass(frozen=True, eq=False)
class Substitutes:
    """The evidence on all pairs that are rarely together, best first."""

    shop: Shop
    short: pl.DataFrame

    def top(self, options: FindingOptions) -> Findings:
        return replace(describe(self.shop, spread_out(self.short, options), options), total=len(self.short))

    def all(self) -> Findings:
        return describe(self.shop, self.short, FindingOptions())


def rarely_together(
    baskets: Baskets,
    options: FindingOptions | None = None,
    /,
    *,
    job: Job | None = None,
    **keywords: Unpack[FindingKeywords],
) -> Findings:
    """Likely substitutes: pairs in at most half the `baskets` that chance would give, or in none.

    `options`, `job` and the columns are those of `shortlist`. Of the options, `top` and `per_item` apply.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 200)
    >>> mining.rarely_together(baskets, top=1).to_polars().select("items", "count").rows()
    [(['gin', 'milk'], 0)]
    """
    job, options = job_for(baskets, job), merged(options, keywords)
    return survey_substitutes(baskets, job).top(options)


def survey_substitutes(baskets: Baskets, job: Job | None = None) -> Substitutes:
    short = (job or Job()).run("Looking for substitutes", lambda: _short(Chance.of(baskets)))
    # Baskets that were never sold get no price.
    return Substitutes(Shop.of(replace(baskets, lines=pl.DataFrame())), short)


def _short(chance: Chance) -> pl.DataFrame:
    first, second, counts = chance.among_commonest(_ITEMS)
    mean, variance = chance.expect_items(first, second, counts, generous=False)
    far = (counts <= levels.SUBSTITUTE_RATIO * mean) & (mean >= levels.LEAST_COUNT)
    lead, attached = evidence.rarer_first(chance, first[far], second[far])
    expected = Expected(mean[far], variance[far])
    tested = evidence.weigh(chance, lead, attached, counts[far], expected, significance.shortage_p)
    cutoff = levels.p_cutoff(tested["p_value"].to_numpy(), len(counts))
    short = tested.filter(pl.col("p_value") <= cutoff).with_columns(confirmed=True)
    # Half a basket on either side keeps the ratio finite for pairs that never meet.
    interest = (pl.col("count") - pl.col("expected")) * (
        (pl.col("count") + 0.5) / (pl.col("expected") + 0.5)
    ).log()
    return short.sort(interest, "lead", "attached", descending=[True, False, False])
