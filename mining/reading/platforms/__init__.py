"""The exports of known shop platforms, each described by a TOML file in this folder.

A file has one or more `[[exports]]`, with the fields of `Export`. Column names are compared without case,
accents, punctuation and a currency in brackets.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from mining.reading.options import DateOrder
from mining.reading.plan import LineKind


@dataclass(frozen=True)
class Marks:
    """What the values of a column say about a line. Values are regular expressions, matched in full."""

    column: Sequence[str]  # Its names, of which the first that the file has is used.
    values: Mapping[LineKind, Sequence[str]]
    otherwise: LineKind | None = None  # Unless it is given, other values are judged as in any file.
    of_order: bool = False  # Whether a value on one line holds for the order's lines that have none.
    # Whether a file is this export only if it has a value that is neither, or else sales and no unknown one.
    identifies: bool = False


@dataclass(frozen=True)
class Export:
    platform: str  # The file's name, which is the value of `platform=`.
    name: str
    # For each language or version, names that are all in the header.
    headers: Sequence[Sequence[str]]
    # For each role its names. The first that the file has is used, or all for discounts and categories.
    # An empty list says that no column has the role, and a role that is not listed is detected.
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    marks: Sequence[Marks] = ()
    options: Mapping[str, Any] = field(default_factory=dict)  # Defaults for `ReadOptions`.
    date_order: DateOrder | None = None  # For a file whose dates all fit both orders.
    # Whether the order's discount also counts what came off single lines and off shipping.
    order_discount_is_total: bool = False
    # A value of the first marks, such as "Pack of (3)", on a row whose order goes on for that many more rows.
    packs: str = ""


@cache
def exports() -> tuple[Export, ...]:
    found = []
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            for entry in tomllib.loads(file.read_text(encoding="utf-8"))["exports"]:
                marks = [Marks(**marks) for marks in entry.pop("marks", ())]
                found.append(Export(file.name.removesuffix(".toml"), marks=marks, **entry))
    return tuple(found)
