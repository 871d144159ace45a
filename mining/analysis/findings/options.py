"""What the user chooses about findings."""

from typing import Literal

import polars as pl

from mining.baskets import Baskets
from mining.core.options import Many, option, options

Order = Literal["interest", "extra_baskets", "extra_sales", "strength"]
Verdict = Literal["any", "same_trip", "same_people"]


def levels_in(baskets: Baskets) -> list[str]:
    return baskets.levels


def texts_of(catalog: pl.DataFrame, name: str) -> pl.Series:
    """A column of the catalog as text, and under a plain name, as Polars may take a user's for a pattern."""
    return catalog[name].alias("text").cast(pl.String)


def categories_in(baskets: Baskets) -> list[str]:
    """The categories of all levels, the coarsest level first."""
    return _distinct([texts_of(baskets.catalog, level).sort() for level in reversed(baskets.levels)])


def _names_in(baskets: Baskets) -> list[str]:
    return _distinct([texts_of(baskets.catalog, name) for name in baskets.catalog.columns])


def _distinct(texts: list[pl.Series]) -> list[str]:
    return pl.concat(texts).drop_nulls().unique(maintain_order=True).to_list() if texts else []


@options
class FindingOptions:
    """Which findings to list, and in what order. None of these changes what holds up."""

    top: int = option(20, "Most findings to list.", label="Findings to show", ge=1)
    order: Order = option(
        "interest",
        "What comes first: interest (both common and strong), extra_baskets (the most above chance), "
        "extra_sales (an estimate of what those are worth), or strength (the most times chance, by the "
        "low end of the interval).",
        label="Order by",
        needs={"extra_sales": "amount"},
    )
    per_item: int = option(
        3, "Most findings in which one item may appear.", label="Most findings for one item", ge=1
    )
    sets: Literal["all", "pairs", "triples"] = option(
        "all",
        "List all findings, only pairs, or only triples, which say more than their pairs.",
        label="Show",
    )
    hide_same_category: bool = option(
        False,
        "Leave out items that share their finest category.",
        label="Hide items of the same category",
        needs={True: "levels"},
    )
    hide_variants: bool = option(
        False, "Leave out sizes, colours and designs of one product.", label="Hide variants of one product"
    )
    what_if: float | None = option(
        None,
        "A flat assumption: percentage points more of the leading item's baskets take the attached item.",
        label="What if: + points",
        ge=0,
        le=100,
    )
    involving: Many[str] = option(
        (), "Only findings with one of these items, or an item of one of these categories.", among=_names_in
    )
    across: str | None = option(
        None, "Only findings whose items all lie in different categories of this level.", among=levels_in
    )
    search: str = option("", "Only findings with all of these words in their names, codes or categories.")
    verdict: Verdict = option(
        "any",
        "Only findings that are shown to be one trip (same_trip), or just the same people (same_people).",
        label="One trip, or the same people",
        words={"any": "Either", "same_trip": "One trip", "same_people": "Same people"},
        needs={"same_trip": "customer", "same_people": "customer"},
    )
    fold_bundles: bool = option(
        True,
        "Show one card for a family of items, in place of its pairs.",
        label="Fold bundles",
        page_only=True,
    )
