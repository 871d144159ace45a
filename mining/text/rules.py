"""How a rule reads, alike in tables, charts, suggestions and pins. All text here is plain, not markup."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from mining.measures import COLUMNS
from mining.text.words import counted, listed, number, percent


def arrow(*sides: Sequence[str]) -> str:
    """A rule's sides as `pasta + basil → sauce`, or one side alone if the other is empty."""
    return " → ".join(" + ".join(side) for side in sides if side)


def headline(rule: Mapping[str, Any]) -> str:
    """A row of a rule table as its `arrow`."""
    return arrow(rule["antecedent"], rule["consequent"])


def sentence(rule: Mapping[str, Any]) -> str:
    """A row of a rule table, for someone who has never heard of lift."""
    left, right, count = listed(rule["antecedent"]), listed(rule["consequent"]), rule["count"]
    if not count:
        return f"No basket with {left} also holds {right}."
    share = f"{percent(rule['confidence'])} of baskets with {left} also hold {right}"
    times = number(rule["lift"], 3 if 1 < rule["lift"] < 1.1 else 2)
    usual = "about the usual rate" if times == "1" else f"{times} times the usual rate"
    return f"{share} ({count:,} of {counted(round(count / rule['confidence']), 'basket')}), {usual}."


def figures(rule: Mapping[str, Any], *measures: str) -> str:
    """A row's count, confidence and lift, and any further measures, on one line."""
    names = [name for name in dict.fromkeys(["confidence", "lift", *measures]) if name != "count"]
    values = (f"{COLUMNS[name].label} {figure_of(name, rule[name])}" for name in names)
    return " · ".join([counted(rule["count"], "basket"), *values])


def figure_of(measure: str, value: float | None) -> str:
    """A measure's value as it reads."""
    value, shape = math.nan if value is None else value, COLUMNS[measure].format
    if shape.endswith("%"):
        return percent(value, 3)
    return format(value, shape) if math.isfinite(value) else number(value)
