"""The few associations worth acting on: chosen from a survey, named and priced."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.chance import significance
from mining.analysis.chance.model import Chance
from mining.analysis.findings import evidence, kinship, money, narrowing, same_trip
from mining.analysis.findings.evidence import MEMBERS
from mining.analysis.findings.options import FindingOptions, Order, Verdict
from mining.analysis.findings.survey import Shop, Survey, survey_pairs
from mining.analysis.findings.triples import add_triples, triple_cutoff, weigh_triples
from mining.analysis.variety import varied
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.docstrings import lists_parameters
from mining.core.job import Job
from mining.core.results import Table
from mining.core.sparse import Ints
from mining.errors import InputError
from mining.measures import confidence, divide, lift


@dataclass(frozen=True, eq=False, repr=False)
class Findings(Table):
    """A row per finding, chosen from `total`. docs/findings.md lists the columns.

    Money is for the `period`, and `left_out` names the charges and placeholders that were not considered.
    """

    total: int
    currency: str
    options: FindingOptions
    period: str
    catalog: pl.DataFrame
    left_out: tuple[str, ...] = ()
    # When nothing holds up: the commonest pairs, to show in its place.
    unconfirmed: "Findings | None" = None


class FindingKeywords(TypedDict, total=False):
    """The fields of `FindingOptions`, for type checkers."""

    top: int
    order: Order
    per_item: int
    sets: Literal["all", "pairs", "triples"]
    hide_same_category: bool
    hide_variants: bool
    what_if: float | None
    involving: Any
    across: str | None
    search: str
    verdict: Verdict
    fold_bundles: bool


def merged(options: FindingOptions | None, keywords: FindingKeywords) -> FindingOptions:
    advice = "Give options by name, as in top=10."
    return replace(expect(options, FindingOptions, advice, FindingOptions()), **keywords)


@lists_parameters(FindingOptions)
def shortlist(
    baskets: Baskets,
    options: FindingOptions | None = None,
    /,
    *,
    include_charges: bool = False,
    job: Job | None = None,
    **keywords: Unpack[FindingKeywords],
) -> Findings:
    """The pairs and triples in `baskets` that hold up against chance, best first.

    Give `options` whole, or as these keywords. A `job` watches or cancels the work.
    Charges and placeholders, such as postage, are left out unless `include_charges`.
    {parameters}

    Columns: `items`, `antecedent`, `consequent`, `count`, `expected`, `extra_baskets`, `antecedent_count`,
    `consequent_count`, `confidence`, `lift`, `adjusted_lift` (count over expected), `adjusted_lift_low`,
    `adjusted_lift_high`, `p_value`, `confirmed`.
    Null unless customers come back: `same_trip` (shown to be bought on one trip), `same_people` (shown to be
    bought mostly just by the same people) and `trip_lift`. If both are false, the data does not settle it.
    With prices: `sales_together` (what all the items sold in the baskets that hold them all), `largest_sale`,
    `unit_price`, and the estimates `extra_sales` and `what_if_sales`.
    With costs: `margin_together`, `unit_margin`, `extra_margin`, `what_if_margin`.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["tea", "milk"], ["gin", "tonic"]] * 50)
    >>> mining.shortlist(baskets, top=1).to_polars().select("items", "count").rows()
    [(['gin', 'tonic'], 50)]
    """
    job, options = job_for(baskets, job), merged(options, keywords)
    if options.order == "extra_sales":
        baskets.require("amount")
    if options.hide_same_category:
        baskets.require("levels")
    if options.verdict != "any":
        baskets.require("customer")
    narrowing.check(baskets, options)
    survey = survey_pairs(baskets, job, include_charges)
    return rank(survey if options.sets == "pairs" else add_triples(baskets, survey, job), options)


def rank(survey: Survey, options: FindingOptions, family: Ints | None = None) -> Findings:
    """Filter, order and price what a survey found. This is quick, so a page can do it at every click.

    Given each item's `family`, or -1, only the first of the findings within a family is listed.
    """
    shop, held, left_out = survey.shop, survey.held, survey.charges.names
    if held.is_empty():
        commonest = describe(
            shop,
            spread_out(
                shop,
                survey.commonest.filter(narrowing.narrowed(shop.catalog, survey.commonest, options)),
                options,
            ),
            options,
        )
        return replace(describe(shop, held, options), left_out=left_out, unconfirmed=commonest)
    is_pair = held["also"].is_null()
    shown = (is_pair == (options.sets == "pairs")) | (options.sets == "all")
    shown &= narrowing.narrowed(shop.catalog, held, options)
    if options.verdict != "any":
        shown &= held[options.verdict].fill_null(False)
    if options.hide_variants:
        shown &= ~survey.variants
    if options.hide_same_category and shop.levels:
        shown &= ~kinship.same_category(shop.catalog, shop.levels[0], held)
    scored = held.with_columns(score=_score(survey, options.order)).filter(shown)
    ordered = scored.sort("score", *MEMBERS, descending=[True, False, False, False])
    if family is not None:
        within = within_family(ordered, family)
        ordered = ordered.filter(within.is_null() | within.is_first_distinct())
    return replace(
        describe(shop, spread_out(shop, ordered, options), options), total=len(scored), left_out=left_out
    )


def rank_all(survey: Survey, options: FindingOptions) -> Findings:
    """Every finding that the options do not hide, however often an item recurs."""
    rows = len(survey.held) + 1
    return rank(survey, replace(options, top=rows, per_item=rows))


def among_items(survey: Survey, ids: Ints) -> Findings:
    """The findings that are made of just these items, by interest."""
    family = np.where(np.isin(np.arange(len(survey.shop.catalog)), ids), 0, -1)
    inside = survey.held.filter(within_family(survey.held, family).is_not_null())
    return describe(survey.shop, inside.sort(-evidence.INTEREST, *MEMBERS), FindingOptions())


def findings_for(
    baskets: Baskets,
    itemsets: Iterable[Sequence[str]],
    options: FindingOptions | None = None,
    job: Job | None = None,
    survey: Survey | None = None,
    chance: Chance | None = None,
) -> Findings:
    """Count and test the named pairs and triples, whether or not they hold up. The last name is attached."""
    job = job or Job()
    wanted = [baskets.ids_of(names) for names in itemsets]
    if any(len(ids) not in (2, 3) or len(set(ids)) < len(ids) for ids in wanted):
        raise InputError("A finding has two or three different items.")
    survey = survey or survey_pairs(baskets, job)
    chance = chance or job.run("Testing findings", lambda: Chance.of(baskets))
    rows = [
        same_trip.judge(chance, _weigh_one(chance, survey, ids, job), survey.trip_cutoff) for ids in wanted
    ]
    return describe(survey.shop, pl.concat([survey.held.clear(), *rows]), options or FindingOptions())


def spread_out(shop: Shop, ordered: pl.DataFrame, options: FindingOptions) -> pl.DataFrame:
    """The first rows of evidence, with no item in more than the options allow, unless they ask for it."""
    if options.per_item >= len(ordered):
        return ordered.head(options.top)
    members = ordered.select(MEMBERS)
    if asked := narrowing.asked_for(shop.catalog, options):
        free = pl.Series(np.any(asked, axis=0))
        members = pl.select(pl.when(~free.gather(ids)).then(ids).alias(ids.name) for ids in members)
    return ordered[varied(members.iter_rows(), options.top, options.per_item)]


def within_family(rows: pl.DataFrame, family: Ints) -> pl.Series:
    """For each row of evidence, the family that has all of its items, or null."""
    lead, also, attached = (pl.Series(family).gather(rows[member]) for member in MEMBERS)
    inside = (lead >= 0) & (lead == attached) & (lead == also).fill_null(True)
    return pl.select(pl.when(inside).then(lead)).to_series()


def describe(shop: Shop, rows: pl.DataFrame, options: FindingOptions) -> Findings:
    """Rows of evidence as the table that users see."""
    counts, leads, attached, expected = evidence.columns(rows, "count", "lead_count", "attached", "expected")
    low, high = significance.interval(counts, rows["dispersion"].to_numpy())
    names = shop.catalog["item"].cast(shop.dtype)
    lead, also, last = (pl.lit(names.gather(rows[member])) for member in MEMBERS)
    table = pl.select(
        items=pl.concat_list(lead, also, last).list.drop_nulls(),
        antecedent=pl.concat_list(lead, also).list.drop_nulls(),
        consequent=pl.concat_list(last),
        count=counts,
        expected=expected,
        extra_baskets=counts - expected,
        antecedent_count=leads,
        consequent_count=shop.counts[attached],
        confidence=confidence(a=leads, ab=counts),
        lift=lift(n=shop.n, a=leads, b=shop.counts[attached], ab=counts),
        adjusted_lift=divide(counts, expected),
        adjusted_lift_low=divide(low, expected),
        adjusted_lift_high=divide(high, expected),
        p_value=rows["p_value"],
        confirmed=rows["confirmed"],
    ).hstack(same_trip.unjudged(rows).select(*same_trip.VERDICTS))
    if shop.takings:
        table = money.priced(table, shop.takings.together(rows), options.what_if)
    return Findings(table.fill_nan(None), len(table), shop.currency, options, shop.period, shop.catalog)


def _score(survey: Survey, order: Order) -> pl.Expr:
    extra = pl.col("count") - pl.col("expected")
    if order == "strength":
        # The low end of the interval, or a lucky handful of baskets would always come first.
        low, _ = significance.interval(*evidence.columns(survey.held, "count", "dispersion"))
        return pl.lit(low) / pl.col("expected")
    if order == "extra_sales" and survey.shop.takings:
        return (extra * survey.prices).fill_null(-np.inf)
    return evidence.INTEREST if order == "interest" else extra


def _weigh_one(chance: Chance, survey: Survey, ids: np.ndarray, job: Job) -> pl.DataFrame:
    count = np.array([len(chance.holding(*ids))])
    if len(ids) == 2:
        return evidence.confirm(chance, evidence.weigh(chance, ids[:1], ids[1:], count), survey.cutoff)
    triple = pl.DataFrame([*ids[:, None], count], [*MEMBERS, "count"], orient="col")
    return weigh_triples(chance, triple, triple_cutoff(chance, survey), job)
