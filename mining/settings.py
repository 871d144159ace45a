"""Everything that an analyst has chosen, as one versioned file that fits next month's data too."""

import json
import math
from collections.abc import Hashable, Mapping
from dataclasses import fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self

import pydantic
from pydantic_core import ArgsKwargs

from mining.analysis.figures import Figures
from mining.analysis.moves.options import Terms
from mining.analysis.registry import analysis_named, sections
from mining.analysis.scope import Basics
from mining.core.options import explain, option, options, settings_of
from mining.errors import InputError
from mining.slices import Slice
from mining.thresholds import Thresholds

FORMAT = "basketlens settings"
VERSION = 2
MOST_BYTES = 5_000_000

# Pins may be written with these names, as version 1 files do, and each kind takes those that it has.
_PLAIN_NAMES = {"antecedent": "left", "consequent": "right"} | {
    name: name for name in ("items", "by", "first", "second")
}


def _class_of(name: str, defaults: Mapping[str, tuple[Any, Any]]) -> Any:
    """An `@options` class with a field for each name, given its type and default."""
    body: dict[str, Any] = {part: option(default, "") for part, (_, default) in defaults.items()}
    annotations = {part: kind for part, (kind, _) in defaults.items()}
    return options(type(name, (), body | {"__annotations__": annotations, "__module__": __name__}))


Sections: Any = _class_of("Sections", {name: (cls, cls()) for name, cls in sections().items()})
# The parts of the settings that a pin was made under. For one that is None, the report's applies.
View: Any = _class_of(
    "View",
    {
        name: (cls | None, None)
        for name, cls in {"slice": Slice, "thresholds": Thresholds, **sections()}.items()
    },
)


@options
class Pin:
    """Something to show in the report: an analysis, with the level, slice and options in which it was seen.

    Further keywords are `slice`, `thresholds`, and the options of that analysis. A finding is also a move,
    whose `terms` may give its `add_on`, `points` and `start`.

    >>> Pin("finding", items=["pasta", "sauce"], slice=Slice(weekdays="sat")).view.finding.items
    ('pasta', 'sauce')
    """

    kind: str
    level: str | None = option(None, "The category level that the names belong to, or else products.")
    view: View = option(View(), "The slice, thresholds and options.")
    note: str = option("", "The analyst's remark.")
    terms: Terms = option(Terms(), "A finding's direction, assumption and start as a move.")
    then: Figures | None = option(None, "The figures that it had when it was pinned.")

    if TYPE_CHECKING:

        def __init__(self, kind: str, **about: Any) -> None: ...

    @pydantic.model_validator(mode="before")
    @classmethod
    def _gather(cls, given: Any) -> Any:
        if isinstance(given, ArgsKwargs):
            return ArgsKwargs(
                (), _with_view(dict(zip(["kind"], given.args, strict=False)) | (given.kwargs or {}))
            )
        return _with_view(given) if isinstance(given, dict) else given

    def __post_init__(self) -> None:
        own = getattr(self.view, self.kind, None)
        if not all(getattr(own, name, None) for name in analysis_named(self.kind).pin_needs):
            raise InputError(f"A pinned {self.kind} does not say what it is about.")

    @property
    def parts(self) -> dict[str, Any]:
        """The parts of the settings that it fixes."""
        return {"level": self.level} | {name: part for name, part in vars(self.view).items() if part}

    @property
    def key(self) -> Hashable:
        """Equal for pins of the same thing, whatever their notes, figures and the order of their names."""
        parts = self.parts
        own = vars(parts.pop(self.kind)).values() if self.kind in parts else ()
        return self.kind, *parts.items(), *(frozenset(one) if isinstance(one, tuple) else one for one in own)


def _with_view(given: dict[str, Any]) -> dict[str, Any]:
    """The fields of a pin, from keywords that say plainly what it is about."""
    if "view" in given or not isinstance(kind := given.get("kind"), str):
        return given
    about = dict(given)
    pin = {field.name: about.pop(field.name) for field in fields(Pin) if field.name in about}
    view: dict[str, Any] = {name: about.pop(name) for name in ("slice", "thresholds") if name in about}
    if kind == "comparison":
        pin["kind"] = kind = "across" if about.get("by") else "two_slices"
    if kind == "two_slices" and about.get("first") is not None:
        view.setdefault("slice", Slice())
    if own := analysis_named(kind).options:
        named = {_PLAIN_NAMES.get(name, name): value for name, value in about.items()}
        foreign = set(_PLAIN_NAMES.values()) - set(settings_of(own))
        view[kind], about = {name: value for name, value in named.items() if name not in foreign}, {}
    return pin | about | {"view": view}


