"""The data and settings behind a result, as labelled lines that name no receipt and no customer."""

import re
from typing import Any

from mining.baskets import Baskets
from mining.core.options import settings_of
from mining.reading import Reading
from mining.slices import day_range
from mining.text.periods import span_words
from mining.text.words import counted, listed, money, number, percent
from mining.thresholds import Thresholds

Lines = list[tuple[str, str]]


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


def best_settings(reached: Thresholds, n: int) -> Lines:
    """The best rules are found with no support to guess, so their thresholds are a result, not a setting."""
    lines = [(label.replace("Minimum", "Lowest"), text) for label, text in rule_settings(reached, n)]
    return [("Rules", "the best, found with no minimum support"), *lines]


def changed(options: Any, *only: str) -> Lines:
    """The settings of an `@options` object that differ from their defaults."""
    return [
        (setting.hints.label or _words(name), _text(value))
        for name, setting in settings_of(options).items()
        if (value := getattr(options, name)) != setting.default
        and (name in only if only else not setting.hints.page_only)
    ]


def _words(name: str) -> str:
    return re.sub("^(min|max)_", r"\1imum_", name).replace("_", " ").capitalize()


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return listed(
            one if isinstance(one, str) else "{} from {} to {}".format(*map(_text, one)) for one in value
        )
    return "any" if value is None else number(value, 6) if isinstance(value, float) else str(value)
