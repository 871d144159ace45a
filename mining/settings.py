"""Everything that an analyst has chosen, as one versioned file that fits next month's data too."""

import json
import math
from dataclasses import replace
from functools import cache
from typing import Literal, Self

import pydantic

from mining.analysis.findings.options import FindingOptions
from mining.core.options import Many, explain, option, options
from mining.errors import InputError
from mining.reading import ReadOptions
from mining.slices import Slice
from mining.text.rules import arrow
from mining.thresholds import Thresholds

FORMAT = "basketlens settings"
VERSION = 1
MOST_BYTES = 5_000_000


@options
class Pin:
    """Something to show in the report. It holds names and no figures, so it is counted anew in any data.

    - A finding has `items`.
    - A rule has `antecedent` and `consequent`.
    - A comparison has `first` and perhaps `second`, or else a rule and `by`.
    """

    kind: Literal["finding", "rule", "comparison"]
    items: Many[str] = option((), "The items of a finding.")
    antecedent: Many[str] = option((), "The left side of a rule.")
    consequent: Many[str] = option((), "The right side of a rule.")
    by: str | None = option(None, "What the rule is compared across, such as hour or store.")
    first: Slice | None = option(None, "The slice that is compared.")
    second: Slice | None = option(None, "The slice that it is compared with, or else all other baskets.")
    level: str | None = option(None, "The category level that the names belong to, or else products.")
    note: str = option("", "The analyst's remark.")

    def __post_init__(self) -> None:
        rule = self.antecedent and self.consequent
        complete = {
            "finding": len(set(self.items)) >= 2,
            "rule": rule,
            "comparison": rule if self.by else self.first is not None,
        }
        if not complete[self.kind]:
            raise InputError(f"A pinned {self.kind} does not say what it is about.")

    @property
    def key(self) -> Self:
        """Equal for pins of the same thing, whatever their notes and the order of their names."""
        names = {side: tuple(sorted(getattr(self, side))) for side in ("items", "antecedent", "consequent")}
        return replace(self, note="", **names)  # type: ignore[arg-type]

    @property
    def names(self) -> tuple[str, ...]:
        return self.items + self.antecedent + self.consequent

    @property
    def label(self) -> str:
        """A few words that tell the pin from others."""
        if self.kind == "finding":
            return arrow(self.items)
        if self.first is not None:
            return f"{self.first.label} against {self.second.label if self.second else 'the rest'}"
        rule = arrow(self.antecedent, self.consequent)
        return f"{rule} by {self.by}" if self.by else rule


@options
class Settings:
    """No part of it is a path, so applying a file from someone else opens no other file."""

    reading: ReadOptions = option(ReadOptions(), "How the data is read.")
    level: str | None = option(None, "Count a category level, such as aisle, instead of products.")
    slice: Slice = option(Slice(), "Which baskets count.")
    thresholds: Thresholds | None = option(None, "What a rule must satisfy, or else chosen from the data.")
    algorithm: str = option("auto", "The mining algorithm.")
    findings: FindingOptions = option(FindingOptions(), "Which findings are listed.")
    pins: tuple[Pin, ...] = option((), "What the report shows, in order.")
    title: str = option("", "The report's title.")
    notes: str = option("", "The report's opening words.")

    def __post_init__(self) -> None:
        # A thing is pinned once: in its first place, with its last note.
        object.__setattr__(self, "pins", tuple({pin.key: pin for pin in self.pins}.values()))

    def has(self, pin: Pin) -> bool:
        return any(pin.key == other.key for other in self.pins)

    def pinned(self, pin: Pin) -> Self:
        """With the pin at the end or, if it is there already, in its place with its new note."""
        return replace(self, pins=(*self.pins, pin))

    def unpinned(self, pin: Pin) -> Self:
        return replace(self, pins=tuple(other for other in self.pins if other.key != pin.key))

    def moved(self, pin: Pin, steps: int) -> Self:
        """With the pin that many places later, or as far as it can go."""
        places: dict[Pin, float] = {other.key: place for place, other in enumerate(self.pins)}
        if pin.key in places:
            places[pin.key] += steps + math.copysign(0.5, steps)
        return replace(self, pins=tuple(sorted(self.pins, key=lambda other: places[other.key])))

    def unworded(self) -> Self:
        """Without the analyst's own words, on which no figure depends."""
        return replace(self, title="", notes="", pins=tuple(replace(pin, note="") for pin in self.pins))

    def to_json(self) -> str:
        """The text of a settings file. Only what differs from the defaults is written."""
        chosen = _adapter().dump_python(self, mode="json", exclude_defaults=True)
        return (
            json.dumps({"format": FORMAT, "version": VERSION, **chosen}, ensure_ascii=False, indent=2) + "\n"
        )

    @classmethod
    def from_json(cls, text: str | bytes) -> "Settings":
        """The settings in a file's content."""
        if len(text) > MOST_BYTES:
            raise InputError(f"This is not a settings file: it is larger than {MOST_BYTES // 10**6} MB.")
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"This is not a settings file, or it is damaged: {error}.") from None
        if not isinstance(saved, dict) or saved.pop("format", None) != FORMAT:
            raise InputError("This is not a basketlens settings file.")
        if (version := saved.pop("version", None)) != VERSION:
            raise InputError(
                f"This settings file has version {version!r:.20}, but only version {VERSION} can be read. "
                "Upgrade basketlens to open a later one."
            )
        try:
            return _adapter().validate_python(saved)
        except pydantic.ValidationError as error:
            raise InputError(f"The settings file cannot be used. {explain(error)}") from None


@cache
def _adapter() -> pydantic.TypeAdapter[Settings]:
    return pydantic.TypeAdapter(Settings)
