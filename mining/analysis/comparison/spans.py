"""Where a hot spot may lie: a run of hours, weekdays or months, or a store or two."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mining.analysis.comparison.groups import Groups
from mining.baskets import Baskets
from mining.slices import DAY_KEYS, Slice

# A span with more of the baskets than this is the rule, and no longer the exception.
_MOST_SHARE = 0.8
_MOST_STORES = 200
# Among so few stores, a second one with the same habit is much of the rest and would hide the first.
_FEW_STORES = 10


@dataclass(frozen=True, eq=False)
class Division:
    """The baskets divided `by` one thing. `members[span, group]` is 1 for the groups in each of `slices`."""

    by: str
    groups: Groups
    slices: list[Slice]
    members: sparse.csr_array

    def sums(self, by_group: NDArray[Any]) -> NDArray[Any]:
        """Figures as [group, column], summed to [span, column]."""
        return self.members @ by_group

    def sides(self, span: int, baskets: NDArray[Any] | slice = slice(None)) -> NDArray[Any]:
        """For these baskets or else all: 0 inside the span, 1 outside it, and -1 where that is unknown."""
        starts, sides = self.members.indptr, np.append(np.ones(len(self.groups), np.int32), -1)
        sides[self.members.indices[starts[span] : starts[span + 1]]] = 0
        return sides[self.groups.numbers[baskets]]


def divisions(baskets: Baskets) -> list[Division]:
    """Each way to divide these baskets that leaves something to compare."""
    ways = [_division(baskets, by, spans) for by, (role, spans) in _SPANS.items() if baskets.has(role)]
    return [way for way in ways if way.slices]


def rhythms_of(baskets: Baskets) -> dict[str, NDArray[Any]]:
    """Each basket's group, with 0 for unknown, for each thing that an item's demand may follow."""
    periods = [by for by in ("hour", "day", "year-month") if baskets.has("hour" if by == "hour" else "time")]
    rhythms = {by: Groups.of_period(baskets, by) for by in periods}
    rhythms |= {"store": Groups.of(baskets, "store")} if baskets.has("store") else {}
    return {by: groups.numbers + 1 for by, groups in rhythms.items()}


def _division(
    baskets: Baskets, by: str, spans: Callable[[Groups], Iterator[tuple[Slice, list[Any]]]]
) -> Division:
    groups = Groups.of_stores(baskets, _MOST_STORES) if by == "store" else Groups.of_period(baskets, by)
    places, sizes = {value: at for at, value in enumerate(groups.values)}, groups.total()
    slices, members = [], []
    for slice, values in spans(groups):
        inside = [places[value] for value in values if value in places]
        # A run that begins or ends with no trade repeats a shorter one.
        if values[0] in places and values[-1] in places and sizes[inside].sum() <= _MOST_SHARE * sizes.sum():
            slices.append(slice)
            members.append(np.bincount(inside, minlength=len(groups)))
    return Division(
        by, groups, slices, sparse.csr_array(np.array(members, np.int32).reshape(len(slices), len(groups)))
    )


def _runs(cycle: list[Any], longest: int) -> Iterator[list[Any]]:
    return (
        (cycle * 2)[first : first + length] for length in range(1, longest + 1) for first in range(len(cycle))
    )


def _stores(groups: Groups) -> Iterator[tuple[Slice, list[Any]]]:
    stores = groups.values.drop_nulls()
    for size in (1, 2) if 4 <= len(stores) <= _FEW_STORES else (1,):
        yield from ((Slice(stores=some), list(some)) for some in combinations(stores, size))


_SPANS: dict[str, tuple[str, Callable[[Groups], Iterator[tuple[Slice, list[Any]]]]]] = {
    "hour": ("hour", lambda _: ((Slice(hours=(run[0], run[-1] + 1)), run) for run in _runs([*range(24)], 8))),
    "weekday": ("time", lambda _: ((Slice(weekdays=tuple(run)), run) for run in _runs([*DAY_KEYS], 5))),
    "month": ("time", lambda _: ((Slice(months=tuple(run)), run) for run in _runs([*range(1, 13)], 6))),
    "store": ("store", _stores),
}
