"""Pairs that share a basket far less often than chance would have it, and which of them are substitutes."""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.chance import levels, significance
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.units import numbered
from mining.analysis.charges import Charges, charges_in
from mining.analysis.findings import evidence, narrowing, same_job
from mining.analysis.findings.options import FindingOptions
from mining.analysis.findings.shortlist import FindingKeywords, Findings, describe, merged, spread_out
from mining.analysis.findings.survey import Shop
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import incidence, singles
from mining.measures import Floats
from mining.search.pairs import Pairs

# A shortage shows only where chance would give many baskets, which takes two items that sell well.
_ITEMS = 1_000


@dataclass(frozen=True, eq=False)
class Substitutes:
    """The evidence on all pairs that are rarely together, with the likely substitutes first."""

    shop: Shop
    charges: Charges
    short: pl.DataFrame

    def top(self, options: FindingOptions) -> Findings:
        shown = self._narrowed(options)
        return self._described(spread_out(self.shop, shown, options), options, len(shown))

    def all(self, options: FindingOptions) -> Findings:
        shown = self._narrowed(options)
        return self._described(shown, options, len(shown))

    def _narrowed(self, options: FindingOptions) -> pl.DataFrame:
        return self.short.filter(narrowing.narrowed(self.shop.catalog, self.short, options))

    def _described(self, rows: pl.DataFrame, options: FindingOptions, total: int) -> Findings:
        found = describe(self.shop, rows, options)
        table = found.frame.hstack(rows.select("substitutes", "because"))
        return replace(found, frame=table, total=total, left_out=self.charges.names)


def rarely_together(
    baskets: Baskets,
    options: FindingOptions | None = None,
    /,
    *,
    include_charges: bool = False,
    job: Job | None = None,
    **keywords: Unpack[FindingKeywords],
) -> Findings:
    """Pairs in at most half the `baskets` that chance would give, or in none. Likely substitutes come first.

    `options`, `include_charges` and `job` are as in `shortlist`. Of the options, `top`, `per_item`,
    `involving`, `across` and `search` apply.
    The columns are those of `shortlist`, without money. `substitutes` says whether there is evidence that the
    two do one job, and `because` what it is.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 200)
    >>> mining.rarely_together(baskets, top=1).to_polars().select("items", "count").rows()
    [(['gin', 'milk'], 0)]
    """
    job, options = job_for(baskets, job), merged(options, keywords)
    narrowing.check(baskets, options)
    return survey_substitutes(baskets, include_charges, job).top(options)


def survey_substitutes(
    baskets: Baskets, include_charges: bool = False, job: Job | None = None, model: Chance | None = None
) -> Substitutes:
    charges = charges_in(baskets, include_charges)
    short = (job or Job()).run(
        "Looking for substitutes", lambda: _apart(baskets, model or Chance.of(baskets), charges)
    )
    # Baskets that were never sold get no price.
    return Substitutes(Shop.of(replace(baskets, lines=pl.DataFrame())), charges, short)


def _apart(baskets: Baskets, chance: Chance, charges: Charges) -> pl.DataFrame:
    pairs = chance.among_commonest(_ITEMS)
    products = ~(charges.mask[pairs.first] | charges.mask[pairs.second])
    pairs = Pairs(*(column[products] for column in pairs))
    expected = chance.expect_items(*pairs, generous=False)
    short = _short(chance, pairs, expected, len(products))
    short = short.with_columns(same_job.reasons(baskets, short, pairs, expected.mean))
    short = short.with_columns(substitutes=pl.col("because").is_not_null())
    # With nothing else to link two items, the shortage must also show with no model behind it.
    plain = pl.lit(_plainly_expected(baskets, chance, short))
    evident = (pl.col("count") <= levels.SUBSTITUTE_RATIO * plain) & (plain >= levels.LEAST_COUNT)
    short = short.filter(pl.col("substitutes") | evident)
    return short.sort("substitutes", descending=True, maintain_order=True)


def _plainly_expected(baskets: Baskets, chance: Chance, pairs: pl.DataFrame) -> Floats:
    """What plain lift expects: in all, or day by day if that is less, as one may have been out of stock."""
    lead, attached = evidence.columns(pairs, "lead", "attached")
    overall = chance.counts[lead] * chance.counts[attached] / max(len(baskets), 1)
    if not baskets.has("time"):
        return overall
    days = numbered(baskets.info["time"].dt.date())
    trade = np.bincount(days, minlength=1)
    tally = (chance.by_item @ incidence(singles(days), len(trade))).astype(np.float64)
    return np.minimum(overall, tally[lead].multiply(tally[attached]) @ (1 / np.maximum(trade, 1)))


def _short(chance: Chance, pairs: Pairs, expected: Expected, tests: int) -> pl.DataFrame:
    (first, second, counts), (mean, variance) = pairs, expected
    far = (counts <= levels.SUBSTITUTE_RATIO * mean) & (mean >= levels.LEAST_COUNT)
    lead, attached = evidence.rarer_first(chance, first[far], second[far])
    expected = Expected(mean[far], variance[far])
    tested = evidence.weigh(chance, lead, attached, counts[far], expected, significance.shortage_p)
    cutoff = levels.p_cutoff(tested["p_value"].to_numpy(), tests)
    short = tested.filter(pl.col("p_value") <= cutoff).with_columns(confirmed=True)
    # Half a basket on either side keeps the ratio finite for pairs that never meet.
    interest = (pl.col("count") - pl.col("expected")) * (
        (pl.col("count") + 0.5) / (pl.col("expected") + 0.5)
    ).log()
    return short.sort(interest, "lead", "attached", descending=[True, False, False])
