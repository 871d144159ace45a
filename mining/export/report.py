"""The report: a brief for a director and what stands behind it, as HTML or slides. It names no customer."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mining.analysis.bundles.analyses import bundles_of
from mining.analysis.bundles.cards import in_place_of
from mining.analysis.charges import left_out
from mining.analysis.definition import Entry
from mining.analysis.findings import cards
from mining.analysis.findings.analyses import entries_of, survey_of
from mining.analysis.findings.shortlist import rank
from mining.analysis.privacy import discreet
from mining.charts.findings import picture
from mining.charts.items import frequency_plot
from mining.charts.style import CONFIG
from mining.core.job import Job
from mining.export import facts
from mining.export.brief import Brief, brief_of
from mining.library.datasets import Dataset
from mining.reading import Reading
from mining.settings import Pin, Settings
from mining.slices import Slice
from mining.study import Study
from mining.text.periods import day_words
from mining.text.words import counted, top_of

TITLE = "What customers buy together"
# In pixels. Paper gets the same layout, scaled, so that charts need no second drawing.
_WIDTH = 880
_SHEET = 1170  # The height that fits Letter, the shorter of the usual papers, with a line to spare.
_ITEMS = 20
# Opening words of more lines than this follow the brief, which has one page.
_OPENING_LINES, _LINE = 3, 100
_BARS_HEIGHT = 470  # Leaves room for the network on the same sheet.

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Box(NamedTuple):
    """An entry and any pin, with how that pin's slice and level differ, and what it said when it was made."""

    entry: Entry
    pin: Pin | None = None
    where: str = ""
    then: str = ""


@dataclass(frozen=True)
class Report:
    """All text is plain."""

    settings: Settings
    subject: list[str]
    brief: Brief
    introduction: str
    boxes: list[Box]
    sections: list[Entry]
    facts: dict[str, facts.Lines]
    credit: str
    left_out: str

    @property
    def title(self) -> str:
        return self.settings.title.strip() or TITLE

    def to_html(self) -> str:
        """One file that opens offline. Printed, its first page is the brief."""
        notes = self.settings.notes.strip()
        found = [box.entry.card for box in self.boxes if box.entry.card]
        return _templates.get_template("report.html").render(
            vars(self),
            title=self.title,
            notes=notes,
            notes_fit=sum(len(line) // _LINE + 1 for line in notes.splitlines()) <= _OPENING_LINES,
            cautions=[cards.CHANCE, cards.CAUTION] if found else [],
            first_priced=next((card for card in found if card.amounts[1:]), None),
            today=day_words(date.today()),
            width=_WIDTH,
            sheet=_SHEET,
            picture=picture,
            drawing=_drawing,
            plotly=get_plotlyjs(),
        )

    def to_pptx(self) -> bytes:
        """A PowerPoint file with the same contents."""
        from mining.export.slides.deck import Deck

        deck = Deck(self.title)
        deck.opening(self.title, " · ".join(self.subject), self.settings.notes.strip(), self.credit)
        deck.brief(self.brief)
        for entry, pin, where, then in self.boxes:
            deck.entry(entry, where, pin.note if pin else "", then)
        for entry in self.sections:
            deck.entry(entry)
        lines = [(heading, *line) for heading, some in self.facts.items() for line in some]
        deck.table("Appendix: behind the figures", [("Part", "What", "Value"), *lines], [])
        return deck.to_bytes()


def compose(
    data: Study | Reading, settings: Settings | None = None, name: str = "", *, job: Job | None = None
) -> Report:
    """The report on a study, or on what `read` gave for the data called `name`, under `settings`."""
    study = data if isinstance(data, Study) else Study(Dataset.of(data, name=name), settings, job=job)
    scope, (introduction, boxes) = _scope(study), contents(study)
    account = facts.account(study.opened) if isinstance(study.opened, Reading) else {}
    return Report(
        study.settings,
        [text for label, text in scope if label != "Baskets"],
        brief_of(study),
        introduction,
        boxes,
        [_frequencies(study), study.entry("network")],
        {"Scope": scope + _search(study), **account, "Settings": _choices(study)},
        study.dataset.credit,
        left_out(study).sentence,
    )


def contents(study: Study) -> tuple[str, list[Box]]:
    """The pins, or else the top findings, and the words that lead in to them."""
    if pins := study.settings.pins:
        return "", [Box(study.recount(pin), pin, study.differences(pin), study.since(pin)) for pin in pins]
    findings, introduction = study.result("findings"), ""
    if findings.unconfirmed is not None:
        introduction = cards.NOTHING_HOLDS
        if len(findings := findings.unconfirmed):
            introduction += " These are the commonest pairs, all unconfirmed."
        return introduction, [Box(entry) for entry in entries_of(findings)]
    return introduction, [Box(entry) for entry in _top_findings(study)]


def _top_findings(study: Study) -> list[Entry]:
    """As the Findings page lists them, where a family of items stands in place of its pairs."""
    chosen = study.settings.findings
    if not chosen.fold_bundles:
        return entries_of(study.result("findings"))
    bundles = bundles_of(study)
    findings = rank(survey_of(study), chosen, bundles.family)
    return [
        entry
        if isinstance(card, cards.Card)
        else study.changed(bundles={"items": card.items}).entry("bundles")
        for entry, card in zip(entries_of(findings), in_place_of(cards.cards(findings), bundles), strict=True)
    ]


def _search(study: Study) -> facts.Lines:
    """How the findings were chosen, if they are what the report shows."""
    if study.settings.pins or (findings := study.result("findings")).unconfirmed is not None:
        return []
    analysis, scope = study.scope_of("findings")
    return [("Findings", analysis.remarks(scope, findings)[0])]


def _frequencies(study: Study) -> Entry:
    caption = f"Share and number of baskets: {top_of(_ITEMS, len(study.frequencies), 'item')}."
    chart = frequency_plot(study.frequencies, _ITEMS).update_layout(height=_BARS_HEIGHT)
    return Entry("What is bought most often", caption, charts=[("", chart)])


def _scope(study: Study) -> facts.Lines:
    settings, whole, sliced = study.settings, study.whole, study.settings.slice != Slice()
    lines = {
        "Data": study.dataset.name,
        "Period": facts.period(study.baskets),
        "Slice": discreet(settings.slice, whole).label if sliced else "",
        "Level": f"by {settings.level}" if settings.level else "",
        "Baskets": f"{study.n:,} of {counted(len(whole), 'basket')}" if sliced else f"all {len(whole):,}",
    }
    return [(label, text) for label, text in lines.items() if text]


def _choices(study: Study) -> facts.Lines:
    settings, ranked = study.settings, study.result("network").ranked
    rules = facts.best_settings if ranked.search else facts.rule_settings
    return [
        *rules(ranked.mined.thresholds, study.n),
        ("Algorithm", settings.algorithm),
        *(
            line
            for part in (settings.rules, settings.network, settings.findings, settings.charges)
            for line in facts.changed(part)
        ),
        *facts.changed(settings.moves, "scale"),
        *facts.changed(settings.reading, "leave_out", "max_basket_size", "merge_names", "time_zone"),
    ]


def _drawing(figure: go.Figure, width: int) -> dict[str, Any]:
    """A figure as `Plotly.newPlot` takes it. On a page the theme comes from Streamlit, and here from us."""
    font = {"family": "system-ui, sans-serif", "color": "#17202b"}
    themed = go.Figure(figure).update_layout(template="plotly_white", font=font, width=width, dragmode=False)
    return json.loads(themed.to_json()) | {"config": CONFIG | {"displayModeBar": False}}
