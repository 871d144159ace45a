"""JSON and JSON Lines, in the shapes that APIs and pandas write."""

import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from mining.errors import InputError
from mining.reading import vocabulary
from mining.reading.column import LIST_MARK, Column
from mining.reading.table import Table

Record = dict[str, str | None]

# Numbers stay as they are written, since they may be ids.
_decoder = json.JSONDecoder(
    parse_int=str, parse_float=lambda text: text.removesuffix(".0"), parse_constant=lambda _: None
)


def from_json(name: str, data: bytes) -> Table:
    """Raises `json.JSONDecodeError` if the text is not one JSON value, or several in a row."""
    text, at, values = data.decode(), 0, []
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        value, at = _decoder.raw_decode(text, at)
        values.append(value)
    return from_records(name, _unwrap(values[0]) if len(values) == 1 else values)


def from_records(name: str, records: list[Any]) -> Table:
    """A row per record, or per line item where a record holds a list of them. Rows count as lines."""
    rows = [
        row for record in records for row in _rows(record if isinstance(record, dict) else {"items": record})
    ]
    keys = dict.fromkeys(key for row in rows for key in row)
    if not keys:
        raise InputError(f"{name} holds no records.")
    try:
        columns = [Column.of(pl.Series(key, [row.get(key) for row in rows], pl.String)) for key in keys]
    except UnicodeError:
        raise InputError(f"{name} holds text that is not valid Unicode.") from None
    return Table.of(columns, dialect={"header": True})


def _unwrap(value: Any) -> list[Any]:
    """The records in a document."""
    if isinstance(value, list):
        return value if any(isinstance(part, list | dict) for part in value) or not value else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)]
    parts = list(value.values())
    named = sum(map(vocabulary.is_known, list(value)[:100])) > 1
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in parts[0]) and all(part.keys() == parts[0].keys() for part in parts):
            return [{name: column[key] for name, column in value.items()} for key in parts[0]]
        if len(parts) > 1:
            return [{"basket id": key, **part} for key, part in value.items()]
    if all(isinstance(part, list) for part in parts):
        if named and len(set(map(len, parts))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
        if len(parts) > 1 and not any(isinstance(item, dict) for part in parts for item in part):
            return [{"basket id": key, "items": items} for key, items in value.items()]
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], list | dict)]
    if lists and not any(
        vocabulary.rank(key, "basket") is not None for key in value if not isinstance(value[key], list)
    ):
        return max(lists, key=len)
    return _unwrap(parts[0]) if len(parts) == 1 and isinstance(parts[0], dict) else [value]


def _rows(record: dict[str, Any]) -> Iterator[Record]:
    lists = {
        k: v for k, v in record.items() if isinstance(v, list) and any(isinstance(item, dict) for item in v)
    }
    own = _flat({key: value for key, value in record.items() if key not in lists})
    if not lists:
        yield own
        return
    key = max(lists, key=lambda key: (vocabulary.is_plural(key), "lines" in key.lower()))
    for line in lists[key]:
        fields = _flat(line if isinstance(line, dict) else {"name": line})
        # Inside a line item, "id" and "name" are the item's.
        vague = {
            k
            for k in fields
            if k in own or vocabulary.is_vague(k, "basket") or vocabulary.is_vague(k, "item")
        }
        yield own | {f"item {k}" if k in vague else k: value for k, value in fields.items()}


def _flat(record: dict[str, Any], prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            flat[prefix + key] = LIST_MARK + LIST_MARK.join(str(item) for item in value if item is not None)
        else:
            flat[prefix + key] = None if value is None else str(value)
    return flat
