"""Joining two sets of changes that were made to the same settings."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from mining.settings import Pin, Settings


def merged(base: Settings, ours: Settings, theirs: Settings) -> tuple[Settings, bool]:
    """`base` with the changes of both, and whether any clashed. Where they do, theirs stands.

    >>> both, clashed = merged(Settings(), Settings(title="May"), Settings(level="aisle"))
    >>> both.title, both.level, clashed
    ('May', 'aisle', False)
    """
    parts, clashes = _joined(*(_parts(settings) for settings in (base, ours, theirs)))
    order = [[pin.key for pin in settings.pins] for settings in (base, ours, theirs)]
    reordered = order[1] != order[0] and [key for key in order[2] if key in order[0]] == order[0]
    keys = dict.fromkeys(order[1] + order[2] if reordered else order[2] + order[1])
    pins = tuple(pin for key in keys if (pin := parts.pop(key)))
    others = {name: part for name, part in parts.items() if isinstance(name, str)}
    return replace(ours, **others, pins=pins, tabs={**theirs.tabs, **ours.tabs}), clashes


def _parts(settings: Settings) -> dict[Hashable, Any]:
    """Each pin is a part of its own. Which tabs are open is nobody's work."""
    pins: dict[Hashable, Pin] = {pin.key: pin for pin in settings.pins}
    return {**{name: part for name, part in vars(settings).items() if name not in ("pins", "tabs")}, **pins}


def _joined(*sides: dict[Hashable, Any]) -> tuple[dict[Hashable, Any], bool]:
    joined, clashes = {}, False
    for name in {name for side in sides for name in side}:
        base, ours, theirs = (side.get(name) for side in sides)
        joined[name] = ours if theirs == base else theirs
        clashes |= base != ours and base != theirs and ours != theirs
    return joined, clashes
