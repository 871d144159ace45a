"""How a native chart looks. What python-pptx has no call for is written into the chart's XML, here only."""

import math
from collections import Counter
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION
from pptx.enum.chart import XL_TICK_MARK as TICK
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from mining.export.slides import shapes
from mining.export.slides.shapes import LINE, MUTED, Area
from mining.export.slides.traces import (
    Axis,
    Colour,
    Mark,
    Trace,
)

_STEPS = 7


def add_chart(slide: Any, area: Area, kind: Any, data: Any, traces: list[Trace]) -> Any:
    chart = slide.shapes.add_chart(kind, *area.box, data).chart
    shapes.style(chart.font, 12)
    chart.has_title, chart.plots[0].vary_by_categories = False, False
    chart.has_legend = sum(bool(trace.name) for trace in traces) > 1
    if chart.has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
        position = chart.legend._element.find(qn("c:legendPos"))
        for at in reversed([at for at, trace in enumerate(traces) if not trace.name]):
            position.addnext(_xml("legendEntry", f'<c:idx val="{at}"/><c:delete val="1"/>'))
    return chart


def set_axis(drawn: Any, axis: Axis, grid: bool) -> None:
    if axis.hidden:
        drawn.visible, grid = False, False
    drawn.has_major_gridlines, drawn.major_tick_mark = grid, TICK.NONE
    drawn.format.line.color.rgb, drawn.tick_label_position = RGBColor(*LINE), XL_TICK_LABEL_POSITION.LOW
    if grid:
        drawn.major_gridlines.format.line.color.rgb = RGBColor(*LINE)
        drawn.tick_labels.number_format, drawn.tick_labels.number_format_is_linked = axis.format, False
    if axis.title:
        shapes.write(drawn.axis_title.text_frame, [shapes.Words(axis.title, 12, MUTED)])
    if axis.log:
        drawn._element.find(qn("c:scaling")).insert(0, _xml("logBase", val=10))


def set_range(drawn: Any, low: float, high: float, axis: Axis) -> None:
    """Round ends that take in `low` and `high`, a few round steps apart."""
    if axis.log:
        drawn.minimum_scale = 10.0 ** math.floor(math.log10(low if low > 0 else high / 1000))
        drawn.maximum_scale = 10.0 ** math.ceil(math.log10(high))
        return
    if (rough := (high - low) / _STEPS) <= 0:
        return
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    drawn.minimum_scale, drawn.maximum_scale = math.floor(low / step) * step, math.ceil(high / step) * step
    drawn.major_unit = step
    if step >= (0.01 if axis.format.endswith("%") else 1):
        drawn.tick_labels.number_format = "0%" if axis.format.endswith("%") else "#,##0"


def lay_down(chart: Any, room: float) -> None:
    """Put the first bar on top and the values below. Every bar keeps its name, in its `room` of inches."""
    chart.category_axis.reverse_order = True
    chart.value_axis.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    shapes.style(chart.category_axis.tick_labels.font, min(max(int(36 * room), 8), 14))
    chart.category_axis._element.find(qn("c:lblOffset")).addnext(_xml("tickLblSkip", val=1))


def _usual_colour(trace: Trace) -> Colour:
    return Counter(mark.colour for mark in trace.marks).most_common(1)[0][0]


def set_bars(series: Any, trace: Trace, marks: list[Mark | None]) -> None:
    series.invert_if_negative = False
    if trace.mode == "hidden":
        series.format.fill.background()
        return
    shapes.fill(series.format, usual := _usual_colour(trace))
    for at, mark in enumerate(marks):
        if mark and mark.colour != usual:
            shapes.fill(own := series.points[at].format, mark.colour)
            own._element.find(qn("c:idx")).addnext(_xml("invertIfNegative", val=0))


def set_line(series: Any, trace: Trace, dots: bool) -> None:
    colour, series.smooth = _usual_colour(trace), False
    if "lines" in trace.mode or trace.mode == "columns":
        series.format.line.color.rgb, series.format.line.width = (
            RGBColor(*colour),
            Pt(2 if "lines" in trace.mode else 0.75),
        )
    else:
        series.format.line.fill.background()
    series.marker.style = XL_MARKER_STYLE.CIRCLE if dots else XL_MARKER_STYLE.NONE
    if dots:
        series.marker.size = 7
        shapes.fill(series.marker.format, colour)
        series.marker.format.line.fill.background()


def set_label(point: Any, words: str) -> None:
    shapes.write(point.data_label.text_frame, [shapes.Words(words, 11)])
    point.data_label.text_frame.word_wrap = False


def add_whiskers(series: Any, marks: list[Mark | None], direction: str | None) -> None:
    """python-pptx has no call for error bars, so they are written as the file format gives them."""
    if not any(mark and mark.whisker for mark in marks):
        return
    parts = f'<c:errDir val="{direction}"/>' if direction else ""
    parts += '<c:errBarType val="both"/><c:errValType val="cust"/><c:noEndCap val="0"/>'
    for side, end in ("plus", 1), ("minus", 0):
        reaches = (float(mark.whisker[end]) if mark and mark.whisker else 0 for mark in marks)
        points = "".join(f'<c:pt idx="{at}"><c:v>{reach}</c:v></c:pt>' for at, reach in enumerate(reaches))
        parts += f'<c:{side}><c:numLit><c:ptCount val="{len(marks)}"/>{points}</c:numLit></c:{side}>'
    parts += '<c:spPr><a:ln w="12700"><a:solidFill><a:srgbClr val="586474"/></a:solidFill></a:ln></c:spPr>'
    series._element.find(qn("c:cat")).addprevious(_xml("errBars", parts))


def _xml(tag: str, content: str = "", **attributes: int) -> Any:
    given = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<c:{tag} {nsdecls('c', 'a')}{given}>{content}</c:{tag}>")
