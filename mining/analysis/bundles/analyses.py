"""Families of items that are bought as a set."""

from collections.abc import Mapping
from typing import Any, ClassVar

import polars as pl

from mining.analysis.charges import ChargeOptions
from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.findings.analyses import chance_of, names_of, pairs_of
from mining.analysis.labels import labelled
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.text.words import listed


@options
class BundleOptions:
    items: Many[str] = option(
        (), "Count this set of three or more items, instead of finding sets.", names_items=True
    )


class BundleList(Analysis):
    """List the families of items that are bought as a set."""

    name, title, options, uses = "bundles", "Bundles", BundleOptions, ("charges",)
    page, noun = "findings", "bundle"
    units = units(count="any_count near_count missing_count", money="sales any_sales")
    main_columns = ("items", "count", "any_count", "near_count", "missing", "missing_count", "sales")
    headings: ClassVar[Mapping[str, str]] = {
        "count": "Baskets with all",
        "any_count": "With any",
        "near_count": "One short",
        "missing": "Most often missing",
        "missing_count": "Missing from",
        "sales": "Sales as a whole set",
    }

    def run(self, scope: Scope) -> Result:
        if items := scope.chosen(BundleOptions).items:
            return scope.derived(_named, items)
        return bundles_of(scope)

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        shown = labelled(super().for_people(result, table), result.catalog)
        return shown if shown["sales"].count() else shown.drop("sales")

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        from mining.analysis.bundles import cards

        if scope.chosen(BundleOptions).items:
            return [cards.cards(result)[0].sentence]
        return [cards.MEANING if len(result) else cards.NOTHING]

    def label(self, scope: Scope) -> str:
        items = scope.chosen(BundleOptions).items
        return f"The set of {listed(names_of(scope, items))}" if items else self.title

    def entry(self, scope: Scope, result: Any) -> Entry:
        from mining.analysis.bundles.cards import cards

        if not scope.chosen(BundleOptions).items:
            return super().entry(scope, result)
        (card,) = cards(result)
        money = [f"{amount.label}: {amount.sales}." for amount in card.amounts]
        detail = filter(None, [card.pieces and f"{card.pieces}.", *money, card.footnote])
        return Entry(card.title, f"{card.sentence} {card.short}", "Bundle", " ".join(detail), bars=card.bars)


def bundles_of(scope: Scope) -> Any:
    """All the families in a study's baskets."""
    return scope.derived(_found, scope.chosen(ChargeOptions).include_charges)


def _found(scope: Scope, include_charges: bool) -> Result:
    from mining.analysis.bundles.families import bundles_in

    return bundles_in(pairs_of(scope, include_charges), chance_of(scope), scope.job)


def _named(scope: Scope, items: tuple[str, ...]) -> Result:
    from mining.analysis.bundles.families import bundle_of
    from mining.analysis.findings.survey import Shop

    return bundle_of(scope.of_baskets(Shop.of), chance_of(scope), scope.baskets.ids_of(items))


ANALYSES = [BundleList()]
