"""What the user chooses about moves."""

import re
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator

from mining.core.options import Many, option, options
from mining.errors import InputError
from mining.slices import Slice
from mining.text.rules import arrow


@options
class Terms:
    """What makes a pinned finding a move."""

    add_on: str | None = option(None, "Which of its items to sell more of. [default: the last]")
    points: float | None = option(None, "The assumption, as in `Move`.", ge=0, le=100)
    start: date | None = option(None, "The day on which the move was, or will be, made.")


@options
class Move:
    """Sell the `add_on` to more of the baskets that hold the `anchor`, which is one item or two.

    `points` is the assumption: how many more in 100 of those baskets take the add-on. `start` is the day on
    which it is made. `level` and `slice` count it in other baskets than the rest, and a level "" is products.

    >>> str(Move("pasta", "sauce", points=3, start="2024-05-06"))
    'pasta → sauce'
    """

    anchor: Many[str]
    add_on: str
    points: float | None = option(None, "The assumption. [default: what better stores reach]", ge=0, le=100)
    start: date | None = option(None, "The day on which the move was, or will be, made.")
    level: str | None = option(None, "The category level that the names belong to.")
    slice: Slice | None = option(None, "The baskets that it is for.")

    if TYPE_CHECKING:

        def __init__(self, anchor: str | tuple[str, ...] | list[str], add_on: str, **terms: Any) -> None: ...

    def __post_init__(self) -> None:
        if len(self.anchor) not in (1, 2) or len(set(self.items)) < len(self.items):
            raise InputError("A move has an anchor of one or two items, and another item as its add-on.")

    def __str__(self) -> str:
        return arrow(self.anchor, [self.add_on])

    @property
    def items(self) -> tuple[str, ...]:
        return (*self.anchor, self.add_on)


def move_of(pin: Any) -> Move | None:
    """The move that a `Pin` is, if it is a finding."""
    if pin.kind != "finding":
        return None
    items, terms = pin.view.finding.items, pin.terms
    if len(set(items)) != len(items) or len(items) not in (2, 3):
        return None
    add_on = terms.add_on if terms.add_on in items else items[-1]
    anchor = [item for item in items if item != add_on]
    where = {"level": pin.level or "", "slice": pin.view.slice}
    return Move(anchor, add_on, points=terms.points, start=terms.start, **where)


def _moves(given: Any) -> Any:
    def move(one: Any) -> Any:
        sides = re.split(r"\s*(?:->|→)\s*", one.strip()) if isinstance(one, str) else one
        if not isinstance(sides, list | tuple):
            return one
        if len(sides) != 2:
            raise InputError(f"Write a move as 'pasta -> sauce', not as {one!r:.80}.", "move")
        return Move(*sides)

    return [move(one) for one in (given if isinstance(given, list | tuple) else [given])]


@options
class MoveOptions:
    move: Annotated[tuple[Move, ...], BeforeValidator(_moves)] = option(
        (), "An anchor and its add-on, such as 'pasta -> sauce', in place of the pinned findings."
    )
    scale: float = option(
        1.0,
        "How many times larger the whole business is than this data, such as 40 for a panel of 1 in 40.",
        label="Scale up by",
        ge=0.001,
        le=1e6,
    )
    top: int = option(5, "Most moves to propose when none is given or pinned.", ge=1, le=100)
