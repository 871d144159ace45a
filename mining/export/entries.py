"""Pins, counted anew and put into the same words and pictures as on their pages."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import plotly.graph_objects as go

from mining.analysis.comparison import compare, compare_slices
from mining.analysis.comparison.changes import Kind
from mining.analysis.comparison.charts import across_plot, changes_plot
from mining.analysis.exploration.explain import explain
from mining.analysis.findings.cards import Card, cards
from mining.analysis.findings.shortlist import findings_for
from mining.analysis.findings.survey import Survey, survey_pairs
from mining.baskets import Baskets
from mining.core.job import Job
from mining.errors import InputError
from mining.export.facts import discreet, identifies
from mining.settings import Pin, Settings
from mining.text.words import listed, number, percent

_MOVERS = 5
_WHISKERS = "Each whisker spans the range in which the true figure probably lies (95%)."


class Bar(NamedTuple):
    label: str
    share: float
    text: str


@dataclass(frozen=True)
class Entry:
    """One box of the report. All of its text is plain."""

    title: str
    sentence: str
    pin: Pin | None = None
    badge: str = ""
    card: Card | None = None
    bars: list[Bar] = field(default_factory=list)
    figures: list[tuple[str, go.Figure]] = field(default_factory=list)
    detail: str = ""
    counted: bool = True

    @classmethod
    def of(cls, card: Card, pin: Pin | None = None) -> "Entry":
        badge = f"{card.ratio} chance" if card.confirmed else "Unconfirmed"
        return cls(card.title, card.sentence, pin, badge, card, detail=card.detail)


@dataclass
class Recount:
    """Counts pins in the slice of `whole`, each at its own level.

    `baskets` and `survey` are those at the level of `settings`, which most pins share.
    """

    whole: Baskets
    settings: Settings
    baskets: Baskets
    survey: Survey | None
    job: Job

    def entry(self, pin: Pin) -> Entry:
        """A pin that the data no longer allows says so, and keeps its place and its note."""
        shown = self._discreet(pin)
        try:
            if pin.kind == "finding":
                return self._finding(pin)
            if pin.kind == "rule":
                return self._rule(pin)
            return self._across(pin) if pin.by else self._two_slices(pin, shown)
        except InputError as error:
            # A message about a slice may list the values that the data has.
            cause = "One of its slices holds no basket, or both hold the same." if pin.first else str(error)
            return Entry(shown.label, cause, pin, "Not in this data", counted=False)

    @cached_property
    def _levels(self) -> dict[str | None, Baskets]:
        return {self.settings.level: self.baskets}

    @cached_property
    def _surveys(self) -> dict[str | None, Survey]:
        return {self.settings.level: self.survey} if self.survey else {}

    def _at(self, level: str | None) -> Baskets:
        if level not in self._levels:
            sliced = self.whole.where(self.settings.slice)
            self._levels[level] = sliced.roll_up(level)
        return self._levels[level]

    def _discreet(self, pin: Pin) -> Pin:
        first, second = (slice and discreet(slice, self.whole) for slice in (pin.first, pin.second))
        return replace(pin, first=first, second=second)

    def _finding(self, pin: Pin) -> Entry:
        baskets = self._at(pin.level)
        if pin.level not in self._surveys:
            self._surveys[pin.level] = survey_pairs(baskets, self.job)
        found = findings_for(baskets, [pin.items], self.settings.findings, self.job, self._surveys[pin.level])
        return Entry.of(cards(found)[0], pin)

    def _rule(self, pin: Pin) -> Entry:
        rule = explain(self._at(pin.level), pin.antecedent, pin.consequent, self.job)
        n, (left,), (right,), (both,) = rule.counts
        shares = [(f"With {listed(pin.antecedent)}", both, left), ("All baskets", right, n)]
        bars = [Bar(label, part / of, f"{percent(part / of)} of {of:,}") for label, part, of in shares if of]
        badge = f"{number(rule.row['lift'])}× usual" if both else ""
        detail = "Against the usual rate, which does not allow for basket size as a finding does."
        return Entry(pin.label, rule.sentence, pin, badge, bars=bars, detail=detail)

    def _across(self, pin: Pin) -> Entry:
        if pin.by in self.whole.info.columns and pin.by != "store" and identifies(pin.by, self.whole):
            raise InputError(
                f"A comparison by {pin.by} could single out customers, so a report leaves it out."
            )
        across = compare(self._at(pin.level), [(pin.antecedent, pin.consequent)], str(pin.by), self.job)
        figure = across_plot(across, height=280)
        if not figure.data:
            return Entry(pin.label, across.sentence(), pin)
        return Entry(pin.label, across.sentence(), pin, figures=[("", figure)], detail=_WHISKERS)

    def _two_slices(self, pin: Pin, shown: Pin) -> Entry:
        """The two slices stand on their own, as on the Compare page, so the report's slice does not apply."""
        assert pin.first and shown.first
        baskets = self.whole.roll_up(pin.level)
        changes = compare_slices(baskets, pin.first, pin.second, job=self.job)
        changes = replace(changes, first=shown.first.label)
        changes = replace(changes, second=shown.second.label) if shown.second else changes
        kinds: list[Kind] = ["item", "pair"]
        moved = [kind for kind in kinds if any(len(changes.movers(kind, rose)) for rose in (True, False))]
        remarks = [changes.tally(kind) for kind in kinds if kind not in moved] + [_WHISKERS] * bool(moved)
        if self.settings.slice.roles:
            remarks.append("This is counted in all the data, not the report's slice.")
        figures = [(changes.tally(kind), changes_plot(changes, kind, _MOVERS)) for kind in moved]
        title = shown.label[:1].upper() + shown.label[1:]
        return Entry(title, changes.sentence, pin, figures=figures, detail=" ".join(remarks))
