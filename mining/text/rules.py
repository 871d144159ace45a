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


def adjusted_sentence(adjusted_lift: float) -> str:
    """What is left of a rule's lift once chance is allowed for."""
    times = number(adjusted_lift)
    verdict = "about what chance gives" if times == "1" else f"{times} times what chance gives"
    return (
        f"Big baskets hold more of everything. Allowing for that, and for store and season, it is {verdict}: "
        "the adjusted lift, which Findings uses."
    )


def figures(rule: Mapping[str, Any], *measures: str) -> str:
    """A row's count, confidence and lifts, and any further measures, on one line."""
    usual = ["confidence", "lift", *({"adjusted_lift"} & rule.keys())]
    names = [name for name in dict.fromkeys([*usual, *measures]) if name != "count"]
    values = (f"{COLUMNS[name].label} {figure_of(name, rule[name])}" for name in names)
    return " · ".join([counted(rule["count"], "basket"), *values])


def bound_words(measure: str, value: float) -> str:
    """A threshold or limit as it was set, with no rounding.

    >>> bound_words("confidence", 0.12345), bound_words("lift", 2.25)
    ('12.345%', '2.25')
    """
    return f"{number(value * 100, 10)}%" if COLUMNS[measure].format.endswith("%") else number(value, 10)


def support_words(count: int, n: int, share: float | None = None) -> str:
    """A least count with its share, which reads as it was set if it is given.

    >>> support_words(30, 9835), support_words(30, 9835, 0.003)
    ('0.305% (30 baskets)', '0.3% (30 baskets)')
    """
    shown = percent(count / max(n, 1), 3) if share is None else bound_words("support", share)
    return f"{shown} ({counted(count, 'basket')})"


def figure_of(measure: str, value: float | None) -> str:
    """A measure's value as it reads."""
    value, shape = math.nan if value is None else value, COLUMNS[measure].format
    if shape.endswith("%"):
        return percent(value, 3)
    return format(value, shape) if math.isfinite(value) else number(value)