@options
class Settings(Sections, Basics):
    """Every choice in a study. Each analysis with options has a field of its name, such as `findings`.

    No part of it is a path, so applying a file from someone else opens no other file.

    >>> Settings(level="aisle").changed(findings={"top": 5}).to_address()
    '{"level":"aisle","findings":{"top":5}}'
    """

    tabs: Mapping[str, str] = option({}, "The open tab of each page.")
    pins: tuple[Pin, ...] = option((), "What the report shows, in order.")
    title: str = option("", "The report's title.")
    notes: str = option("", "The report's opening words.")

    def __post_init__(self) -> None:
        # A thing is pinned once: in its first place, with its last note.
        object.__setattr__(self, "pins", tuple({pin.key: pin for pin in self.pins}.values()))

    def changed(self, **parts: Any) -> Self:
        """With some parts replaced. A dict changes only those of a part's own settings that it names."""
        for name, value in parts.items():
            if name == "thresholds" and isinstance(value, dict):
                parts[name] = (self.thresholds or Thresholds()).changed(**value)
            elif name == "tabs":
                parts[name] = {**self.tabs, **value}
            elif isinstance(value, dict) and hasattr(
                part := getattr(self, name, None), "__pydantic_fields__"
            ):
                parts[name] = replace(part, **value)  # type: ignore[type-var]
        return replace(self, **parts)

    def has(self, pin: Pin) -> bool:
        return pin.key in {other.key for other in self.pins}

    def pinned(self, pin: Pin) -> Self:
        """With the pin at the end or, if it is there already, in its place with its new note."""
        return replace(self, pins=(*self.pins, pin))

    def unpinned(self, pin: Pin) -> Self:
        return replace(self, pins=tuple(other for other in self.pins if other.key != pin.key))

    def moved(self, pin: Pin, steps: int) -> Self:
        """With the pin that many places later, or as far as it can go."""
        places: dict[Hashable, float] = {other.key: place for place, other in enumerate(self.pins)}
        if pin.key in places:
            places[pin.key] += steps + math.copysign(0.5, steps)
        return replace(self, pins=tuple(sorted(self.pins, key=lambda other: places[other.key])))

    def to_address(self) -> str:
        """The text that stands for this view in an address. The report's pins and words stay out."""
        return _adapter().dump_json(self, exclude={"pins", "title", "notes"}, exclude_defaults=True).decode()

    @classmethod
    def from_address(cls, text: str) -> "Settings":
        try:
            return _adapter().validate_json(text)
        except pydantic.ValidationError as error:
            raise explain(error) from None

    def to_json(self) -> str:
        """The text of a settings file. Only what differs from the defaults is written."""
        chosen = _adapter().dump_python(self, mode="json", exclude_defaults=True)
        return (
            json.dumps({"format": FORMAT, "version": VERSION, **chosen}, ensure_ascii=False, indent=2) + "\n"
        )

    @classmethod
    def from_json(cls, text: str | bytes) -> "Settings":
        """The settings in a file's content, of this version or an earlier one."""
        if len(text) > MOST_BYTES:
            raise InputError(f"This is not a settings file: it is larger than {MOST_BYTES // 10**6} MB.")
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not a settings file, or it is damaged: {error}.") from None
        if not isinstance(saved, dict) or saved.pop("format", None) != FORMAT:
            raise InputError("This is not a basketlens settings file.")
        if (version := saved.pop("version", None)) not in range(1, VERSION + 1):
            raise InputError(
                f"This settings file has version {version!r:.20}, but only those up to {VERSION} can be "
                "read. Upgrade basketlens to open a later one."
            )
        try:
            return _adapter().validate_python(saved)
        except pydantic.ValidationError as error:
            raise InputError(f"The settings file cannot be used. {explain(error)}") from None


@cache
def _adapter() -> pydantic.TypeAdapter[Settings]:
    return pydantic.TypeAdapter(Settings)
