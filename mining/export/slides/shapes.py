"""Text, tables and diagrams on a slide. Sizes are in inches, and a user's text is only ever a run of text."""

import math
import operator
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Inches, Pt

from mining.export.slides.traces import Colour, Mark, Trace, is_known
from mining.text.words import shortened

INK, MUTED, ACCENT = (23, 32, 43), (88, 100, 116), (31, 111, 178)
WHITE, WASH, LINE = (255, 255, 255), (243, 245, 248), (219, 224, 231)
# A letter's width and a line's height, as parts of the font's size. They allow for names in capitals.
_LETTER, _BOLD_LETTER, _LEADING = 0.53, 0.65, 1.22
_SMALLEST = 8
_LONGEST_CELL = 240
_MANY_MARKS = 60


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def box(self) -> list[Inches]:
        return [Inches(side) for side in self]


class Words(NamedTuple):
    """A paragraph."""

    text: str
    size: float = 16
    colour: Colour = INK
    bold: bool = False


def legal(text: str) -> str:
    """Without the characters that XML forbids."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def fill(shape: Any, colour: Colour) -> None:
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor(*colour)


def blot(slide: Any, area: Area, colour: Colour, outline: MSO_SHAPE = MSO_SHAPE.RECTANGLE) -> None:
    shape = _unthemed(slide.shapes.add_shape(outline, *area.box))
    fill(shape, colour)
    shape.line.fill.background()


def _unthemed(shape: Any) -> Any:
    """The template's theme would give it a shadow."""
    shape.element.remove(shape.element.find(qn("p:style")))
    return shape


def style(font: Any, size: float, colour: Colour = INK, bold: bool = False) -> None:
    font.size, font.bold, font.color.rgb = Pt(size), bold, RGBColor(*colour)


def height_of(paragraphs: Sequence[Words], width: float, shrink: float = 1) -> float:
    """About how much room these take."""
    points = 0.0
    for text, size, *_ in paragraphs:
        letters = max((width - 0.2) * 72 / (size * shrink * _LETTER), 1)
        lines = sum(math.ceil(len(line) / letters) or 1 for line in text.split("\n"))
        points += size * shrink * (lines * _LEADING + 0.5) if text else 0
    return points / 72


def write(frame: Any, paragraphs: Sequence[Words], shrink: float = 1, align: Any = PP_ALIGN.LEFT) -> None:
    frame.word_wrap = True
    for place, words in enumerate(one for one in paragraphs if one.text):
        paragraph, size = frame.add_paragraph() if place else frame.paragraphs[0], words.size * shrink
        paragraph.text, paragraph.alignment = legal(words.text), align
        paragraph.space_before = Pt(size / 2 if place else 0)
        for run in paragraph.runs:
            style(run.font, round(max(size, _SMALLEST)), words.colour, words.bold)


def text(slide: Any, area: Area, paragraphs: Sequence[Words], shape: Any = None, **how: Any) -> None:
    """Paragraphs in a new box or else in `shape`, made smaller until they fit."""
    if any(words.text for words in paragraphs):
        fits = (step / 20 for step in range(20, 9, -1))
        shrink = next((one for one in fits if height_of(paragraphs, area.width, one) <= area.height), 0.5)
        write((shape or slide.shapes.add_textbox(*area.box)).text_frame, paragraphs, shrink, **how)


