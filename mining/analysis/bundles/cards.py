"""Bundles in plain words, the same on the page and in the report. All text here is plain, not markup."""

from dataclasses import dataclass
from typing import Any

from mining.analysis.bundles.families import Bundles
from mining.analysis.definition import Bar
from mining.analysis.findings.cards import Amount, Card
from mining.analysis.labels import Label, labels
from mining.text.words import counted, listed, money, percent

MEANING = (
    "A bundle is three or more items that are bought as a set: every two of them hold up against chance."
)
NOTHING = "No three items are bought as a set. That takes items that are seldom bought without each other."
_MOST_IN_TITLE = 3


@dataclass(frozen=True)
class BundleCard:
    """`pieces` lists the items where the `title` does not. `footnote` goes with the `amounts`."""

    items: tuple[str, ...]
    title: str
    pieces: str
    share: str
    sentence: str
    bars: list[Bar]
    short: str
    amounts: list[Amount]
    footnote: str


def cards(bundles: Bundles, top: int | None = None) -> list[BundleCard]:
    rows = bundles.frame[:top]
    named = labels(bundles.catalog, rows["items"].explode().drop_nulls())
    return [_card(row, bundles, named) for row in rows.iter_rows(named=True)]


def in_place_of(findings: list[Card], bundles: Bundles) -> list[Card | BundleCard]:
    """The cards of findings, with a bundle's card for each whose items all belong to that bundle."""
    homes = {item: card for card in cards(bundles) for item in card.items}
    return [
        home if (home := homes.get(card.items[0])) and set(card.items) <= set(home.items) else card
        for card in findings
    ]


def _card(row: dict[str, Any], bundles: Bundles, named: dict[str, Label]) -> BundleCard:
    whole, near, some, size = row["count"], row["near_count"], row["any_count"], len(row["items"])
    counts = {f"All {size}": whole, "One short": near, "Fewer": some - whole - near}
    amounts = _amounts(row, bundles.currency)
    title, pieces = _title([named[item] for item in row["items"]])
    return BundleCard(
        items=tuple(row["items"]),
        title=title,
        pieces=pieces,
        share=percent(whole / max(some, 1)),
        sentence=f"{whole:,} of the {counted(some, 'basket')} with any of these hold all {size}.",
        bars=[Bar(words, count / max(some, 1), counted(count, "basket")) for words, count in counts.items()],
        short=_short(row, named),
        amounts=amounts,
        footnote=f"Money is for {bundles.period}." if amounts else "",
    )


def _title(own: list[Label]) -> tuple[str, str]:
    """A name for the set, from the words that its pieces share or else their category, and the pieces."""
    names = [label.name.split() for label in own]
    shared = [word for word in names[0] if all(word in name for name in names)]
    categories = {label.category for label in own}
    category = categories.pop() if len(categories) == 1 else ""
    rest = [" ".join(word for word in name if word not in shared) for name in names]
    # Words such as "of" or "12" name nothing, and a category says more than a single word.
    telling = sum(len(word) > 3 and not word.isdigit() for word in shared)
    if telling >= (2 if category else 1) and all(rest):
        return f"{' '.join(shared)}: {len(own)} items", str(Label(listed(rest), category))
    if category:
        return f"{category}: {len(own)} items", listed(label.name for label in own)
    more = f" + {len(own) - _MOST_IN_TITLE} more" if len(own) > _MOST_IN_TITLE else ""
    title = " + ".join(label.name for label in own[:_MOST_IN_TITLE]) + more
    return title, listed(map(str, own)) if more or any(label.category for label in own) else ""


def _short(row: dict[str, Any], named: dict[str, Label]) -> str:
    if not (near := row["near_count"]):
        return "No basket is just one piece short."
    most = row["missing_count"]
    lacked = [
        named[item].name
        for item, count in zip(row["items"], row["missing_counts"], strict=True)
        if count == most
    ]
    if len(lacked) > 2:
        return "No piece stands out as the one that is missing."
    return (
        f"Most often missing: {listed(lacked)}, {'each ' if len(lacked) > 1 else ''}from {most:,} of the "
        f"{counted(near, 'basket')} one piece short."
    )


def _amounts(row: dict[str, Any], currency: str) -> list[Amount]:
    if row["sales"] is None:
        return []
    return [
        Amount(label, money(row[column], currency), "", "", f"What these items really sold in {where}.")
        for label, column, where in (
            ("Sales as a whole set", "sales", "the baskets that hold them all"),
            ("All their sales", "any_sales", "all baskets"),
        )
    ]
