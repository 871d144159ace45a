"""Parameter lists for `help()`, made from the sentences that the settings classes already hold."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def lists_parameters(settings: Any = None) -> Callable[[T], T]:
    """Put the fields of an `@options` class where a docstring has `{parameters}` on a line of its own.

    On an `@options` class itself, leave `settings` out.
    """

    def fill(documented: Any) -> Any:
        entries = []
        for name, field in (settings or documented).__pydantic_fields__.items():
            default = "" if field.default is None or field.default == () else f" Default: {field.default!r}."
            entries.append(
                textwrap.fill(f"{name}: {field.description}{default}", 100, subsequent_indent="    ")
            )
        listing = textwrap.indent("\n".join(entries), "    ")
        documented.__doc__ = inspect.cleandoc(documented.__doc__ or "").replace("{parameters}", listing)
        return documented

    return fill
