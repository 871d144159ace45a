"""The report: one HTML file for a director, which opens offline, prints cleanly and names no customer."""

import json
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Self

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mining.analysis.exploration.graph import rule_graph
from mining.analysis.exploration.network_chart import network
from mining.analysis.findings import cards
from mining.analysis.findings.shortlist import rank
from mining.analysis.findings.survey import Survey, survey_pairs
from mining.analysis.findings.triples import add_triples
from mining.analysis.overview.totals import Headline, headlines, item_frequencies
from mining.baskets import Baskets
from mining.charts.findings import picture
from mining.charts.items import frequency_plot
from mining.charts.style import CONFIG
from mining.core.job import Job
from mining.errors import InputError
from mining.export import facts
from mining.export.entries import Entry, Recount
from mining.proposals import starting_thresholds
from mining.reading import Reading
from mining.rules import Rules, mine_rules
from mining.settings import Settings
from mining.slices import Slice
from mining.text.periods import day_words
from mining.text.words import counted, top_of

TITLE = "What customers buy together"
# In pixels. Paper gets the same layout, scaled, so that charts need no second drawing.
_WIDTH = 880
_ITEMS = 20
_BARS_HEIGHT = 470  # Leaves room for the network on the same sheet.

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Chart:
    heading: str
    caption: str
    figure: go.Figure | None


@dataclass(frozen=True)
class Report:
    """All text is plain. The analyst's own words come from `settings`, and can change with no recount."""

    settings: Settings
    subject: list[str]
    headlines: list[Headline]
    introduction: str
    entries: list[Entry]
    charts: list[Chart]
    facts: dict[str, facts.Lines]
    credit: str

    def worded(self, settings: Settings) -> Self:
        """The same figures under the title and notes of `settings`."""
        return replace(self, settings=settings)

    def to_html(self) -> str:
        notes = {pin.key: pin.note for pin in self.settings.pins}
        found = [entry.card for entry in self.entries if entry.card]
        return _templates.get_template("report.html").render(
            vars(self),
            title=self.settings.title.strip() or TITLE,
            note_on=lambda entry: notes.get(entry.pin.key, "") if entry.pin else "",
            cautions=[cards.CHANCE, cards.CAUTION] if found else [],
            first_priced=next((card for card in found if card.amounts), None),
            today=day_words(date.today()),
            width=_WIDTH,
            picture=picture,
            drawing=_drawing,
            plotly=get_plotlyjs(),
        )


def compose(
    reading: Reading,
    settings: Settings | None = None,
    name: str = "",
    *,
    credit: str = "",
    baskets: Baskets | None = None,
    survey: Survey | None = None,
    rules: Rules | None = None,
    job: Job | None = None,
) -> Report:
    """The report on the data called `name`. Pass `baskets`, `survey` and `rules` if they are at hand."""
    settings, job, whole = settings or Settings(), job or Job(), reading.baskets
    if baskets is None:
        baskets = whole.where(settings.slice)
        baskets = baskets.roll_up(settings.level)
    if not len(baskets):
        raise InputError(settings.slice.why_empty(whole))
    if rules is None:
        thresholds = settings.thresholds or starting_thresholds(baskets, job)
        rules = mine_rules(baskets, thresholds, algorithm=settings.algorithm, job=job)
    if settings.pins:
        recount = Recount(whole, settings, baskets, survey, job)
        introduction, entries = "", [recount.entry(pin) for pin in settings.pins]
    else:
        survey = survey or add_triples(baskets, survey_pairs(baskets, job), job)
        introduction, entries = _top_findings(survey, settings)
    scope = _scope(name, whole, baskets, settings)
    return Report(
        settings,
        [text for label, text in scope if label != "Baskets"],
        headlines(baskets),
        introduction,
        entries,
        [_frequencies(baskets), _network(rules)],
        {"Scope": scope, **facts.account(reading), "Settings": _choices(settings, rules)},
        credit,
    )


def _top_findings(survey: Survey, settings: Settings) -> tuple[str, list[Entry]]:
    findings = rank(survey, settings.findings)
    if findings.unconfirmed is None:
        return cards.summary(findings, survey), [Entry.of(card) for card in cards.cards(findings)]
    entries = [Entry.of(card) for card in cards.cards(findings.unconfirmed)]
    return cards.NOTHING_HOLDS + " These are the commonest pairs, all unconfirmed." * bool(entries), entries


def _frequencies(baskets: Baskets) -> Chart:
    items = item_frequencies(baskets)
    caption = f"Share and number of baskets: {top_of(_ITEMS, len(items), 'item')}."
    return Chart(
        "What is bought most often", caption, frequency_plot(items, _ITEMS).update_layout(height=_BARS_HEIGHT)
    )


def _network(rules: Rules) -> Chart:
    heading = "How purchases connect"
    if not len(rules):
        return Chart(heading, "No rule passes the thresholds that are listed below.", None)
    graph = rule_graph(rules)
    figure = network(graph, width=_WIDTH)
    # The legend only names each colour after one of its dots, and on paper it cannot scroll.
    figure.update_layout(showlegend=False, height=figure.layout.height - figure.layout.margin.b, margin_b=0)
    return Chart(heading, graph.caption, figure)


def _scope(name: str, whole: Baskets, baskets: Baskets, settings: Settings) -> facts.Lines:
    sliced = settings.slice != Slice()
    lines = {
        "Data": name,
        "Period": facts.period(baskets),
        "Slice": facts.discreet(settings.slice, whole).label if sliced else "",
        "Level": f"by {settings.level}" if settings.level else "",
        "Baskets": f"{len(baskets):,} of {counted(len(whole), 'basket')}"
        if sliced
        else f"all {len(whole):,}",
    }
    return [(label, text) for label, text in lines.items() if text]


def _choices(settings: Settings, rules: Rules) -> facts.Lines:
    return [
        *facts.rule_settings(rules.thresholds, rules.n),
        ("Algorithm", settings.algorithm),
        *facts.changed(settings.findings),
        *facts.changed(settings.reading, "leave_out", "max_basket_size", "merge_names", "time_zone"),
    ]


def _drawing(figure: go.Figure, width: int) -> dict[str, Any]:
    """A figure as `Plotly.newPlot` takes it. On a page the theme comes from Streamlit, and here from us."""
    font = {"family": "system-ui, sans-serif", "color": "#17202b"}
    themed = go.Figure(figure).update_layout(template="plotly_white", font=font, width=width, dragmode=False)
    return json.loads(themed.to_json()) | {"config": CONFIG | {"displayModeBar": False}}
