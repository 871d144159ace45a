"""What the user chooses about itemsets, rules and their network."""

import math
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from mining.core.options import Many, option, options
from mining.errors import InputError
from mining.measures import COLUMNS

Kind = Literal["frequent", "closed", "maximal"]

_FIRST = ("lift", "adjusted_lift", "confidence", "support", "count")
_MEASURE: dict[str, Any] = {
    "words": {name: COLUMNS[name].label for name in (*_FIRST, *COLUMNS)},
    "needs": {"adjusted_lift": "receipts"},
}


def _bounds(given: Any) -> Any:
    def bound(text: str) -> list[str | None]:
        name, _, ends = text.partition("=")
        least, _, most = ends.partition("..")
        return [name, least or None, most or None]

    return (
        [bound(one) if isinstance(one, str) else one for one in given] if isinstance(given, list) else given
    )


def _measures(given: Any) -> Any:
    texts = given if isinstance(given, list | tuple) else [given]
    names = [name.strip() for text in texts for name in str(text).split(",")]
    return [name for name in COLUMNS if name != "count"] if "all" in names else names


def _check_measures(setting: str, names: Iterable[str]) -> None:
    if unknown := [name for name in names if name not in COLUMNS]:
        raise InputError(f"There is no measure called {unknown[0]!r}.", setting, list(COLUMNS))


def check_limit(name: str, least: float | None, most: float | None) -> None:
    """Refuse a filter on a measure that no rule of any data could pass."""
    label, ends = COLUMNS[name].label, [end for end in (least, most) if end is not None]
    if any(map(math.isnan, ends)):
        raise InputError(f"A limit on {label} must be a number.", "bounds")
    if COLUMNS[name].format.endswith("%") and not all(0 <= end <= 1 for end in ends):
        raise InputError(f"{label} is a share: from 0 to 1, or 0% to 100%.", "bounds")
    if name in ("lift", "count") and min(ends, default=0) < 0:
        raise InputError(f"{label} cannot be below 0.", "bounds")
    if ends != sorted(ends):
        raise InputError(f"The lower limit on {label} is above the upper one.", "bounds")


def _items(help: str, label: str) -> Any:
    return option((), help, label=label, names_items=True)


@options
class RuleFilter:
    """A rule passes when it meets every condition that is set."""

    left: Many[str] = _items("The left side holds any of these items.", "Baskets with")
    right: Many[str] = _items("The right side holds any of these items.", "also hold")
    anywhere: Many[str] = _items("The rule holds all of these items.", "Holds all of, on either side")
    without: Many[str] = _items("The rule holds none of these items.", "Holds none of")
    bounds: Annotated[tuple[tuple[str, float | None, float | None], ...], BeforeValidator(_bounds)] = option(
        (), "A measure with its least and greatest value, both included, such as lift=2..5 or jaccard=0.1.."
    )
    hide_redundant: bool = option(
        False, "Leave out a rule if a simpler one is as confident.", label="Hide redundant rules"
    )
    hide_unconfirmed: bool = option(
        False,
        "Leave out a rule that luck, basket size, store range or season could explain.",
        label="Hide rules that fail the test against chance",
        needs={True: "receipts"},
    )

    @property
    def items(self) -> tuple[str, ...]:
        """The items that rules are asked to hold."""
        return tuple(dict.fromkeys([*self.left, *self.right, *self.anywhere]))


@options
class RuleOptions(RuleFilter):
    kind: Kind | None = option(None, "Which itemsets the rules split. [default: frequent]", label="Itemsets")
    sort: str = option("lift", "The measure, or count, to rank by.", label="Rank by", **_MEASURE)
    measure: Annotated[tuple[str, ...], BeforeValidator(_measures)] = option(
        (), "More columns: names of measures, or all.", label="Measures to show and limit", **_MEASURE
    )
    x: str = option(
        "support", "The scatter plot's measure across.", label="Across", page_only=True, **_MEASURE
    )
    y: str = option("confidence", "The scatter plot's measure up.", label="Up", page_only=True, **_MEASURE)
    dots: Literal[1_000, 10_000, 50_000] = option(
        1_000, "Most rules in the scatter plot.", label="Most dots", page_only=True
    )
    best: int | None = option(
        None,
        "Find this many rules that are furthest beyond chance, with no support to guess.",
        label="Only the best",
        ge=1,
        le=10_000,
    )

    def __post_init__(self) -> None:
        for setting in ("sort", "x", "y"):
            _check_measures(setting, [getattr(self, setting)])
        _check_measures("measure", self.limited)

    @property
    def limited(self) -> tuple[str, ...]:
        """The measures that were asked for or have a limit."""
        return tuple(dict.fromkeys([*self.measure, *(name for name, *_ in self.bounds)]))


@options
class ItemsetOptions:
    kind: Kind | None = option(
        None,
        "Which itemsets to list: all frequent ones, closed ones (no item can be added without losing a "
        "basket) or maximal ones (none can be added without falling below the support). [default: frequent]",
    )
    sort: Literal["count", "support", "length"] = option("count", "What comes first.", label="Rank by")


@options
class OneRuleOptions:
    left: Many[str] = _items("The items on the left of the rule.", "Baskets with")
    right: Many[str] = _items("The items on the right of the rule.", "also hold")
    receipts: bool = option(
        True, "List the receipts that follow the rule, or else the others.", page_only=True
    )


@options
class NetworkOptions:
    top: int | None = option(
        None, "Most rules to draw. [default: up to 50, as fit one screen]", label="Rules", ge=1, le=1000
    )
    focus: str | None = option(
        None, "Draw the rules that hold this item.", label="Focus on", names_items=True
    )
    colour: str | None = option(
        None,
        "A category level, or else communities: groups of items that the drawn rules tie together.",
        label="Colour by",
        among=lambda baskets: baskets.levels,
        page_only=True,
    )
    untangle: bool = option(
        True, "Skip rules that add little to a simpler one, and long variations on a few items."
    )
