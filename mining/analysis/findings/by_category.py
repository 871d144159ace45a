"""The analysis behind the heatmap of categories."""

from collections.abc import Mapping
from typing import Any, ClassVar

from mining.analysis.charges import ChargeOptions, charges_in
from mining.analysis.definition import Analysis, units
from mining.analysis.findings.options import categories_in, levels_in, texts_of
from mining.analysis.scope import Scope
from mining.baskets import Baskets
from mining.core.options import Many, option, options
from mining.core.results import Result
from mining.reading.cleaning.items import is_brand
from mining.text.words import counted, number

# Fewer categories are so broad that little shows between them.
_ENOUGH_CATEGORIES = 40


@options
class CategoryOptions:
    by: str | None = option(
        None,
        "The category level. [default: the coarsest with 40 categories, or the finest]",
        label="Level",
        among=levels_in,
    )
    around: str | None = option(
        None, "Show this category and those that go with it, not the commonest.", among=categories_in
    )
    categories_shown: int = option(18, "Most categories to show.", label="Categories", ge=2, le=60)
    cell: Many[str] = option(
        (),
        "The two categories whose product pairs are open.",
        among=categories_in,
        page_only=True,
        max_length=2,
    )


class Categories(Analysis):
    """Say how often each two categories share a basket, against chance."""

    name, title, options, uses = "category_pairs", "Categories", CategoryOptions, ("charges",)
    page, command, noun, needs = "findings", "categories", "pair", ("receipts", "levels")
    units = units(count="expected extra_baskets", ratio="adjusted_lift_low adjusted_lift_high")
    main_columns = ("category", "other", "count", "expected", "adjusted_lift", "against_chance")
    headings: ClassVar[Mapping[str, str]] = {"other": "With", "against_chance": "Clearly"}

    def run(self, scope: Scope) -> Result:
        chosen, include_charges = scope.chosen(CategoryOptions), scope.chosen(ChargeOptions).include_charges
        return scope.derived(
            _paired, level_of(scope), chosen.categories_shown, chosen.around, include_charges
        )

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        above = result.frame.filter(against_chance="more").sort("adjusted_lift_low", descending=True)
        if around := scope.chosen(CategoryOptions).around:
            above = above.filter((above["category"] == around) | (above["other"] == around))
        if above.is_empty():
            return [f"No category here clearly goes with {around or 'another'}."]
        row = above.row(0, named=True)
        return [
            f"Closest are {row['category']} and {row['other']}: they share "
            f"{counted(row['count'], 'basket')}, {number(row['adjusted_lift'])} times what chance would give."
        ]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.findings.heatmap import heatmap

        return heatmap(result) if len(result) else None

    def label(self, scope: Scope) -> str:
        around = scope.chosen(CategoryOptions).around
        return f"Categories around {around}" if around else "Which categories go together"


def level_of(scope: Scope) -> str:
    """The chosen level, or else the coarsest with enough categories, among those that have `around`."""
    chosen, catalog = scope.chosen(CategoryOptions), scope.baskets.catalog
    levels = sorted(scope.baskets.levels, key=is_brand)
    levels = [
        level for level in levels if chosen.around and chosen.around in texts_of(catalog, level)
    ] or levels
    enough = [
        one for one in levels if not is_brand(one) and texts_of(catalog, one).n_unique() >= _ENOUGH_CATEGORIES
    ]
    return chosen.by or (enough[-1] if enough else levels[0])


def _rolled(scope: Scope, level: str) -> tuple[Baskets, Any]:
    from mining.analysis.chance.model import Chance
    from mining.analysis.findings.narrowing import check_level

    check_level(scope.baskets, level, "by")
    rolled = scope.baskets.roll_up(level)
    return rolled, scope.job.run("Counting categories", lambda: Chance.of(rolled))


def _paired(scope: Scope, level: str, top: int, around: str | None, include_charges: bool) -> Result:
    from mining.analysis.findings.categories import category_pairs

    rolled, chance = scope.derived(_rolled, level)
    charges = charges_in(rolled, include_charges)
    return scope.job.run(
        "Testing categories", lambda: category_pairs(rolled, chance, charges, level, top, around)
    )
