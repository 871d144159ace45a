"""Which lines are sales: by the user's word, by what the export is known to write, or by a status's words."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from mining.reading import contents, patterns, vocabulary
from mining.reading.column import Column, differs, first_rows
from mining.reading.detect import status_words as words
from mining.reading.detect.attributes import is_personal
from mining.reading.detect.exports import columns_called, patterns_of
from mining.reading.detect.roles import Roles
from mining.reading.detect.status_doubts import MOST_VALUES, account_for
from mining.reading.keep import UNKNOWN_VALUES, Entry, Verdict, entry_of
from mining.reading.options import ReadOptions
from mining.reading.plan import LineKind, LineRule
from mining.reading.topics import mentions
from mining.text.words import listed

_MOST_COLUMNS = 60
_VERDICTS: dict[str, Verdict] = {"sale": "sale", "return": "return", "void": "return"}
_Patterns = tuple[tuple[LineKind, str], ...]


def _patterns(**kinds: str) -> _Patterns:
    return tuple((kind.rstrip("_"), f"(?i)^(?:{pattern})$") for kind, pattern in kinds.items())  # type: ignore[misc]


_UNDONE = f"(?:{words.UNDONE})(?:[ _.,:(-].*)?"  # Such as "Refunded by the customer".
_STATUS = _patterns(
    return_=words.RETURN,
    undone=_UNDONE,
    void=words.VOID,
    unpaid=words.UNPAID,
    sale=f"{words.SALE}|{words.GOING_WELL}",
)
_LINE_TYPE = (*_STATUS, *_patterns(neither=words.NEITHER))


def find_rules(roles: Roles, options: ReadOptions) -> tuple[LineRule, ...]:
    """A rule for each column that marks lines. Such a column may be an attribute of baskets as well."""
    rules = {rule.column: rule for rule in _found(roles)}
    entries = [entry_of(text, roles.table.names) for text in options.keep]
    entries = [entry._replace(column=roles.table.find(entry.column, "keep")) for entry in entries]
    for name in (stated := dict.fromkeys(entry.column for entry in entries)):
        rules[name] = _stated(roles, [entry for entry in entries if entry.column == name], rules.get(name))
    for rule in rules.values():
        account_for(roles, rule, options, answered=rule.column in stated)
    marking = [name for name in rules if name not in roles.given.get("item", ())]
    roles.give("status", *(roles.table[name] for name in marking[:1]))
    roles.given["marks"] = tuple(marking)
    return tuple(rules.values())


def verdicts_of(roles: Roles, rules: Sequence[LineRule]) -> dict[str, dict[str, Verdict]]:
    """How the values count of each column by which a user might want to tell sales from other lines."""
    ruled, verdicts = {rule.column: rule for rule in rules}, {}
    others = [*roles.free(), *(roles.table[name] for name in roles.given.get("attributes", ()))][
        :_MOST_COLUMNS
    ]
    for column in (*map(roles.table.__getitem__, ruled), *others):
        if column.distinct > MOST_VALUES or (column.name not in ruled and is_personal(roles, column)):
            continue
        rule, values = ruled.get(column.name, LineRule(column.name, ())), column.values.unique().sort()
        values = values.drop_nulls() if rule.of_order else values
        kinds = rule.kinds(values).fill_null(rule.otherwise)
        if column.name in ruled or len(values) > 1:
            verdicts[column.name] = {
                v or "": _VERDICTS.get(k, "neither") for v, k in zip(values, kinds, strict=True)
            }
    return verdicts


def _found(roles: Roles) -> list[LineRule]:
    ignored = roles.given.get("ignore", ())
    if "status" in roles.stated:
        return [_by_words(roles, c) or LineRule(c.name, _STATUS) for c in filter(None, [roles["status"]])]
    rules = [
        LineRule(
            column.name,
            (*patterns_of(marks), *(((marks.otherwise, ""),) if marks.otherwise else _STATUS)),
            of_order=marks.of_order,
        )
        for marks in (roles.export.marks if roles.export else ())
        for column in columns_called(roles.table, marks.column)[:1]
    ]
    if not rules:
        roles_of_goods = "item", "code", "basket", "listed", "ticked"
        used = {name for role in roles_of_goods for name in roles.given.get(role, ())}
        found = (_by_words(roles, c) for c in roles.table.columns if c.distinct and c.name not in used)
        rules = sorted(filter(None, found), key=lambda rule: not _marks_any(roles, rule))
    payment = next((c.name for c in roles.table.columns if _pays_on_delivery(c)), None)
    return [replace(rule, payment=payment) for rule in rules if rule.column not in ignored]


def _by_words(roles: Roles, column: Column) -> LineRule | None:
    name = column.name
    if mentions(name, "cancel") and not mentions(name, "status") and contents.is_dates(column):
        return LineRule(name, _patterns(undone=r".*[1-9].*"), of_order=_on_first_lines(roles, column))
    if column.distinct > MOST_VALUES:  # Some statuses are sentences, with a date or a reason in them.
        named = mentions(name, "status") and not mentions(name, "not of the sale", "return", "cancel")
        return LineRule(name, _STATUS) if named and _has(column, _UNDONE) else None
    if flag := _flag_kind(column):
        return LineRule(
            name, ((flag, f"{patterns.YES}|{_patterns(undone=words.UNDONE)[0][1]}"), ("sale", ""))
        )
    if mentions(name, "return"):
        # The status of a request to return goods. One that was cancelled leaves the sale standing.
        granted = "returned|refunded|approved|accepted|completed|processed"
        return LineRule(name, (*_patterns(undone=granted), ("sale", ""))) if _has(column, granted) else None
    if mentions(name, "not of the sale", "cancel") or name in roles.given.get("categories", ()):
        return None
    typed, returns = mentions(name, "line type"), _has(column, words.RETURN)
    if _has(column, words.SALE) and (typed or returns):
        found = _LINE_TYPE
    elif _is_named_status(column) or _has(column, words.UNDONE) or (typed and returns):
        found = _STATUS
    else:
        return None
    return LineRule(name, found, of_order=_on_first_lines(roles, column, every=True))


def _is_named_status(column: Column) -> bool:
    """A state may be a province, and an order's type may be "takeaway": those need a telling value."""
    name = vocabulary.squash(column.name)
    if mentions(column.name, "status") and not re.search("state|estado$", name):
        return True
    telling = f"{words.RETURN}|{words.VOID}|{words.UNPAID}|{words.RETURN_CODE}"
    worded = any(mentions(value, "cancel", "return") for value in column.values.drop_nulls())
    return vocabulary.is_status(column.name) and (worded or _has(column, telling))


