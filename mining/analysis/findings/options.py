"""What the user chooses about findings. Saved settings and `--help` read this, so it imports little."""

from typing import Literal

from mining.core.options import option, options

Order = Literal["interest", "extra_baskets", "extra_sales", "strength"]


@options
class FindingOptions:
    """Which findings to list, and in what order. None of these changes what holds up."""

    top: int = option(20, "Most findings to list.", ge=1)
    order: Order = option("interest", "What comes first: interest, extra_baskets, extra_sales or strength.")
    per_item: int = option(3, "Most findings in which one item may appear.", ge=1)
    sets: Literal["all", "pairs", "triples"] = option("all", "List all findings, only pairs or only triples.")
    hide_same_category: bool = option(False, "Leave out items that share their finest category.")
    hide_variants: bool = option(False, "Leave out sizes, colours and designs of one product.")
    what_if: float = option(
        5.0, "Percentage points more of the leading item's baskets that take the attached item.", ge=0, le=100
    )
