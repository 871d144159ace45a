"""Which known export a table is, and the roles and options that follow from that."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mining.errors import InputError
from mining.reading import patterns
from mining.reading.column import Column
from mining.reading.detect.roles import Roles
from mining.reading.options import DISCOUNTS, ReadOptions
from mining.reading.plan import LineKind
from mining.reading.platforms import Export, Marks, exports
from mining.reading.table import Table
from mining.reading.vocabulary import letters
from mining.text.words import listed

NONE = ("", "none")
_ALL_OF_THEM = (*DISCOUNTS, "categories")
# Naming one way to a figure rules out the export's other ways.
_RIVALS = ({"price", "amount"}, {"cost", "unit_cost", "profit"})


def platforms() -> list[str]:
    return list(dict.fromkeys(export.platform for export in exports()))


def recognise(table: Table, options: ReadOptions) -> Export | None:
    wanted = options.platform and options.platform.casefold()
    if wanted in NONE or table.rest or options.layout not in (None, "item-per-line", "basket-in-cell"):
        return None
    if wanted and wanted not in platforms():
        raise InputError(
            f"There is no platform called {options.platform!r}.", "platform", [*platforms(), "none"]
        )
    # A log's header is the least telling, so an export that must prove itself by its values comes last.
    known = sorted(exports(), key=lambda export: any(marks.identifies for marks in export.marks))
    known = [export for export in known if wanted in (None, export.platform)]
    for export in known:
        fits = any(
            all(any(_is_called(own, name) for own in table.names[:300]) for name in header)
            for header in export.headers
        )
        if fits and all(_has_values(table, marks) for marks in export.marks if marks.identifies):
            return export
    if wanted:
        message = f"This is not {known[0].name}, which has the columns {listed(known[0].headers[0])}."
        raise InputError(message, "platform", ["none"])
    return None


def with_export(roles: Roles, options: ReadOptions, export: Export) -> ReadOptions:
    """Give out the export's roles, and return the options with its defaults. The user's word comes first."""
    overruled = {role for rivals in _RIVALS if any(map(options.columns, rivals)) for role in rivals}
    taken = {name for names in roles.given.values() for name in names}
    for role, names in export.columns.items():
        found = [c for c in columns_called(roles.table, names) if role == "customer" or c.name not in taken]
        if role == "basket":
            found = [column for column in found if column.share(patterns.ROUNDED) < 0.05] or found
        if role not in roles.given and role not in overruled and (found or not names):
            roles.given[role] = tuple(column.name for column in found[: None if role in _ALL_OF_THEM else 1])
    # Where the user has chosen another column as the basket, what holds for order numbers does not apply.
    spared = {"split_receipts", "fill_down"} if "basket" in roles.stated else set()
    defaults = {k: v for k, v in export.options.items() if getattr(options, k) is None and k not in spared}
    layout = options.layout or defaults.pop("layout", "item-per-line")
    return replace(options, **defaults, layout=layout, platform=export.platform)


def packs_of(roles: Roles) -> tuple[str, str] | None:
    """For `Plan.packs`."""
    export = roles.export
    if not export or not export.packs or "basket" in roles.stated:
        return None
    return next(
        ((c.name, f"(?i)^{export.packs}$") for c in columns_called(roles.table, export.marks[0].column)), None
    )


def columns_called(table: Table, names: Sequence[str]) -> list[Column]:
    """The columns with these names that are not empty, in the order of the names."""
    filled = [column for column in table.columns if column.distinct]
    found = (column for name in names for column in filled if _is_called(column.name, name))
    return list(dict.fromkeys(found))


def _is_called(own: str, name: str) -> bool:
    """A file that was saved in the wrong encoding has lost the accented letters of its header."""
    if "\ufffd" in own:
        return bool(re.fullmatch(".?".join(map(letters, re.split("\ufffd+", own)[:4])), letters(name)))
    return letters(name) in (letters(own), letters(re.sub(r"\([A-Z]{3}\)$", "", own)))


def patterns_of(marks: Marks) -> tuple[tuple[LineKind, str], ...]:
    return tuple((kind, f"(?is)^(?:{'|'.join(values)})$") for kind, values in marks.values.items())


def _has_values(table: Table, marks: Marks) -> bool:
    """A till's column may have the same name and a value or two in common, which is not enough."""
    for column in columns_called(table, marks.column)[:1]:
        values = column.values.drop_nulls()
        hits = {kind: values.str.contains(pattern).to_numpy() for kind, pattern in patterns_of(marks)}
        if hits["neither"].any() or (hits["sale"].any() and np.logical_or.reduce([*hits.values()]).all()):
            return True
    return False
