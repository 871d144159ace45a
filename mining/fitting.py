"""Saved settings meet other data: what still applies, and what does not."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mining.algorithms import ALGORITHMS
from mining.analysis.registry import ANALYSES, sections
from mining.analysis.scope import Scope
from mining.baskets import Baskets
from mining.core.cache import Cache
from mining.core.job import Job
from mining.core.options import Setting, settings_of
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.settings import Pin, Settings
from mining.slices import Slice
from mining.text.words import listed

_LACKING = {"amount": "prices", "levels": "categories", "hour": "times of day"}


class Misfit(NamedTuple):
    """A `setting` in a `part` of `Settings` that the data cannot meet, and the `value` that it can.

    One that is `serious` changes the question, as when a slice is gone and all baskets count instead.
    """

    part: str
    setting: str
    value: Any
    message: str
    serious: bool = False


def fit(settings: Settings, data: Baskets | Scope) -> tuple[Settings, list[Misfit]]:
    """The settings as far as they apply to baskets as read, or to a study's data, and what did not.

    Pins stay even so: they hold the analyst's notes, and their items may be back next month.
    """
    scope = data if isinstance(data, Scope) else Scope(Dataset.of(data), settings, Job(), Cache())
    whole = scope.under(settings).whole
    misfits = [*_level(settings, whole), *_slice(settings.slice, whole)]
    settings, others = fit_choices(scope.under(_mended(settings, misfits)))
    misfits += others
    if len(whole) and not settings.slice.select(whole).any():
        misfits.append(Misfit("slice", "slice", Slice(), settings.slice.why_empty(whole), True))
        settings = replace(settings, slice=Slice())
    for pin in settings.pins:
        if problem := _pin_problem(pin, there := scope.under(settings.changed(**pin.parts))):
            message = f"The pin {ANALYSES[pin.kind].label(there)} cannot be counted. {problem}"
            misfits.append(Misfit("pins", "pins", settings.pins, message))
    return settings, misfits


def fit_choices(scope: Scope) -> tuple[Settings, list[Misfit]]:
    """`fit` for all but the level, the slice and the pins. It is quick, so a page can do it at every run."""
    settings: Any = scope.settings
    baskets = scope.assortment
    misfits = list(_thresholds(settings, baskets))
    if settings.algorithm not in ALGORITHMS:
        message = f"There is no algorithm called {settings.algorithm!r}."
        misfits.append(Misfit("algorithm", "algorithm", "auto", message))
    for part in sections():
        misfits += _options(part, getattr(settings, part), baskets)
    return _mended(settings, misfits), misfits


def offers(baskets: Baskets, role: str) -> bool:
    """`Baskets.has`, and whether there are receipts at all."""
    return len(baskets) > 0 if role == "receipts" else baskets.has(role)


def roles_needed(chosen: Any) -> list[str]:
    """What the data must offer for the values in an `@options` object."""
    return [
        setting.hints.needs[value]
        for name, setting in settings_of(chosen).items()
        for value in _values(setting, getattr(chosen, name))
        if value in setting.hints.needs
    ]


def require(scope: Scope, roles: Iterable[str]) -> None:
    """Raise an `InputError` that says why, unless the data offers all of these."""
    for role in roles:
        scope.whole if role == "receipts" else scope.baskets.require(role)


def _mended(settings: Settings, misfits: list[Misfit]) -> Settings:
    for part, setting, value, *_ in misfits:
        settings = settings.changed(
            **{part: value if part == setting or isinstance(value, dict) else {setting: value}}
        )
    return settings


def _level(settings: Settings, baskets: Baskets) -> Iterator[Misfit]:
    if settings.level and settings.level not in baskets.levels:
        yield Misfit("level", "level", None, f"The data has no category level {settings.level!r}.", True)


def _slice(slice: Slice, baskets: Baskets) -> Iterator[Misfit]:
    """A condition that no basket meets goes whole. Of one that some meet, the unmet values are just named."""
    usual, days = vars(Slice()), Slice(start=slice.start, end=slice.end)
    if days != Slice() and not _occurs(
        days, baskets
    ):  # One end of a stale range would leave a range that nobody chose.
        message = f"No basket fits the slice's condition: {days.label}."
        yield Misfit("slice", "start, end", {"start": None, "end": None}, message, True)
    for setting, value in vars(slice).items():
        if value == usual[setting] or setting in ("start", "end"):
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
        if gone := [name for name in names if name not in baskets.names]:
            left = tuple(name for name in names if name not in gone)
            serious = setting == "contains" or (setting != "exclude" and not left)
            yield Misfit("thresholds", setting, left, _lacks(map(repr, gone), setting), serious)
    if thresholds.min_value is not None and len(baskets) and not baskets.has("amount"):
        yield Misfit("thresholds", "min_value", None, _lacks(["prices"], "min_value"), True)


def _options(part: str, chosen: Any, baskets: Baskets) -> Iterator[Misfit]:
    """Values that the data lacks go. That changes the question when nothing is left of a choice of names."""
    for name, setting in settings_of(chosen).items():
        if (value := getattr(chosen, name)) == setting.default:
            continue
        hints, values = setting.hints, _values(setting, value)
        known: Any = baskets.names if hints.names_items else hints.among(baskets) if hints.among else None
        gone = {one: repr(one) for one in values if known is not None and one not in known}
        for one in values:
            if one in hints.needs and not offers(baskets, role := hints.needs[one]):
                gone[one] = _LACKING.get(role, role)
        if gone:
            left = tuple(one for one in values if one not in gone) if setting.several else setting.default
            serious = known is not None and not left and not hints.page_only
            yield Misfit(part, name, left, _lacks(gone.values(), name), serious)


def _values(setting: Setting, value: Any) -> tuple[Any, ...]:
    return value if setting.several else (value,)


def _lacks(what: Iterable[str], setting: str) -> str:
    return f"The data has no {listed(what, 'or')}, which the setting {setting} asks for."


def _pin_problem(pin: Pin, scope: Scope) -> str:
    settings: Any = scope.settings
    if misfit := next(_level(settings, scope.whole), None):
        return misfit.message
    if misfit := next((one for one in fit_choices(scope)[1] if one.part in pin.parts), None):
        return misfit.message
    own = vars(pin.parts[pin.kind]).values() if pin.kind in pin.parts else ()
    slices = [one for one in (pin.view.slice, *own) if isinstance(one, Slice)]
    empty = [slice.label for slice in slices if not _occurs(slice, scope.whole)]
    return f"No basket is in {listed(empty, 'or')}." if empty else ""
