"""Findings in plain words, the same on the page and in the report. All text here is plain, not markup."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mining.analysis.findings.shortlist import Findings
from mining.analysis.findings.survey import Survey
from mining.analysis.labels import Label, labels
from mining.text.words import counted, listed, money, number, percent, top_of

CAUTION = (
    "A finding shows what is bought together, not what causes it. "
    "Findings share baskets, so their figures must not be added up."
)
MONEY = (
    "Sales together is what all of a finding's items really sold in the baskets that hold them all. "
    "Estimates are for the item after the arrow, at its usual line amount in those baskets."
)
NOTHING_HOLDS = "Nothing holds up: every pair here could be chance, or the habit of a few customers."
RARE = "These share a basket at most half as often as chance would have it."
SUBSTITUTES = "Something shows that the two do one job: their category, companions, customers or names."
UNRELATED = "Nothing shows that one replaces the other. They may suit different shoppers or hours."
NOTHING_RARE = "No pair is clearly rarer than chance. It takes many baskets of both items to see a shortage."
CHANCE = (
    "“Chance” allows for big baskets holding more of everything and, where known, for store range and season."
)
# A card points out one basket that makes this share of a finding's sales.
_BULK_SHARE = 0.25


class Amount(NamedTuple):
    """One money figure. `margin` is empty without costs, and `mark` is empty for a real sum."""

    label: str
    sales: str
    margin: str
    mark: str
    meaning: str


class Verdict(NamedTuple):
    """Whether a finding is one trip or the same people: a few words, and what follows from them."""

    words: str
    meaning: str


@dataclass(frozen=True)
class Card:
    """`count` and `expected` are for `charts.findings.picture`, and `footnote` goes with the `amounts`.

    `categories` stands under `title`, and `full_title` has both in one line.
    """

    items: tuple[str, ...]
    title: str
    categories: str
    full_title: str
    verdict: Verdict | None
    ratio: str
    sentence: str
    detail: str
    count: int
    expected: float
    confirmed: bool
    amounts: list[Amount]
    footnote: str


def summary(findings: Findings, survey: Survey) -> str:
    return f"{searched(survey)} {showing(findings)}"


def searched(survey: Survey) -> str:
    """How much was tested, and what was set aside."""
    text = f"{counted(survey.tests, 'possible pair')} tested."
    if survey.few_customers:
        text += f" Set aside for resting on a handful of customers: {counted(survey.few_customers, 'pair')}."
    return text


def showing(findings: Findings) -> str:
    """How the list was chosen from what holds up."""
    options, search = findings.options, findings.options.search.strip()
    other = "other " if options.involving or search else ""
    parts = [
        (f" involving {listed(options.involving, 'or')}", options.involving),
        (f" across {options.across}", options.across),
        (f" matching “{search}”", search),
        (", made on one trip", options.verdict == "same_trip"),
        (", made just by the same people", options.verdict == "same_people"),
        (f", with no {other}item in more than {options.per_item}", len(findings) < findings.total),
    ]
    chosen = "".join(words for words, applies in parts if applies)
    return f"Showing {top_of(len(findings), findings.total, 'finding')}{chosen}."


def cards(findings: Findings) -> list[Card]:
    named = labels(findings.catalog, findings.frame["items"].explode().drop_nulls())
    return [_card(row, findings, named) for row in findings.frame.iter_rows(named=True)]


def _card(row: dict[str, Any], findings: Findings, named: dict[str, Label]) -> Card:
    items, own = tuple(row["items"]), [named[item] for item in row["items"]]
    names, categories = [label.name for label in own], [label.category for label in own]
    row = row | {"items": names, "antecedent": names[:-1], "consequent": names[-1:]}
    rare = "substitutes" in row
    link = " → " if not rare else " or " if row["substitutes"] else ", rarely with "

    def joined(words: list[str]) -> str:
        return f"{' + '.join(words[:-1])}{link}{words[-1]}"

    if not any(categories) or len({label.home for label in own}) == 1:
        under = max(categories)
        full_title = str(Label(joined(names), under))
    else:
        under = joined([label.home or label.name for label in own])
        full_title = joined([str(label) for label in own])
    amounts = _amounts(row, findings)
    return Card(
        items=items,
        title=joined(names),
        categories=under,
        full_title=full_title,
        verdict=_verdict(row),
        ratio="" if row["adjusted_lift"] is None else f"{number(row['adjusted_lift'])}×",
        sentence=_sentence(row, rare),
        detail=_detail(row, rare),
        count=row["count"],
        expected=row["expected"],
        confirmed=row["confirmed"],
        amounts=amounts,
        footnote=_footnote(row, findings) if amounts else "",
    )


def _verdict(row: dict[str, Any]) -> Verdict | None:
    if row["same_trip"] is None or not row["confirmed"]:
        return None
    whole = "both" if len(row["items"]) == 2 else "all three"
    if row["same_trip"]:
        return Verdict("One trip.", f"People who buy {whole} take them together. Suits a shelf or a bundle.")
    if row["same_people"]:
        return Verdict(
            "Same people, not one trip.",
            f"Those who buy {whole} take them together little more than by chance. Suits a targeted offer.",
        )
    return Verdict("", "The data does not settle whether this is one trip or the same people.")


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
        high = number(row["adjusted_lift_high"])
        most = f"At most {high} times what chance would give (95% interval)."
        return f"Likely substitutes: {row['because']}. {most}" if row["substitutes"] else most
    low, high = _told_apart(number, row["adjusted_lift_low"], row["adjusted_lift_high"])
    lacking, others = (row[f"{side}_count"] - row["count"] for side in ("antecedent", "consequent"))
    first, last = ("first", "second") if len(row["items"]) == 2 else ("first two", "third")
    return (
        f"Likely between {low} and {high} times (95% interval). "
        f"{counted(lacking, 'basket')} had the {first} without the {last}, and {others:,} the reverse."
    )


def _told_apart(write: Callable[[float, int], str], low: float, high: float) -> tuple[str, str]:
    """Two figures, with a digit more than usual if they would otherwise read the same."""
    digits = 2 if write(low, 2) != write(high, 2) else 3
    return write(low, digits), write(high, digits)


def _amounts(row: dict[str, Any], findings: Findings) -> list[Amount]:
    """A real sum and the estimates. What is unconfirmed has no part above chance to estimate."""
    if row.get("sales_together") is None:
        return []
    lead, attached, currency = listed(row["antecedent"]), row["consequent"][0], findings.currency

    def amount(label: str, column: str, meaning: str, mark: str = "estimate", plus: str = "") -> Amount:
        def written(value: float) -> str:
            return (plus if value >= 0 else "") + money(value, currency)

        sales, margin = row[column.format("sales")], row.get(column.format("margin"))
        of_margin = "" if margin is None else f"{written(margin)} margin"
        return Amount(label, written(sales), of_margin, mark, meaning)

    held = f"the {counted(row['count'], 'basket')} with {'both' if len(row['items']) == 2 else 'all three'}"
    real = amount("Sales together", "{}_together", f"What {listed(row['items'])} really sold in {held}.", "")
    if row["unit_price"] is None or not row["confirmed"]:
        return [real]
    price = money(row["unit_price"], currency, cents=True)
    extra = counted(round(row["extra_baskets"]), "basket")
    above = amount(
        "Extra sales",
        "extra_{}",
        f"{attached} in the {extra} that chance does not explain, at its usual {price} a line.",
    )
    if (points := findings.options.what_if) is None:
        return [real, above]
    now, then = _told_apart(percent, row["confidence"], min(row["confidence"] + points / 100, 1))
    return [
        real,
        above,
        amount(
            f"If {now} became {then}",
            "what_if_{}",
            f"Further sales if {then} of baskets with {lead} took {attached}, at that amount.",
            plus="+",
        ),
    ]


def _footnote(row: dict[str, Any], findings: Findings) -> str:
    text = f"Money is for {findings.period}."
    largest, total = row["largest_sale"], row["sales_together"]
    if 0 < total * max(_BULK_SHARE, 2 / row["count"]) < largest <= total:
        text += f" One basket makes {percent(largest / total)} of sales together."
    return text
