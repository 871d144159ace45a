"""Findings in plain words, the same on the page and in the report. All text here is plain, not markup."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mining.analysis.findings.shortlist import Findings
from mining.analysis.findings.survey import Survey
from mining.text.words import counted, listed, money, number, percent, top_of

CAUTION = (
    "A finding shows what is bought together, not what causes it. "
    "Findings share baskets, so their figures must not be added up."
)
MONEY = (
    "Money is the attached item's, the one after the arrow, at its median line amount: all that it sold in "
    "these baskets, the part of that above chance, and what more it would sell if the share rose."
)
NOTHING_HOLDS = "Nothing holds up: every pair here could be chance, or the habit of a few customers."
RARE = "These share a basket at most half as often as chance would have it. Often one replaces the other."
NOTHING_RARE = "No pair is clearly rarer than chance. It takes many baskets of both items to see a shortage."
CHANCE = (
    "“Chance” allows for big baskets holding more of everything and, where known, for store range and season."
)


class Amount(NamedTuple):
    """One money figure. `margin` is empty without costs."""

    label: str
    sales: str
    margin: str
    meaning: str


@dataclass(frozen=True)
class Card:
    """`count` and `expected` are for `charts.findings.picture`."""

    items: tuple[str, ...]
    title: str
    ratio: str
    sentence: str
    detail: str
    count: int
    expected: float
    confirmed: bool
    amounts: list[Amount]


def summary(findings: Findings, survey: Survey) -> str:
    """How much was searched, and how the list was chosen from what holds up."""
    text = f"{counted(survey.tests, 'possible pair')} tested. "
    text += f"Showing {top_of(len(findings), findings.total, 'finding')}"
    if len(findings) < findings.total:
        text += f", with no item in more than {findings.options.per_item}"
    if survey.few_customers:
        text += f". Set aside for resting on a handful of customers: {counted(survey.few_customers, 'pair')}"
    return f"{text}."


def cards(findings: Findings) -> list[Card]:
    return [_card(row, findings) for row in findings.frame.iter_rows(named=True)]


def _card(row: dict[str, Any], findings: Findings) -> Card:
    lead, attached = " + ".join(row["antecedent"]), row["consequent"][0]
    rare = row["confirmed"] and row["count"] < row["expected"]
    return Card(
        items=tuple(row["items"]),
        title=f"{lead} {'or' if rare else '→'} {attached}",
        ratio="" if row["adjusted_lift"] is None else f"{number(row['adjusted_lift'])}×",
        sentence=_sentence(row, rare),
        detail=_detail(row, rare),
        count=row["count"],
        expected=row["expected"],
        confirmed=row["confirmed"],
        amounts=_amounts(row, findings),
    )


def _sentence(row: dict[str, Any], rare: bool) -> str:
    lead, attached = listed(row["antecedent"]), row["consequent"][0]
    count, baskets = row["count"], row["antecedent_count"]
    if not baskets:
        return f"No basket holds {lead}."
    if count:
        share = percent(row["confidence"])
        seen = (
            f"{'Only ' * rare}{share} of baskets with {lead} also hold {attached} ({count:,} of {baskets:,})"
        )
    else:
        seen = f"Of {counted(baskets, 'basket')} with {lead}, none holds {attached}"
    if rare:
        return f"{seen}, where chance would give {percent(min(row['expected'] / baskets, 1))}."
    if not row["confirmed"]:
        return f"{seen}."
    usual = "what chance would give" if len(row["items"]) == 2 else "what their pairs explain"
    return f"{seen}, {number(row['adjusted_lift'])} times {usual}."


def _detail(row: dict[str, Any], rare: bool) -> str:
    if not row["confirmed"]:
        return "Unconfirmed: this may be chance, or the habit of a few customers."
    if rare:
        return (
            f"Likely at most {number(row['adjusted_lift_high'])} times what chance would give (95% interval)."
        )
    low, high = _told_apart(number, row["adjusted_lift_low"], row["adjusted_lift_high"])
    return f"Likely between {low} and {high} times (95% interval)."


def _told_apart(write: Callable[[float, int], str], low: float, high: float) -> tuple[str, str]:
    """Two figures, with a digit more than usual if they would otherwise read the same."""
    digits = 2 if write(low, 2) != write(high, 2) else 3
    return write(low, digits), write(high, digits)


def _amounts(row: dict[str, Any], findings: Findings) -> list[Amount]:
    """Three separate figures. What is unconfirmed has no part above chance to price."""
    if row.get("unit_price") is None or not row["confirmed"]:
        return []
    lead, attached, currency = listed(row["antecedent"]), row["consequent"][0], findings.currency
    share = row["confidence"]
    now, then = _told_apart(percent, share, min(share + findings.options.what_if / 100, 1))
    price = f"at its median line amount of {money(row['unit_price'], currency, cents=True)}"

    def amount(label: str, column: str, meaning: str, plus: str = "") -> Amount:
        def written(value: float) -> str:
            return plus * (value >= 0) + money(value, currency)

        sales, margin = (row.get(column.format(kind)) for kind in ("sales", "margin"))
        return Amount(
            label, written(sales or 0), "" if margin is None else f"{written(margin)} margin", meaning
        )

    extra = counted(round(row["extra_baskets"]), "basket")
    return [
        amount("Sales together", "{}_together", f"Sales of {attached} in baskets with {lead}, {price}."),
        amount(
            "Sales above chance",
            "extra_{}",
            f"The part of those sales that chance does not explain: {extra}.",
        ),
        amount(
            f"If {now} became {then}",
            "what_if_{}",
            f"Further sales if {then} of baskets with {lead} took {attached}. A what-if, not a forecast.",
            plus="+",
        ),
    ]
