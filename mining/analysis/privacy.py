"""What a report may say of a column's values without singling anyone out."""

from dataclasses import is_dataclass, replace

from mining.analysis.derived import is_derived, kind_of
from mining.baskets import Baskets
from mining.slices import Slice, texts
from mining.text.words import counted

# An attribute with more values than this may be a name, an email address or a card number.
_MOST_HARMLESS_VALUES = 100


def discreet(slice: Slice, baskets: Baskets) -> Slice:
    """A slice for its label alone: values that may single out a person or a receipt are only counted."""
    shown: list[tuple[str, str]] = []
    for column, values in slice.values.items():
        hidden = [f"({counted(len(values), 'value')} withheld)"]
        shown += [(column, value) for value in (hidden if identifies(column, baskets) else values)]
    return replace(slice, attributes=shown)  # type: ignore[arg-type]


def identifies(column: str, baskets: Baskets) -> bool:
    """Whether a column's values may be those of one customer or one receipt each."""
    if column not in baskets.info.columns or is_derived(column, baskets):
        return kind_of(column) is None
    if column in ("basket", "customer"):
        return True
    people = baskets.info["customer"].n_unique() if baskets.has("customer") else len(baskets)
    return texts(baskets.info, column).n_unique() > min(_MOST_HARMLESS_VALUES, people / 2)


def names_customers(chosen: object) -> bool:
    """Whether some slice or grouping within these settings goes by the customers' ids."""
    if isinstance(chosen, Slice):
        return "customer" in chosen.values
    if is_dataclass(chosen):
        return getattr(chosen, "by", None) == "customer" or any(map(names_customers, vars(chosen).values()))
    return isinstance(chosen, tuple) and any(map(names_customers, chosen))
