"""Other ways into a study's findings than the shortlist: all of them, a family's, or two categories'."""

from collections.abc import Sequence

from mining.analysis.charges import ChargeOptions
from mining.analysis.findings.analyses import chance_of, pairs_of, survey_of
from mining.analysis.findings.categories import pairs_between
from mining.analysis.findings.options import FindingOptions, categories_in
from mining.analysis.findings.shortlist import Findings, among_items, rank_all
from mining.analysis.scope import Scope

# A browser searches this many choices with no delay. The search box reaches the rest.
_OFFERED_ITEMS = 5_000


def all_findings(scope: Scope) -> Findings:
    """Every finding that the options do not hide, kept."""
    chosen = scope.chosen(FindingOptions)
    key = scope.key(all_findings, chosen, scope.chosen(ChargeOptions))
    return scope.cache.fetch(key, lambda: rank_all(survey_of(scope), chosen))


def findings_within(scope: Scope, items: Sequence[str]) -> Findings:
    """The findings between two of these items."""
    survey = pairs_of(scope, scope.chosen(ChargeOptions).include_charges)
    return among_items(survey, scope.baskets.ids_of(items))


def findings_between(scope: Scope, level: str, one: str, other: str) -> Findings:
    """The product pairs behind two categories."""
    survey = pairs_of(scope, scope.chosen(ChargeOptions).include_charges)
    return pairs_between(survey, chance_of(scope), level, one, other)


def involvable(scope: Scope) -> list[str]:
    """What a page offers for `involving`: all categories, and the commonest items."""
    return [*scope.of_baskets(categories_in), *scope.frequencies["item"].head(_OFFERED_ITEMS)]
