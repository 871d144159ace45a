"""Findings, the pairs that are rarely together, one named finding, and what goes with one item."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import polars as pl

from mining.analysis.charges import ChargeOptions, left_out
from mining.analysis.definition import Analysis, Entry, units
from mining.analysis.findings.by_category import Categories
from mining.analysis.findings.options import FindingOptions
from mining.analysis.labels import labelled, labels
from mining.analysis.people import Customers
from mining.analysis.scope import Scope
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.errors import InputError
from mining.text.rules import arrow

_NAMED_UNCONFIRMED = 5


class _OfFindings(Analysis):
    page = command = "findings"
    noun = "finding"
    units = units(
        count="antecedent_count consequent_count expected extra_baskets",
        ratio="adjusted_lift_low adjusted_lift_high trip_lift",
        chance="p_value",
        money="unit_price sales_together largest_sale extra_sales what_if_sales "
        "unit_margin margin_together extra_margin what_if_margin",
    )
    main_columns: ClassVar[Sequence[str]] = (
        *("antecedent", "consequent", "count", "expected", "confidence"),
        *("adjusted_lift", "extra_baskets", "sales_together", "extra_sales"),
    )
    headings: ClassVar[Mapping[str, str]] = {"extra_sales": "Extra sales (estimate)"}

    def for_people(self, result: Any, table: pl.DataFrame) -> pl.DataFrame:
        shown = labelled(super().for_people(result, table), result.catalog)
        if not table["same_trip"].count():
            return shown
        verdict = (
            pl.when("same_trip").then(pl.lit("one trip")).when("same_people").then(pl.lit("same people"))
        )
        return shown.hstack(table.select(verdict=verdict))


class Shortlist(_OfFindings):
    """List the few associations that hold up against chance."""

    name, title, options = "findings", "Bought together", FindingOptions
    uses = ("charges",)

    def run(self, scope: Scope) -> Result:
        from mining.analysis.findings.shortlist import rank

        chosen = _checked(scope)
        return rank(survey_of(scope), chosen)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        from mining.analysis.findings import cards

        if result.unconfirmed is None:
            return [cards.summary(result, survey_of(scope)), *_period(result), *verdicts_cover(scope)]
        commonest = cards.cards(result.unconfirmed)[:_NAMED_UNCONFIRMED]
        return [cards.NOTHING_HOLDS, *(f"Unconfirmed: {card.sentence}" for card in commonest)]


class RarelyTogether(_OfFindings):
    """List pairs that are rarely together, likely substitutes first."""

    name, title, uses, noun = "rarely_together", "Rarely together", ("findings", "charges"), "pair"
    main_columns = (
        "antecedent",
        "consequent",
        "count",
        "expected",
        "adjusted_lift",
        "substitutes",
        "because",
    )

    def run(self, scope: Scope) -> Result:
        chosen = _checked(scope)
        return substitutes_of(scope).top(chosen)


@options
class OneFindingOptions:
    items: Many[str] = option((), "Two or three items to test, the attached one last.", names_items=True)


class OneFinding(_OfFindings):
    """Test the pair or triple of --items, whether or not it holds up."""

    name, title, options, page = "finding", "One finding", OneFindingOptions, "report"
    uses = pin_follows = ("findings",)
    pin_needs = ("items",)
    main_columns = (*_OfFindings.main_columns, "antecedent_count", "confirmed")

    def run(self, scope: Scope) -> Result:
        what_if = scope.chosen(FindingOptions).what_if
        return scope.derived(_weighed, scope.chosen(OneFindingOptions).items, what_if)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return _period(result)

    def label(self, scope: Scope) -> str:
        return arrow(names_of(scope, scope.chosen(OneFindingOptions).items))

    def entry(self, scope: Scope, result: Any) -> Entry:
        return entries_of(result)[0]


@options
class CompanionOptions:
    of: str | None = option(None, "The item. [default: the best seller]", label="Item", names_items=True)


class Companions(_OfFindings):
    """List every item that was ever bought with one item."""

    name, title, options = "companions", "One item", CompanionOptions
    page, command, noun, uses = "items", "", "item", ("charges",)
    main_columns = (*_OfFindings.main_columns[:-1], "confirmed")

    def item(self, scope: Scope) -> str:
        return scope.chosen(CompanionOptions).of or best_seller(scope)

    def run(self, scope: Scope) -> Result:
        return scope.derived(_companions, self.item(scope), scope.chosen(ChargeOptions).include_charges)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        from mining.analysis.overview.totals import item_sentence

        return [item_sentence(scope.frequencies, self.item(scope))]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.findings.charts import companions_chart

        return companions_chart(result) if len(result) else None

    def label(self, scope: Scope) -> str:
        item = scope.chosen(CompanionOptions).of
        return f"What goes with {names_of(scope, [item])[0] if item else 'the best seller'}"


def best_seller(scope: Scope) -> str:
    """The commonest product, or else the commonest item."""
    names = scope.frequencies["item"]
    return next(iter(names.filter(~names.is_in(left_out(scope).names))), names[0])


def names_of(scope: Scope, items: Sequence[str]) -> list[str]:
    """The items as a heading names them, also in data that lacks them or their level."""
    try:
        found = labels(scope.assortment.catalog, items)
    except InputError:
        return list(items)
    return [found[item].name for item in items]


def entries_of(findings: Any) -> list[Entry]:
    """Each finding as a box of the report."""
    from mining.analysis.findings.cards import cards

    return [
        Entry(
            card.full_title,
            card.sentence,
            f"{card.ratio} chance" if card.confirmed else "Unconfirmed",
            " ".join(filter(None, [*(card.verdict or ()), card.detail])),
            card,
        )
        for card in cards(findings)
    ]


def survey_of(scope: Scope) -> Any:
    """The slow part of findings. Triples take longest, and are left out where they are not asked for."""
    step = _of_pairs if scope.chosen(FindingOptions).sets == "pairs" else _with_triples
    return scope.derived(step, scope.chosen(ChargeOptions).include_charges)


def pairs_of(scope: Scope, include_charges: bool) -> Any:
    """The survey of pairs alone."""
    return scope.derived(_of_pairs, include_charges)


def chance_of(scope: Scope) -> Any:
    """The model of chance for a study's baskets, kept."""
    return scope.derived(_chance)


