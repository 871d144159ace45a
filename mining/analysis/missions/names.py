"""Names for the kinds of trip: those that they get from their goods, and those that people give them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np

from mining.errors import InputError
from mining.measures import Floats
from mining.slices import Slice
from mining.text.words import listed, shortened

OTHER, STOCK_UP = "Other trips", "Stock-up"
_TYPICAL, _LONGEST = 5, 46
_MINOR = 0.25  # Goods that say less than this share of what the first does are not in the name.
# A stock-up is the largest kind, this large outright and against the mean, and buys a little of everything.
_STOCK_UP_ITEMS, _STOCK_UP_TIMES, _STOCK_UP_DIVERGENCE = 8, 1.5, 0.2


def describe(
    tastes: Floats, usual: Floats, sizes: Floats, mean_size: float, goods: Sequence[str]
) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """Each kind's name, and the goods that do most to set it apart."""
    names: list[str] = []
    typical = []
    for weights, size in zip(tastes * np.log(tastes / usual), sizes, strict=True):
        top = [group for group in np.argsort(-weights, kind="stable")[:_TYPICAL] if weights[group] > 0]
        typical.append(tuple(goods[group] for group in top))
        words = [_readable(name) for name in typical[-1]]
        is_pair = len(top) > 1 and weights[top[1]] >= _MINOR * weights[top[0]]
        least = 2 if is_pair and len(" + ".join(words[:2])) <= _LONGEST else 1
        tries = [" + ".join(words[:count]) for count in range(least, len(words) + 1)]
        is_large = size == sizes.max() and size >= max(_STOCK_UP_ITEMS, _STOCK_UP_TIMES * mean_size)
        if is_large and weights.sum() < _STOCK_UP_DIVERGENCE:
            tries.insert(0, STOCK_UP)
        names.append(next((name for name in tries if name not in (*names, OTHER)), f"Kind {len(names) + 1}"))
    return tuple(names), tuple(typical)


def renamed(names: Sequence[str], given: Iterable[tuple[str, str]] | Mapping[str, str]) -> list[str]:
    """The names after `given` is applied. One for a kind that this data lacks is passed over.

    >>> renamed(["Milk + Bread", "Stock-up"], {"Milk + Bread": "Top-up", "Fuel": "Petrol"})
    ['Top-up', 'Stock-up']
    """
    new = dict(given)
    result = [" ".join(str(new.get(name, "")).split()) or name for name in names]
    if twice := sorted({name for name in result if result.count(name) > 1}):
        raise InputError(f"Two kinds of trip cannot both be called {listed(twice)}.", "trip_names")
    return result


def with_name(settings: Any, found: Sequence[str], column: str, kind: str, name: str) -> Any:
    """The settings with a `kind` among those `found` renamed, also in each slice and pin that names it."""
    given = {**dict(settings.trip_names), kind: name}
    old, new = (renamed(found, names)[found.index(kind)] for names in (settings.trip_names, given))
    kept = {own: other for own, other in (given | {kind: new}).items() if own != other}
    return replace(_respelled(settings, column, old, new), trip_names=kept)


def _respelled(part: Any, column: str, old: str, new: str) -> Any:
    if isinstance(part, Slice):
        values = part.values.get(column, [])
        return part.having(column, *(new if one == old else one for one in values)) if old in values else part
    if is_dataclass(part) and not isinstance(part, type):
        changed = {name: _respelled(one, column, old, new) for name, one in vars(part).items()}
        return part if changed == vars(part) else replace(part, **changed)
    return tuple(_respelled(one, column, old, new) for one in part) if type(part) is tuple else part


def _readable(name: str) -> str:
    """Without the category that tells namesakes apart, and without shouting."""
    name = " ".join((name.partition(" (")[0] or name).split())
    return shortened(name.capitalize() if name.isupper() else name, _LONGEST)
