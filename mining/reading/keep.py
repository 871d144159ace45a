"""The user's word on which of a column's values are sales, returns or neither."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from mining.errors import InputError

Verdict = Literal["sale", "return", "neither"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

# As a value, it stands for those that are not understood, and leaves the others as they were found.
UNKNOWN_VALUES = "*"


class Entry(NamedTuple):
    column: str
    value: str
    verdict: Verdict = "sale"

    def __str__(self) -> str:
        plain = self.verdict == "sale" and self.value.rpartition(":")[2] not in VERDICTS
        return f"{self.column}={self.value}" + ("" if plain else f":{self.verdict}")


def as_entries(given: Any) -> Any:
    """`keep=` as texts, the one form that flags, addresses and settings files can all hold.

    >>> as_entries({"event": ["purchase"], "Type": {"S": "sale", "R": "return"}})
    ('event=purchase', 'Type=S', 'Type=R:return')
    """
    if isinstance(given, Mapping):
        return tuple(str(entry) for column, values in given.items() for entry in _of(str(column), values))
    given = (given,) if isinstance(given, str) else given
    for text in given if isinstance(given, Sequence) else ():
        if "=" not in str(text):
            raise InputError(f"keep needs a column and a value, such as Type=Sale, not {text!r}.", "keep")
    return given


def _of(column: str, values: Any) -> list[Entry]:
    if not isinstance(values, Mapping):
        several = isinstance(values, Iterable) and not isinstance(values, str)
        values = dict.fromkeys(values if several else [values], "sale")
    verdicts = {value: str(verdict).removesuffix("s") for value, verdict in values.items()}
    if not verdicts or not {*verdicts.values()} <= {*VERDICTS}:
        raise InputError(f"keep needs values of {column}, each a sale, a return or neither.", "keep")
    return [Entry(column, "" if v is None else str(v), verdict) for v, verdict in verdicts.items()]  # type: ignore[arg-type]


def entry_of(text: str, columns: Sequence[str] = ()) -> Entry:
    """An entry's parts. Knowing the `columns` lets a name hold an equals sign."""
    named = (name for name in columns if text.startswith(f"{name}="))
    column = max(named, key=len, default=text.partition("=")[0])
    value = text[len(column) + 1 :]
    for verdict in VERDICTS:
        if value.endswith(f":{verdict}"):
            return Entry(column, value.removesuffix(f":{verdict}"), verdict)
    return Entry(column, value)