def verdicts_cover(scope: Scope) -> list[str]:
    """The sentence that says whose baskets the verdicts on trips rest on, if there are any."""
    if not pairs_of(scope, scope.chosen(ChargeOptions).include_charges).held["same_trip"].count():
        return []
    return [f"One trip is told from the same people by customer. {scope.of_baskets(Customers.of).coverage}"]


def has_triples(scope: Scope) -> bool:
    """Whether the survey with triples is at hand."""
    return scope.known(_with_triples, scope.chosen(ChargeOptions).include_charges) is not None


def substitutes_of(scope: Scope) -> Any:
    return scope.derived(_substitutes, scope.chosen(ChargeOptions).include_charges)


def _checked(scope: Scope) -> FindingOptions:
    from mining.analysis.findings.narrowing import check

    check(scope.baskets, chosen := scope.chosen(FindingOptions))
    return chosen


def _chance(scope: Scope) -> Any:
    from mining.analysis.chance.model import Chance

    baskets = scope.baskets
    return scope.job.run("Allowing for basket size, store and season", lambda: Chance.of(baskets))


def _of_pairs(scope: Scope, include_charges: bool) -> Any:
    from mining.analysis.findings.survey import survey_pairs

    return survey_pairs(scope.baskets, scope.job, include_charges, chance_of(scope))


def _with_triples(scope: Scope, include_charges: bool) -> Any:
    from mining.analysis.findings.triples import add_triples

    return add_triples(scope.baskets, pairs_of(scope, include_charges), scope.job, chance_of(scope))


def _substitutes(scope: Scope, include_charges: bool) -> Any:
    from mining.analysis.findings.substitutes import survey_substitutes

    return survey_substitutes(scope.baskets, include_charges, scope.job, chance_of(scope))


def _companions(scope: Scope, item: str, include_charges: bool) -> Result:
    from mining.analysis.findings.companions import companions

    return companions(scope.baskets, item, scope.job, include_charges=include_charges)


def _period(findings: Any) -> list[str]:
    if "extra_sales" not in findings.frame:
        return []
    return [f"Sales together are real sums, and extra sales an estimate, for {findings.period}."]


def _weighed(scope: Scope, items: tuple[str, ...], what_if: float | None) -> Result:
    from mining.analysis.findings.shortlist import findings_for

    chosen, survey = FindingOptions(what_if=what_if), pairs_of(scope, False)
    return findings_for(scope.baskets, [items], chosen, scope.job, survey, chance_of(scope))


ANALYSES = [Shortlist(), RarelyTogether(), OneFinding(), Companions(), Categories()]
