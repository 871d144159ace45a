"""When each kind of trip happens."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.intervals import differ_p
from mining.analysis.chance.levels import bonferroni
from mining.analysis.chance.moments import Moments
from mining.analysis.chance.units import units_of
from mining.analysis.comparison.groups import Groups
from mining.baskets import Baskets
from mining.core.sparse import Ints
from mining.slices import Slice

_DAYS = {"": (), "weekday": ("mon-fri",), "weekend": ("sat-sun",)}
_HOURS = {"": None, "mornings": (4, 12), "afternoons": (12, 17), "evenings": (17, 4)}
_SEASONS = {
    "January to March": "1-3",
    "April to June": "4-6",
    "July to September": "7-9",
    "October to December": "10-12",
}
_NOTABLE = 1.25  # How many times as common a kind must be in a time as outside it.


class Timetable(NamedTuple):
    """`counts` is as [kind, time]."""

    labels: list[str]
    counts: Ints


def timetables(baskets: Baskets, kinds: Groups) -> dict[str, Timetable]:
    """By hour, weekday and month, as far as the data has several."""
    found = {}
    for by in ("hour", "weekday", "month"):
        if (
            baskets.has("hour" if by == "hour" else "time")
            and len(times := Groups.of_period(baskets, by)) > 1
        ):
            cells = (kinds.numbers * len(times) + times.numbers)[times.numbers >= 0]
            counts = np.bincount(cells, minlength=len(kinds) * len(times))
            found[by] = Timetable(times.labels, counts.reshape(len(kinds), -1))
    return found


def peaks(baskets: Baskets, kinds: Groups) -> list[str | None]:
    """For each kind, the time in which it stands out most, if that is beyond chance."""
    dated = baskets.info["time"].is_not_null().to_numpy()
    masks = {words: slice.select(baskets)[dated] for words, slice in _times(baskets).items()}
    masks = {words: mask for words, mask in masks.items() if 0 < mask.sum() < len(mask)}
    numbers, units = kinds.numbers[dated], [one[dated] for one in units_of(baskets)]
    inside = np.array([np.bincount(numbers[mask], minlength=len(kinds)) for mask in masks.values()])
    inside = inside.reshape(len(masks), len(kinds))
    totals, trials = np.bincount(numbers, minlength=len(kinds)), inside.sum(axis=1)
    found: list[str | None] = []
    for kind, total in enumerate(totals):
        hits, rest = inside[:, kind], len(numbers) - trials
        notable = hits * rest > _NOTABLE * (total - hits) * trials
        excess = (hits - total * trials / max(len(numbers), 1)) / np.sqrt(trials * rest)
        words = list(masks)[np.where(notable, excess, -np.inf).argmax()] if notable.any() else ""
        sure = words and _p_value(numbers == kind, masks[words], units) <= bonferroni(inside.size)
        found.append(words if sure else None)
    return found


def _times(baskets: Baskets) -> dict[str, Slice]:
    times: dict[str, Slice] = {}
    for day, part in product(_DAYS, _HOURS if baskets.has("hour") else [""]):
        if day or part:
            words = f"{day} {part}".strip() if part else f"{day}s"
            times[words.capitalize()] = Slice(weekdays=_DAYS[day], hours=_HOURS[part])
    return times | {words: Slice(months=[months]) for words, months in _SEASONS.items()}


def _p_value(hits: Any, inside: Any, units: list[Ints]) -> float:
    def totals(numbers: Ints, weights: Any) -> Any:
        return np.bincount(2 * numbers + ~inside, weights, 2 * int(numbers.max()) + 2).reshape(-1, 2)

    clumping = Clumping.of_change([Moments.of(totals(one, hits), totals(one, None)) for one in units], 1)
    counts = [np.array([np.count_nonzero(one)]) for one in (hits & inside, inside, hits & ~inside, ~inside)]
    return differ_p(counts[0], counts[1], counts[2], counts[3], clumping).item()
