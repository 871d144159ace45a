"""The check that turns a mistaken argument into advice, before it fails somewhere deep inside."""

import reprlib
from typing import TypeVar

from mining.errors import InputError

T = TypeVar("T")


def expect(value: object, kind: type[T], advice: str, default: T | None = None) -> T:
    """`value` if it is of this kind, or `default` in place of None. `advice` says what to write instead.

    >>> expect(0.01, str, "Write it in quotes.")
    Traceback (most recent call last):
    mining.errors.InputError: Expected str, not 0.01. Write it in quotes.
    """
    if value is None and default is not None:
        return default
    if isinstance(value, kind):
        return value
    shown = reprlib.repr(value) if isinstance(value, str | int | float | None) else type(value).__name__
    raise InputError(f"Expected {kind.__name__}, not {shown}. {advice}")