def table(
    slide: Any,
    area: Area,
    rows: Sequence[Sequence[str]],
    colours: dict[tuple[int, int], Colour] | None = None,
) -> None:
    """Headings first. A column's width follows its text, and `colours` shades cells by row and column."""
    rows = [[shortened(cell, _LONGEST_CELL) for cell in row] for row in rows]
    columns = list(zip(*rows, strict=True))
    needs = [max(*map(len, [*head.split(), *cells]), 2) ** 0.8 + 1.5 for head, *cells in columns]
    widths = [area.width * need / sum(needs) for need in needs]
    margin = 0.08 if len(columns) < 12 else 0.02

    def heights(size: int) -> list[float]:
        rooms = [width + 0.2 - 2 * margin for width in widths]
        cells = (
            [height_of([Words(one or " ", size)], room) for one, room in zip(row, rooms, strict=True)]
            for row in rows
        )
        return [max(row) + 0.04 for row in cells]

    def fits(size: int) -> bool:
        longest = (max(map(len, " ".join(column).split()), default=0) for column in columns)
        whole = (min(letters, 16) * size * _BOLD_LETTER / 72 + 2 * margin for letters in longest)
        return sum(heights(size)) <= area.height and all(map(operator.le, whole, widths))

    size = next(filter(fits, range(15, _SMALLEST, -1)), _SMALLEST)
    grid = slide.shapes.add_table(len(rows), len(columns), *area.box).table
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Inches(width)
    numeric = [all(re.fullmatch(r"\W{0,2}[\d,.e+-]*\W?", cell) for cell in cells) for _, *cells in columns]
    for down, (row, height) in enumerate(zip(rows, heights(size), strict=True)):
        grid.rows[down].height = Inches(height)
        for across, words in enumerate(row):
            cell, shade = grid.cell(down, across), (colours or {}).get((down, across))
            fill(cell, shade := shade or (ACCENT if not down else WHITE if down % 2 else WASH))
            cell.margin_left = cell.margin_right = Inches(margin)
            cell.margin_top = cell.margin_bottom = Inches(0.02)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            align = (
                PP_ALIGN.CENTER
                if colours and across
                else PP_ALIGN.RIGHT
                if numeric[across]
                else PP_ALIGN.LEFT
            )
            ink = WHITE if sum(shade) < 420 else INK
            write(cell.text_frame, [Words(words or " ", size, ink, not down)], align=align)


def diagram(slide: Any, area: Area, traces: list[Trace]) -> None:
    """A picture with no axes, such as the network: lines, dots and their labels, with y running down."""
    marks = [mark for trace in traces for mark in trace.marks if is_known(mark.x)]
    (left, right), (top, bottom) = (
        (min(one), max(one)) for one in zip(*((m.x, m.y) for m in marks), strict=True)
    )

    def place(mark: Mark) -> tuple[float, float]:
        across, down = (mark.x - left) / (right - left or 1), (mark.y - top) / (bottom - top or 1)
        return area.left + 0.8 + across * (area.width - 1.6), area.top + 0.2 + down * (area.height - 0.8)

    for trace in traces:
        for start, end in pairwise(trace.marks) if "lines" in trace.mode else ():
            if is_known(start.x) and is_known(end.x):
                _line(slide, place(start), place(end), end.size > 0)
    for mark in (mark for trace in traces if "lines" not in trace.mode for mark in trace.marks if mark.size):
        (x, y), wide = place(mark), mark.size / 96
        blot(slide, Area(x - wide / 2, y - wide / 2, wide, wide), mark.colour, MSO_SHAPE.OVAL)
        under = Area(x - 0.8, y + wide / 2 - 0.05, 1.6, 0.7)
        text(slide, under, [Words(mark.text, 9 if len(marks) > _MANY_MARKS else 12)], align=PP_ALIGN.CENTER)


def _line(slide: Any, start: tuple[float, float], end: tuple[float, float], arrow: bool) -> None:
    """An arrow stops short, so that the dot at its end does not hide its head."""
    part = max(1 - 0.13 / (math.dist(start, end) or 1), 0) if arrow else 1
    tip = [first + (last - first) * part for first, last in zip(start, end, strict=True)]
    connector = _unthemed(slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *map(Inches, (*start, *tip))))
    connector.line.color.rgb, connector.line.width = RGBColor(170, 177, 187), Pt(1.25)
    if arrow:
        outline = connector.element.spPr.find(qn("a:ln"))
        outline.append(outline.makeelement(qn("a:tailEnd"), type="triangle"))
