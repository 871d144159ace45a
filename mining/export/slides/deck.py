"""A slide for each part of the report. An entry's is made from its fields, whatever its analysis."""

import io
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

import plotly.graph_objects as go
from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Inches

from mining.analysis.definition import Entry
from mining.charts.findings import colour
from mining.charts.style import BLUE, GREY, figure, label
from mining.export.brief import Brief
from mining.export.slides import charts, shapes
from mining.export.slides.shapes import ACCENT, MUTED, Area, Words
from mining.text.periods import day_words
from mining.text.words import number

_WIDTH, _HEIGHT = 13.333, 7.5
_TITLE, _BODY = Area(0.6, 0.35, 12.1, 1.0), Area(0.6, 1.5, 12.1, 5.5)
_BESIDE = 4.1  # The width of the words beside a chart.
_TITLE_ONLY = 5  # Its place among the layouts of python-pptx's template.
_ROWS_A_SLIDE = 14
_LONG = 160  # Letters in a sentence that gets smaller type.


class Deck:
    def __init__(self, title: str) -> None:
        self.file: Any = Presentation()
        self.file.slide_width, self.file.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
        self.layout = self.file.slide_layouts[_TITLE_ONLY]
        # The template is for a narrower slide, so only the one layout that is fitted here is kept.
        for other in [one for one in self.file.slide_layouts if one.name != self.layout.name]:
            self.file.slide_layouts.remove(other)
        heading = self.layout.placeholders[0]
        heading.left, heading.top, heading.width, heading.height = _TITLE.box
        about = self.file.core_properties
        about.title, about.author, about.last_modified_by = shapes.legal(title)[:255], "", "basketlens"
        about.comments, about.created, about.modified = "", datetime.now(), datetime.now()

    def to_bytes(self) -> bytes:
        self.file.save(content := io.BytesIO())
        return content.getvalue()

    def slide(self, title: str, area: Area = _TITLE, size: int = 28) -> Any:
        slide = self.file.slides.add_slide(self.layout)
        heading = slide.shapes.title
        if area != _TITLE:
            heading.left, heading.top, heading.width, heading.height = area.box
        heading.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
        shapes.text(slide, area, [Words(title, size, bold=True)], heading)
        shapes.blot(slide, Area(0, 0, _WIDTH, 0.1), ACCENT)
        return slide

    def opening(self, title: str, subject: str, notes: str, credit: str) -> None:
        slide = self.slide(title, Area(0.9, 1.2, 11.5, 1.9), 44)
        shapes.text(slide, Area(0.9, 3.15, 11.5, 3.3), [Words(subject, 20, MUTED), Words(notes, 20)])
        made = f"Made with basketlens on {day_words(date.today())}. {credit}"
        shapes.text(slide, Area(0.9, 6.6, 11.5, 0.5), [Words(made, 12, MUTED)])

    def brief(self, brief: Brief) -> None:
        slide = self.slide("In plain figures")
        needs = [max(0.65 * len(one.label), len(one.value)) + 2 for one in brief.headlines]
        for place, one in enumerate(brief.headlines):
            before, wide = (_BODY.width * need / sum(needs) for need in (sum(needs[:place]), needs[place]))
            area = Area(_BODY.left + before, _BODY.top, wide, 1.2)
            shapes.text(slide, area, [Words(one.label, 14, MUTED), Words(one.value, 22, bold=True)])
        for place, (share, words) in enumerate(brief.facts):
            top = 3.0 + place
            shapes.text(slide, Area(_BODY.left, top, 1.7, 0.9), [Words(share, 32, ACCENT, True)])
            shapes.text(slide, Area(2.3, top + 0.14, 10.4, 0.8), [Words(words, 20)])
        if brief.total:
            self._moves(brief)
        else:
            shapes.text(self.slide(brief.heading), _BODY, [Words(brief.footing, 20)])

    def entry(self, entry: Entry, where: str = "", note: str = "", then: str = "") -> None:
        title = f"{entry.title} ({where})" if where else entry.title
        words = [
            Words(entry.badge, 24, ACCENT if entry.counted else MUTED, True),
            Words(entry.sentence, 18 if entry.card or len(entry.sentence) < _LONG else 14),
        ]
        words += [Words(note.strip(), 16, ACCENT), *_money(entry.card)]
        words += [Words(entry.detail, 13, MUTED), Words(then, 13, MUTED)]
        pictures = [(caption, one) for caption, one in _pictures(entry) if charts.can_draw(one)]
        for caption, picture in pictures:
            slide = self.slide(title)
            # A card's two bars need little room, and its words much.
            if entry.card or entry.bars:
                shapes.text(slide, _BODY._replace(width=5.8), _larger(words))
                area = Area(6.8, 1.9, 5.9, 4.2)
            else:
                area = _rest(slide, [*words, Words(caption, 14, bold=True)], picture)
            charts.draw(slide, area, picture)
        if entry.rows:
            self.table(title, entry.rows, [] if pictures else words)
        elif not pictures:
            shapes.text(self.slide(title), _BODY, _larger(words))

    def table(self, title: str, rows: list[Any], words: list[Words]) -> None:
        """Headings first. A long table goes on over further slides."""
        for first in range(1, max(len(rows), 2), _ROWS_A_SLIDE):
            slide = self.slide(title)
            area = _below(slide, words if first == 1 else [])
            shapes.table(slide, area, [rows[0], *rows[first : first + _ROWS_A_SLIDE]])

    def _moves(self, brief: Brief) -> None:
        assert brief.total
        total, moves = brief.total, [*brief.moves, *brief.more]
        title = f"{brief.heading}: about {total.worth} {total.span}"
        for first in range(0, len(moves), len(brief.moves)):
            rows = [("Move", "Why", "Assumption", "Worth (estimate)")] + [
                (
                    f"{one.action}\n{one.categories}".strip(),
                    one.gap,
                    one.assumption,
                    f"{one.worth} {one.span}\n{one.share}".strip(),
                )
                for one in moves[first : first + len(brief.moves)]
            ]
            slide = self.slide(title)
            shapes.table(slide, _BODY._replace(height=4.7), rows)
            footing = f"{total.title}: {total.gap} {brief.footing}"
            shapes.text(slide, Area(_BODY.left, 6.5, _BODY.width, 0.7), [Words(footing, 12, MUTED)])
        if len(alike := [one for one in moves if one.assumed == total.assumed]) > 1:
            bars = [(one.title, one.value, one.worth, BLUE) for one in alike[:_ROWS_A_SLIDE]]
            slide = self.slide(f"What each move is worth {total.span}")
            area = _below(
                slide, [Words("Estimates, each under its own assumption and as if made alone.", 16, MUTED)]
            )
            charts.draw(slide, area, _bars(bars, "", ","))


