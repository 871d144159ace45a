"""Baskets, with the account of their reading, as one file that opens without parsing.

The file is a zip archive, whose checksums show any damage. It holds an Arrow IPC file for each table or
array, and `contents.json`, which gives the format's version and says how the parts fit together.
"""

import json
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from typing import IO, Any

import numpy as np
import polars as pl
import pyarrow as pa

from mining.core.pool import claim_threads
from mining.errors import InputError

FORMAT = "basketlens baskets"
VERSION = 1

_CONTENTS = "contents.json"
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MOMENTS: dict[str, Any] = {"date": date, "datetime": datetime}
# A file can name only the plain records of these modules, so opening one runs nothing else.
_MODULES = ("mining.baskets", "mining.core.rows", "mining.reading")
_DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError)


def dump(value: Any, file: IO[bytes]) -> None:
    """Write a `Reading` or `Baskets`, field by field."""
    claim_threads()
    with zipfile.ZipFile(file, "w") as archive:
        contents = {"format": FORMAT, "version": VERSION, "value": _described(value, archive)}
        archive.writestr(_CONTENTS, json.dumps(contents))


def load(file: IO[bytes]) -> Any:
    """What `dump` wrote, or None if the file is damaged or its records are not those of this release."""
    claim_threads()
    try:
        with zipfile.ZipFile(file) as archive:
            contents = json.loads(archive.read(_CONTENTS))
            if (contents["format"], contents["version"]) != (FORMAT, VERSION):
                return None
            return _rebuilt(contents["value"], archive)
    except (*_DAMAGE, zipfile.BadZipFile, pa.ArrowException, pl.exceptions.PolarsError):
        return None


def _described(value: Any, archive: zipfile.ZipFile) -> Any:
    """A JSON scalar, or the name of a kind followed by its content. Tables go into the archive."""

    def each(values: Any) -> list[Any]:
        return [_described(one, archive) for one in values]

    def record(names: Any) -> list[Any]:
        parts = {name: _described(getattr(value, name), archive) for name in names}
        return ["record", type(value).__module__, type(value).__name__, parts]

    match value:
        case Enum():
            return ["member", type(value).__module__, type(value).__name__, value.name]
        case np.generic():
            return _described(value.item(), archive)
        case None | bool() | int() | float() | str():
            return value
        case date():
            return [type(value).__name__, value.isoformat()]
        case pl.DataFrame():
            return ["table", _stored(value, archive)]
        case pl.Series():
            return ["column", _stored(value.to_frame(), archive)]
        case np.ndarray():
            return ["array", _stored(pl.DataFrame({"values": value}), archive)]
        case InputError():
            return ["error", *each([str(value), value.option, value.choices])]
        case Mapping():
            return ["mapping", each(value.keys()), each(value.values())]
        case tuple(_fields=names):  # type: ignore[misc]
            return record(names)
        case list() | tuple() | set() | frozenset():
            return [type(value).__name__, *each(value)]
        case _:
            return record(field.name for field in fields(value) if field.init)


def _stored(table: pl.DataFrame, archive: zipfile.ZipFile) -> str:
    name = f"{len(archive.namelist())}.arrow"
    with archive.open(name, "w", force_zip64=True) as member:
        arrow = table.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
        with pa.ipc.new_file(member, arrow.schema) as writer:
            writer.write_table(arrow)
    return name


def _rebuilt(described: Any, archive: zipfile.ZipFile) -> Any:
    def each(values: Any) -> list[Any]:
        return [_rebuilt(one, archive) for one in values]

    match described:
        case ["member", module, name, member]:
            return _class(module, name)[member]
        case ["record", module, name, parts]:
            return _class(module, name)(**dict(zip(parts, each(parts.values()), strict=True)))
        case ["table", name]:
            return _table(name, archive)
        case ["column", name]:
            return _table(name, archive).to_series()
        case ["array", name]:
            return _table(name, archive).to_series().to_numpy(writable=True)
        case ["error", *parts]:
            return InputError(*each(parts))
        case ["mapping", keys, values]:
            return dict(zip(each(keys), each(values), strict=True))
        case [kind, text] if kind in _MOMENTS:
            return _MOMENTS[kind].fromisoformat(text)
        case [kind, *values]:
            return _COLLECTIONS[kind](each(values))
        case _:
            return described


def _table(name: str, archive: zipfile.ZipFile) -> pl.DataFrame:
    return pl.DataFrame(pa.ipc.open_file(archive.read(name)).read_all())


def _class(module: str, name: str) -> Any:
    found = getattr(sys.modules[module], name)
    is_record = is_dataclass(found) or issubclass(found, Enum | tuple)
    if not (is_record and found.__module__.startswith(_MODULES)):
        raise TypeError(f"{name} is no part of a reading.")
    return found
