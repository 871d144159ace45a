"""What the user chooses about findings."""

from typing import Literal

from mining.core.options import option, options

Order = Literal["interest", "extra_baskets", "extra_sales", "strength"]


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
