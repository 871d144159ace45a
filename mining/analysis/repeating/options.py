"""What can be chosen about repeats, first orders and lists of customers."""

from mining.analysis.overview.item_tables import category_names
from mining.core.options import Many, option, options

_WITHIN = "Days within which a return counts. By default, as many as suit the data."


@options
class RepeatOptions:
    category: Many[str] = option((), "List only the items of this category.", among=category_names)
    within: int | None = option(None, _WITHIN, label="Within days", ge=1)


@options
class FirstOrderOptions:
    within: int | None = option(None, _WITHIN, label="Within days", ge=1)
    flow: bool = option(False, "Count customers by the main item of their first order and of their second.")


@options
class ListOptions:
    bought: Many[str] = option((), "An item that they have bought.", label="Who bought", names_items=True)
    never: Many[str] = option((), "An item that they have never bought.", label="But never", names_items=True)
    overdue: bool = option(
        False,
        "Only those who have gone without it for much longer than they usually do.",
        label="Only the overdue",
        needs={True: "time"},
    )
