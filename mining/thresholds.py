"""What a pattern must satisfy to be listed."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, Self, TypedDict

from mining.core.arguments import expect
from mining.core.docstrings import lists_parameters
from mining.core.options import Many, option, options
from mining.errors import InputError

DEFAULT_SUPPORT = 0.01


class ThresholdKeywords(TypedDict, total=False):
    """The fields of `Thresholds` as keywords, for type checkers."""

    min_support: float | None
    min_count: int | None
    min_confidence: float
    min_lift: float
    min_length: int
    max_length: int | None
    max_consequent: int | None
    min_value: float | None
    contains: Collection[str]
    exclude: Collection[str]
    antecedent: Collection[str]
    consequent: Collection[str]


@lists_parameters()
@options
class Thresholds:
    """All bounds are inclusive. A rule's length and items count both of its sides.

    {parameters}

    >>> Thresholds(min_support=0.02, consequent="beer").least_count(1000)
    20
    """

    min_support: float | None = option(
        None, "Least share of baskets, from 0 to 1. [default: 0.01]", ge=0, le=1
    )
    min_count: int | None = option(None, "Least number of baskets, instead of a share.", ge=0)
    min_confidence: float = option(0.5, "Least confidence of a rule, from 0 to 1.", ge=0, le=1)
    min_lift: float = option(0.0, "Least lift of a rule.", ge=0)
    min_length: int = option(1, "Fewest items in a pattern.", ge=1)
    max_length: int | None = option(None, "Most items in a pattern.", ge=1)
    max_consequent: int | None = option(1, "Most items on the right of a rule.", ge=1)
    min_value: float | None = option(
        None, "Least worth of a pattern, by average item price.", ge=0, allow_inf_nan=False
    )
    contains: Many[str] = option((), "Items that every pattern must hold.")
    exclude: Many[str] = option((), "Items that no pattern may hold.")
    antecedent: Many[str] = option((), "The only items allowed on the left of a rule.")
    consequent: Many[str] = option((), "The only items allowed on the right of a rule.")

    def __post_init__(self) -> None:
        if self.min_support is not None and self.min_count is not None:
            raise InputError("Give min_support or min_count, not both.", "min_count")
        if self.max_length is not None and self.min_length > self.max_length:
            raise InputError("min_length is above max_length.", "min_length")
        if both := [name for name in self.contains if name in self.exclude]:
            raise InputError(f"{both[0]!r} is both required and excluded.", "exclude")

    def changed(self, **changes: Any) -> Self:
        """These thresholds with some replaced. A new count replaces a share, and a new share a count."""
        if changes.keys() & {"min_support", "min_count"}:
            changes = {"min_support": None, "min_count": None} | changes
        return replace(self, **changes)

    def of_itemsets(self) -> Self:
        """These thresholds without those that only rules have."""
        return replace(self, min_confidence=0, min_lift=0, max_consequent=None, antecedent=(), consequent=())

    def covers(self, other: Self, n: int) -> bool:
        """Whether every pattern that passes `other`, among `n` baskets, passes these thresholds too."""
        return (
            self.least_count(n) <= other.least_count(n)
            and self.min_confidence <= other.min_confidence
            and self.min_lift <= other.min_lift
            and self.min_length <= other.min_length
            and (self.max_length or math.inf) >= (other.max_length or math.inf)
            and (self.max_consequent or math.inf) >= (other.max_consequent or math.inf)
            and (self.min_value or 0) <= (other.min_value or 0)
            and set(self.contains) <= set(other.contains)
            and set(self.exclude) <= set(other.exclude)
            and _allows(self.antecedent, other.antecedent)
            and _allows(self.consequent, other.consequent)
        )

    def least_count(self, n: int) -> int:
        """The smallest count, of at least 1, that passes among `n` baskets."""
        if self.min_count is not None or n == 0:
            return max(self.min_count or 1, 1)
        support = DEFAULT_SUPPORT if self.min_support is None else self.min_support
        # The product may be rounded either way, so the defining division has the last word.
        near = max(math.ceil(support * n) - 1, 1)
        return next(count for count in range(near, near + 3) if count / n >= support)


def chosen_thresholds(
    given: object, changes: Mapping[str, Any], usual: Thresholds | None = None
) -> Thresholds:
    """What a call asks for: the thresholds that it was given, or else the usual ones, with its keywords."""
    advice = "Name the setting, such as min_support=0.01 or min_count=50."
    return expect(given, Thresholds, advice, usual or Thresholds()).changed(**changes)


def _allows(side: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """An empty list allows every item."""
    return not side or (bool(other) and set(other) <= set(side))
