"""The effect of a promotion or a move, and how it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from mining.analysis.labels import labels
from mining.baskets import Baskets
from mining.core.results import Table
from mining.slices import Slice
from mining.text.periods import span_words
from mining.text.words import counted, listed, money, number

PARTS = "own", "siblings", "partners", "net"
TITLES = dict(zip(PARTS, ["Own sales", "Rest of the category", "What goes with it", "Net"], strict=True))
UNKNOWN = "too little data"
_NAMED = 3
# An interval that reaches from no change to a doubling, or to a halving, cannot say that nothing happened.
_TELLING = 2


def verdict(low: float, high: float) -> str:
    """
    >>> [verdict(*limits) for limits in [(1.2, 1.9), (0.5, 0.9), (0.8, 1.3), (0.7, 2.4)]]
    ['rose', 'fell', 'no clear change', 'too little data']
    """
    if low > 1 or high < 1:
        return "rose" if low > 1 else "fell"
    return "no clear change" if low > 1 / _TELLING and high < _TELLING else UNKNOWN


def short_names(baskets: Baskets, items: Sequence[str]) -> list[str]:
    """Each item's name, or a few words for a bare code."""
    known = labels(baskets.catalog, items)
    return [known[item].name if item in known else item for item in items]


def few(names: list[str]) -> str:
    """The first few of some items, and how many more there are."""
    more = len(names) - _NAMED
    return listed(names if more <= 1 else [*names[:_NAMED], f"{more:,} more"])


@dataclass(frozen=True, eq=False, repr=False)
class Effect(Table):
    """A row for each of `PARTS`. `effect` lists the columns."""

    during: Slice
    # The period's first and last day with trade.
    days: tuple[date, date]
    # None where the effect is counted in baskets.
    currency: str | None
    weeks: pl.DataFrame
    other_stores: int
    # How the items that a sentence may name are read.
    names: Mapping[str, str]

    @property
    def extra(self) -> str:
        """The column of the estimates."""
        return "extra_baskets" if self.currency is None else "extra_sales"

    def of(self, part: str) -> dict[str, Any]:
        """The row of one part."""
        return self.frame.row(PARTS.index(part), named=True)

    def named(self, items: list[str]) -> list[str]:
        """Some items as people read them."""
        return [self.names.get(item, item) for item in items]

    def amount(self, extra: float) -> str:
        """An estimate with its sign, and without the false precision of cents."""
        size = abs(extra)
        words = f"{size:,.0f}" if self.currency is None else money(size, self.currency, cents=0 < size < 10)
        return f"{'−' if extra < 0 else '+'}{words}"

    def sentence(self) -> str:
        """What happened to each part, as far as the data tells."""
        own, net = self.of("own"), self.of("net")
        subject = f"{'baskets with' if self.currency is None else 'sales of'} {few(self.named(own['items']))}"
        seen = f"{counted(own['baskets'], 'basket')} in the period"
        if own["change_low"] is None:
            return f"There is too little data to tell whether {subject} changed: {seen}, and {self._lack()}."
        between = f"between {signed(own['change_low'])} and {signed(own['change_high'])}"
        if own["verdict"] == UNKNOWN:
            words = [
                f"There is too little data to tell: with {seen}, the change in {subject} lies {between}."
            ]
        elif not own["significant"]:
            words = [f"No clear effect on {subject}: the change lies {between} ({seen})."]
        else:
            words = [f"{subject[0].upper()}{subject[1:]} {self._moved(own, f' ({between}; {seen})')}."]
        for part, name in ("siblings", "The rest of the category"), ("partners", "What goes with it"):
            if (row := self.of(part))["significant"]:
                words.append(f"{name} ({few(self.named(row['items']))}) {self._moved(row)}.")
        if net["items"] != own["items"] and net["change_low"] is not None:
            extra, low, high = (self.amount(net[f"{self.extra}{end}"]) for end in ("", "_low", "_high"))
            if net["significant"]:
                words.append(f"The net effect is an estimated {extra}{self._unit} ({low} to {high}).")
            elif len(words) > 1 or own["significant"]:
                words.append(f"The net effect is unclear: an estimate of {low} to {high}{self._unit}.")
        return " ".join(words)

    def method(self) -> str:
        """What the period was compared with."""
        days = dict(self.weeks.group_by("kind").agg(pl.sum("days")).rows())
        if "control" not in days:
            return ""
        control = self.weeks.filter(kind="control")
        before, after = (control["first"] < self.days[0]).any(), (control["last"] > self.days[1]).any()
        side = "around it" if before == after else "before it" if before else "after it"
        stores = (
            f", and with the change in {counted(self.other_stores, 'other store')}"
            if self.other_stores
            else ""
        )
        words = [
            f"{span_words(*self.days)} is compared with {counted(days['control'], 'day')} {side}{stores}."
        ]
        if "promoted" in days:
            words.append(f"Other promotions are left out ({counted(days['promoted'], 'day')}).")
        if not self.other_stores:
            words.append("A season, or whatever else moved the items then, counts as part of the effect.")
        return " ".join(words)

    @property
    def _unit(self) -> str:
        """What follows an estimate that has no currency to say what it is."""
        return " baskets" if self.currency is None else "" if self.currency else " in sales"

    def _moved(self, row: dict[str, Any], aside: str = "") -> str:
        by = signed(row["change"])[1:]
        return f"{row['verdict']} by {by}{aside}, an estimated {self.amount(row[self.extra])}{self._unit}"

    def _lack(self) -> str:
        if self.weeks.filter(kind="control").is_empty():
            return "no ordinary days to compare them with"
        return "too few ordinary weeks, or sales in them, to compare with"


def signed(ratio: float) -> str:
    """
    >>> signed(2.04), signed(1.013)
    ('+104%', '+1.3%')
    """
    return f"{'−' if ratio < 1 else '+'}{number(round(abs(ratio - 1) * 100, 1))}%"
