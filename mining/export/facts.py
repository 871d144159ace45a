"""The data and settings behind a result, as labelled lines that name no receipt and no customer."""

import re
from dataclasses import replace
from typing import Any

from mining.baskets import Baskets
from mining.reading import Reading
from mining.slices import Slice, day_range, texts
from mining.text.periods import span_words
from mining.text.words import counted, listed, money, number, percent
from mining.thresholds import Thresholds

Lines = list[tuple[str, str]]

# An attribute with more values than this may be a name, an email address or a card number.
_MOST_HARMLESS_VALUES = 100


def account(reading: Reading) -> dict[str, Lines]:
    """How the whole file was read. The ledger's examples are raw lines, so they stay out."""
    ledger, currency = reading.ledger, reading.baskets.currency
    columns = [(_words(role), _text(names)) for role, names in reading.columns.items() if names]
    tables = {
        "Columns": [("Layout", reading.layout.replace("-", " ")), *columns],
        "Lines in the data": [(label, f"{lines:,}") for label, lines in ledger.rows()],
        "Sales in the data": [
            (label, money(amount, currency, cents=True)) for label, amount in ledger.sales()
        ],
    }
    return {heading: lines for heading, lines in tables.items() if lines}


def period(baskets: Baskets) -> str:
    """The days that the baskets span, or nothing."""
    return span_words(*days) if (days := day_range(baskets.info)) else ""


def rule_settings(thresholds: Thresholds, n: int) -> Lines:
    count = thresholds.least_count(n)
    lines = [
        (
            "Minimum support",
            f"{percent(thresholds.min_support or count / n, 3)} ({counted(count, 'basket')})",
        ),
        ("Minimum confidence", percent(thresholds.min_confidence, 4)),
    ]
    return lines + changed(thresholds.changed(min_count=None, min_confidence=Thresholds().min_confidence))


def changed(options: Any, *only: str) -> Lines:
    """The settings of an `@options` object that differ from their defaults."""
    usual = vars(type(options)())
    chosen = {name: value for name, value in vars(options).items() if value != usual[name]}
    return [(_words(name), _text(value)) for name, value in chosen.items() if not only or name in only]


def discreet(slice: Slice, baskets: Baskets) -> Slice:
    """A slice for its label alone: values that may single out a person or a receipt are only counted."""
    shown: list[tuple[str, str]] = []
    for column, values in slice.values.items():
        hidden = [f"({counted(len(values), 'value')} withheld)"]
        shown += [(column, value) for value in (hidden if identifies(column, baskets) else values)]
    return replace(slice, attributes=shown)  # type: ignore[arg-type]


def identifies(column: str, baskets: Baskets) -> bool:
    """Whether a column's values may be those of one customer or one receipt each."""
    if column in ("basket", "customer") or column not in baskets.info.columns:
        return True
    people = baskets.info["customer"].n_unique() if baskets.has("customer") else len(baskets)
    return texts(baskets.info, column).n_unique() > min(_MOST_HARMLESS_VALUES, people / 2)


def _words(name: str) -> str:
    return re.sub("^(min|max)_", r"\1imum_", name).replace("_", " ").capitalize()


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return listed(value)
    return "any" if value is None else number(value, 6) if isinstance(value, float) else str(value)