def _flag_kind(column: Column) -> LineKind | None:
    """For a column of yes and no such as "is_return" or "Void?", what a yes makes of its line."""
    name = re.sub(
        "^(?:is|was|item|line|order)+|(?:flag|ind|indicator|yn)$", "", vocabulary.squash(column.name)
    )
    if re.fullmatch(words.RETURN, name) and contents.is_flags(column):
        return "return"
    return (
        "undone"
        if re.fullmatch(f"{words.UNDONE}|{words.VOID}|deleted", name) and contents.is_flags(column)
        else None
    )


def _has(column: Column, pattern: str) -> bool:
    return bool(column.values.str.contains(f"(?i)^(?:{pattern})$").any())


def _pays_on_delivery(column: Column) -> bool:
    return mentions(column.name, "payment") and bool(column.values.str.contains(words.ON_DELIVERY).any())


def _marks_any(roles: Roles, rule: LineRule) -> bool:
    return bool((rule.kinds(roles.table[rule.column].values) != "sale").any())


def _on_first_lines(roles: Roles, column: Column, every: bool = False) -> bool:
    """Whether a column is filled only on orders' first lines, as in shop exports, or on `every` one."""
    if column.fill == 1:
        return False
    baskets, filled = roles.groups("basket"), roles.head(column).filled
    later = differs(np.arange(len(baskets), dtype=np.int32), baskets)
    first = first_rows(baskets, int(baskets.max()) + 1)
    return not filled[later].any() and (not every or bool(filled[first[first >= 0]].all()))


def _stated(roles: Roles, entries: Sequence[Entry], found: LineRule | None) -> LineRule:
    """Values that are not listed are no sales or, if none is listed as a sale, stay as they were found."""
    column = roles.table[entries[0].column]
    values = column.values.fill_null("").str.to_lowercase()
    rest = [entry for entry in entries if entry.value == UNKNOWN_VALUES and UNKNOWN_VALUES not in values]
    if found and rest:
        found = replace(found, patterns=(*found.patterns, (rest[0].verdict, ".")))
        entries = [entry for entry in entries if entry not in rest]
    missing = [e.value for e in entries if e.value and e.value.strip().lower() not in values]
    if missing and column.distinct:
        there = listed([repr(value) for value in column.values.drop_nulls().unique().sort()[:12]])
        roles.notes.append(f"{column.name} never says {listed([*map(repr, missing)], 'or')}. It has {there}.")
    own = tuple((entry.verdict, f"(?i)^{pl.escape_regex(entry.value.strip())}$") for entry in entries)
    of_order = found.of_order if found else _on_first_lines(roles, column, every=True)
    if any(entry.verdict == "sale" for entry in entries) and not rest:
        return LineRule(column.name, own, "neither", of_order)
    return (
        replace(found, patterns=own + found.patterns)
        if found
        else LineRule(column.name, own, "sale", of_order)
    )
