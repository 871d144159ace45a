"""Saved settings meet other data: what still applies, and what does not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from mining.algorithms import ALGORITHMS
from mining.baskets import UNCATEGORISED, Baskets
from mining.errors import InputError
from mining.settings import Pin, Settings
from mining.slices import Slice
from mining.text.words import listed


class Misfit(NamedTuple):
    """A `setting` in a `part` of `Settings` that the data cannot meet, and the `value` that it can.

    One that is `serious` changes the question, as when a slice is gone and all baskets count instead.
    """

    part: str
    setting: str
    value: Any
    message: str
    serious: bool = False


def fit(settings: Settings, baskets: Baskets) -> tuple[Settings, list[Misfit]]:
    """The settings as far as they apply to `baskets`, as read, and what did not.

    Pins stay even so: they hold the analyst's notes, and their items may be back next month.
    """
    misfits = list(_level(settings, baskets))
    counted = baskets if misfits else baskets.roll_up(settings.level)
    misfits += [
        *_slice(settings.slice, baskets),
        *_thresholds(settings, counted),
        *_methods(settings, counted),
    ]
    for part, setting, value, *_ in misfits:
        changed = value if part == setting else replace(getattr(settings, part), **{setting: value})
        settings = replace(settings, **{part: changed})
    if len(baskets) and not settings.slice.select(baskets).any():
        misfits.append(Misfit("slice", "slice", Slice(), settings.slice.why_empty(baskets), True))
        settings = replace(settings, slice=Slice())
    for pin in settings.pins:
        if problem := _pin_problem(pin, baskets):
            misfits.append(
                Misfit("pins", "pins", settings.pins, f"The pin {pin.label} cannot be counted. {problem}")
            )
    return settings, misfits


def _level(settings: Settings, baskets: Baskets) -> Iterator[Misfit]:
    if settings.level and settings.level not in baskets.levels:
        yield Misfit("level", "level", None, f"The data has no category level {settings.level!r}.", True)


def _slice(slice: Slice, baskets: Baskets) -> Iterator[Misfit]:
    """A condition that no basket meets goes whole. Of one that some meet, the unmet values are just named."""
    usual = vars(Slice())
    for setting, value in vars(slice).items():
        if value == usual[setting]:
            continue
        if not _occurs(_only(setting, value), baskets):
            message = f"No basket fits the slice's condition: {_only(setting, value).label}."
            yield Misfit("slice", setting, usual[setting], message, True)
        elif setting in ("windows", "stores", "attributes"):
            for one in value:
                if not _occurs(part := _only(setting, [one]), baskets):
                    yield Misfit(
                        "slice", setting, value, f"No basket fits a part of the slice: {part.label}."
                    )


def _only(setting: str, value: Any) -> Slice:
    return Slice(**{setting: value})


def _occurs(slice: Slice, baskets: Baskets) -> bool:
    try:
        return bool(slice.select(baskets).any())
    except InputError:
        return False


def _thresholds(settings: Settings, baskets: Baskets) -> Iterator[Misfit]:
    if (thresholds := settings.thresholds) is None:
        return
    for setting in ("contains", "exclude", "antecedent", "consequent"):
        names = getattr(thresholds, setting)
        if gone := _absent(names, baskets.names):
            left = tuple(name for name in names if name not in gone)
            serious = setting == "contains" or (setting != "exclude" and not left)
            message = f"The data has no {listed(map(repr, gone), 'or')}, which the setting {setting} names."
            yield Misfit("thresholds", setting, left, message, serious)
    if thresholds.min_value is not None and not baskets.has("amount"):
        yield Misfit("thresholds", "min_value", None, "The data has no prices for a minimum value.", True)


def _methods(settings: Settings, baskets: Baskets) -> Iterator[Misfit]:
    if settings.algorithm not in ALGORITHMS:
        yield Misfit(
            "algorithm", "algorithm", "auto", f"There is no algorithm called {settings.algorithm!r}."
        )
    if settings.findings.order == "extra_sales" and not baskets.has("amount"):
        yield Misfit("findings", "order", "extra_baskets", "The data has no prices to order findings by.")
    if settings.findings.hide_same_category and not baskets.levels:
        yield Misfit(
            "findings", "hide_same_category", False, "The data has no categories to hide findings by."
        )


def _pin_problem(pin: Pin, baskets: Baskets) -> str:
    if pin.level and pin.level not in baskets.levels:
        return f"The data has no category level {pin.level!r}."
    known = baskets.catalog[pin.level].alias("item").fill_null(UNCATEGORISED) if pin.level else baskets.names
    if gone := _absent(pin.names, known):
        return f"The data has no {listed(map(repr, gone), 'or')}."
    if pin.by:
        from mining.analysis.comparison import groupings

        return "" if pin.by in groupings(baskets) else f"The data cannot be divided by {pin.by!r}."
    empty = [slice.label for slice in (pin.first, pin.second) if slice and not _occurs(slice, baskets)]
    return f"No basket is in {listed(empty, 'or')}." if empty else ""


def _absent(names: tuple[str, ...], known: pl.Series) -> list[str]:
    return [name for name in names if name not in known]
