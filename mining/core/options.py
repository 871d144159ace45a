"""The base of the settings classes that keywords, flags, widgets, the URL and saved files all share."""

from collections.abc import Callable
from dataclasses import field
from typing import Annotated, Any, TypeVar, dataclass_transform

import pydantic

from mining.errors import InputError

T = TypeVar("T")

# `Many[str]` is a tuple of strings that may be given as a list, or as one bare value.
Many = Annotated[
    tuple[T, ...], pydantic.BeforeValidator(lambda value: (value,) if isinstance(value, str | int) else value)
]


def option(default: T, help: str, **bounds: Any) -> T:
    """A setting with the sentence that explains it, and bounds such as `ge=0`."""
    return pydantic.Field(default, description=help, **bounds)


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