def _larger(words: list[Words]) -> list[Words]:
    return [one._replace(size=max(one.size * 1.2, 16)) for one in words]


def _below(slide: Any, words: list[Words]) -> Area:
    """Write across the top of a slide, and give the room that is left."""
    height = min(shapes.height_of(words, _BODY.width), 1.9)
    shapes.text(slide, _BODY._replace(height=height), words)
    return _BODY._replace(top=_BODY.top + height + 0.1, height=_BODY.height - height)


def _rest(slide: Any, words: list[Words], picture: go.Figure) -> Area:
    """A few words stand above their chart, and many beside it."""
    if shapes.height_of(words, _BODY.width) < 1.3 or picture.layout.yaxis.visible is False:
        return _below(slide, words)
    shapes.text(slide, _BODY._replace(width=_BESIDE), words)
    return _BODY._replace(left=_BODY.left + _BESIDE + 0.2, width=_BODY.width - _BESIDE - 0.2)


def _pictures(entry: Entry) -> Iterator[tuple[str, go.Figure]]:
    if card := entry.card:
        tone = colour(card.count, card.expected, card.confirmed)
        bars = [("Actual", card.count, f"{card.count:,}", tone)]
        yield "", _bars([*bars, ("By chance", card.expected, number(card.expected), GREY)], "Baskets", ",")
    elif entry.bars:
        *first, _ = entry.bars
        yield "", _bars([(*bar, BLUE if bar in first else GREY) for bar in entry.bars], "", "%")
    yield from entry.charts


def _bars(bars: list[tuple[str, float, str, str]], title: str, shape: str) -> go.Figure:
    """From each bar's name, length, text and colour."""
    names, lengths, texts, colours = zip(*bars, strict=True)
    places = list(range(len(bars)))
    return figure(
        go.Bar(x=lengths, y=places, orientation="h", text=list(map(label, texts)), marker_color=colours),
        xaxis={"title": title, "tickformat": shape},
        yaxis={"tickvals": places, "ticktext": list(map(label, names)), "autorange": "reversed"},
    )


def _money(card: Any) -> Iterator[Words]:
    for amount in card.amounts if card else ():
        mark, margin = f" ({amount.mark})" if amount.mark else "", amount.margin and f", {amount.margin}"
        yield Words(f"{amount.label}{mark}: {amount.sales}{margin}", 16, bold=True)
    if card:
        yield Words(card.footnote, 13, MUTED)
