"""The base of the settings classes that keywords, flags, widgets, the URL and saved files all share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
)

import pydantic

from mining.errors import InputError

T = TypeVar("T")

# `Many[str]` is a tuple of strings that may be given as a list, or as one bare value.
Many = Annotated[
    tuple[T, ...], pydantic.BeforeValidator(lambda value: (value,) if isinstance(value, str | int) else value)
]


class Hints(NamedTuple):
    """What a setting's control, flag and check against the data need to know beyond its type."""

    label: str = ""
    # The values to offer, with how each reads.
    words: Mapping[Any, str] = {}
    # The values that some baskets allow, or whether the values are names of items.
    among: Callable[[Any], Sequence[str]] | None = None
    names_items: bool = False
    # For a value that not all data can serve, the role that it needs.
    needs: Mapping[Any, str] = {}
    # Whether it changes only how a page looks, and so has no flag.
    page_only: bool = False


class Setting(NamedTuple):
    """One field of an `@options` class. `kind` is the type of its value or, if `several`, of each value."""

    kind: Any
    several: bool
    optional: bool
    default: Any
    help: str
    bounds: dict[str, float]
    hints: Hints

    @property
    def literals(self) -> tuple[Any, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()


def option(default: T, help: str, **more: Any) -> T:
    """A setting with the sentence that explains it, any `Hints`, and bounds such as `ge=0`."""
    hints = Hints(**{name: more.pop(name) for name in Hints._fields if name in more})
    described: Any = pydantic.Field(default, description=help, **more)
    described.metadata.append(hints)
    return described


def settings_of(chosen: Any) -> dict[str, Setting]:
    """The fields of an `@options` class or object, by name."""
    return _settings_of(chosen if isinstance(chosen, type) else type(chosen))


@cache
def _settings_of(cls: Any) -> dict[str, Setting]:
    found = {}
    for name, info in cls.__pydantic_fields__.items():
        either = get_origin(info.annotation) in (Union, UnionType)
        kind, *others = get_args(info.annotation) if either else [info.annotation]
        several = get_args(kind)[-1:] == (...,)
        found[name] = Setting(
            get_args(kind)[0] if several else kind,
            several,
            NoneType in others,
            info.default,
            info.description or "",
            {end: getattr(rule, end) for rule in info.metadata for end in ("ge", "le") if hasattr(rule, end)},
            next((rule for rule in info.metadata if isinstance(rule, Hints)), Hints()),
        )
    return found


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def options(cls: type[T]) -> type[T]:
    """Make a frozen, hashable dataclass that checks its values and raises `InputError` for a bad one."""
    config = pydantic.ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    checked: Any = pydantic.dataclasses.dataclass(cls, frozen=True, config=config)
    validate: Callable[..., None] = checked.__init__

    def init(self: T, *args: Any, **kwargs: Any) -> None:
        try:
            validate(self, *args, **kwargs)
        except pydantic.ValidationError as error:
            raise explain(error) from None

    checked.__init__ = init
    return checked


def explain(error: pydantic.ValidationError) -> InputError:
    """The first fault that validation found, in the user's terms."""
    fault = error.errors()[0]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return cause
    name = ".".join(part for part in fault["loc"] if isinstance(part, str))
    if fault["type"] == "unexpected_keyword_argument":
        return InputError(f"There is no setting called {name}.")
    return InputError(f"{name} cannot be {fault['input']!r:.80}. {fault['msg']}.", name or None)
