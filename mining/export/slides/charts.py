"""A Plotly figure as a PowerPoint chart with its own data sheet, or else as a table or as shapes."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION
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
    axis_of,
    is_known,
    listed,
    shades,
    traces_of,
    unmarked,
)
from mining.text.words import number, shortened

# With more columns than this a line reads better, and needs no dots.
_MOST_COLUMNS = 60
_MOST_DOTS = 2000
_MOST_CELLS = 24

# A series: its trace, and its mark at each category.
Row = tuple[Trace, list[Mark | None]]


def can_draw(figure: go.Figure) -> bool:
    return bool(traces_of(figure)) or any(trace.type == "heatmap" for trace in figure.data)


def draw(slide: Any, area: Area, figure: go.Figure) -> None:
    """Draw a figure that `can_draw` accepts."""
    across, up, traces = axis_of(figure.layout.xaxis), axis_of(figure.layout.yaxis), traces_of(figure)
    modes = {trace.mode for trace in traces}
    if heatmap := next((trace for trace in figure.data if trace.type == "heatmap"), None):
        _grid(slide, area, _cells(heatmap), across, up)
    elif (
        figure.layout.xaxis.visible is False and "bars" not in modes and figure.layout.yaxis.visible is False
    ):
        shapes.diagram(slide, area, traces_of(figure, gaps=True))
    elif "bars" in modes or ("columns" not in modes and _is_named(up, traces[0].marks[0].y)):
        if "bars" not in modes and _is_named(across, traces[0].marks[0].x):
            _grid(slide, area, [mark for trace in traces for mark in trace.marks], across, up)
            return
        turned = [replace(one, marks=[replace(m, x=m.y, y=m.x) for m in one.marks]) for one in traces]
        beside = axis_of(figure.layout.yaxis2).names if "yaxis2" in figure.layout else {}
        _by_category(slide, area, turned, up, across, figure.layout.barmode, beside, lying=True)
    elif "columns" in modes or _is_named(across, traces[0].marks[0].x):
        _by_category(slide, area, traces, across, up, figure.layout.barmode, {}, lying=False)
    else:
        _scatter(slide, area, traces, across, up)


def _is_named(axis: Axis, example: Any) -> bool:
    """Whether the places on an axis are things, and not amounts."""
    whole = list(axis.names)[:1] == [0] and all(isinstance(place, int) for place in axis.names)
    return not isinstance(example, int | float) or (whole and not axis.log)


def _by_category(
    slide: Any,
    area: Area,
    traces: list[Trace],
    names: Axis,
    values: Axis,
    barmode: str | None,
    texts: dict[Any, str],
    lying: bool,
) -> None:
    """Each mark's `x` is its category. Bars that float, as in a waterfall, start from zero here."""
    texts = texts | {mark.x: mark.text for trace in traces for mark in trace.marks if mark.text}
    traces = [trace for trace in traces if trace.mode != "text"] or traces
    places = list(dict.fromkeys(mark.x for trace in traces for mark in trace.marks))
    if not isinstance(places[0], str):
        places.sort(reverse=lying and not names.reversed)
    elif lying and not names.reversed:
        places.reverse()
    rows: list[Row] = [(one, list(map({m.x: m for m in one.marks}.get, places))) for one in traces]
    has_bars = any(trace.mode in ("bars", "columns") for trace in traces)
    as_lines = not lying and (len(places) > _MOST_COLUMNS or not has_bars)
    stacked = barmode in ("stack", "relative") and not as_lines
    data = CategoryChartData(values.format)
    data.categories = [
        _inert(shortened(names.name(place), 60)) if place in names.names or not names.names else " "
        for place in places
    ]
    for trace, marks in rows:
        data.add_series(_inert(trace.name or values.title), [mark and mark.y for mark in marks])
    kind = f"{'BAR' if lying else 'COLUMN'}_{'STACKED' if stacked else 'CLUSTERED'}"
    chart = _chart(slide, area, XL_CHART_TYPE["LINE_MARKERS" if as_lines else kind], data, traces)
    plot, untold = chart.plots[0], dict(texts) if len(places) <= _MOST_COLUMNS else {}
    if not as_lines:
        apart = sum(len(trace.marks) for trace in traces) == len(places)
        plot.gap_width, plot.overlap = 45, 100 if stacked or apart else 0
    for series, (trace, marks) in zip(plot.series, rows, strict=True):
        if as_lines:
            _line(series, trace, dots="markers" in trace.mode and len(places) <= _MOST_COLUMNS)
        else:
            _bars(series, trace, marks)
        for at, mark in enumerate(marks):
            if mark and (words := mark.text if stacked else untold.pop(mark.x, "")):
                _label(series.points[at], words)
        _whiskers(series, marks, None if not as_lines else "y")
    _axis(chart.category_axis, replace(names, format="General", log=False), grid=False)
    _axis(chart.value_axis, values, grid=True)
    if lying:
        # The first bar goes on top, and the values' labels stay below. Every bar keeps its name.
        chart.category_axis.reverse_order = True
        chart.value_axis.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
        shapes.style(
            chart.category_axis.tick_labels.font, min(max(int(36 * area.height / len(places)), 8), 14)
        )
        chart.category_axis._element.find(qn("c:lblOffset")).addnext(_xml("tickLblSkip", val=1))
    if values.log:
        chart.value_axis.crosses_at = 1  # Ratios grow out of "no change", either way.
    elif all(mark.y >= 0 for trace in traces for mark in trace.marks):
        chart.value_axis.minimum_scale = 0


def _scatter(slide: Any, area: Area, traces: list[Trace], across: Axis, up: Axis) -> None:
    data, traces = XyChartData(), [replace(one, marks=one.marks[:_MOST_DOTS]) for one in traces]
    for trace in traces:
        series = data.add_series(_inert(trace.name or up.title))
        for mark in trace.marks:
            series.add_data_point(mark.x, mark.y)
    chart = _chart(slide, area, XL_CHART_TYPE.XY_SCATTER, data, traces)
    for series, trace in zip(chart.plots[0].series, traces, strict=True):
        _line(series, trace, dots="markers" in trace.mode)
        for at, mark in enumerate(trace.marks):
            if mark.text:
                _label(series.points[at], mark.text)
    for drawn, axis, side in (chart.category_axis, across, "x"), (chart.value_axis, up, "y"):
        _axis(drawn, axis, grid=True)
        drawn.reverse_order = axis.reversed
        if axis.log:
            least = min(getattr(mark, side) for trace in traces for mark in trace.marks)
            drawn.minimum_scale = drawn.crosses_at = float(f"1e{f'{least:e}'.partition('e')[2]}")


def _chart(slide: Any, area: Area, kind: Any, data: Any, traces: list[Trace]) -> Any:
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


def _axis(drawn: Any, axis: Axis, grid: bool) -> None:
    drawn.has_major_gridlines, drawn.major_tick_mark = grid, TICK.NONE
    drawn.format.line.color.rgb, drawn.tick_label_position = RGBColor(*LINE), XL_TICK_LABEL_POSITION.LOW
    if grid:
        drawn.major_gridlines.format.line.color.rgb = RGBColor(*LINE)
        drawn.tick_labels.number_format, drawn.tick_labels.number_format_is_linked = axis.format, False
    if axis.title:
        shapes.write(drawn.axis_title.text_frame, [shapes.Words(axis.title, 12, MUTED)])
    if axis.log:
        drawn._element.find(qn("c:scaling")).insert(0, _xml("logBase", val=10))


def _usual_colour(trace: Trace) -> Colour:
    return Counter(mark.colour for mark in trace.marks).most_common(1)[0][0]


def _bars(series: Any, trace: Trace, marks: list[Mark | None]) -> None:
    series.invert_if_negative = False
    shapes.fill(series.format, usual := _usual_colour(trace))
    for at, mark in enumerate(marks):
        if mark and mark.colour != usual:
            shapes.fill(own := series.points[at].format, mark.colour)
            own._element.find(qn("c:idx")).addnext(_xml("invertIfNegative", val=0))


def _line(series: Any, trace: Trace, dots: bool) -> None:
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


def _label(point: Any, words: str) -> None:
    shapes.write(point.data_label.text_frame, [shapes.Words(words, 11)])
    point.data_label.text_frame.word_wrap = False


def _whiskers(series: Any, marks: list[Mark | None], direction: str | None) -> None:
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


def _cells(heatmap: Any) -> list[Mark]:
    values = [listed(row) for row in listed(heatmap.z)]
    texts = [listed(row) for row in listed(heatmap.text)] if heatmap.texttemplate else []
    xs, ys = listed(heatmap.x) or range(len(values[0])), listed(heatmap.y) or range(len(values))
    places = [(row, at) for row, cells in enumerate(values) for at, one in enumerate(cells) if is_known(one)]
    known = [values[row][at] for row, at in places]
    colours = shades(known, heatmap.colorscale, (heatmap.zmin, heatmap.zmax))
    return [
        Mark(xs[at], ys[row], colour, 0, unmarked(texts[row][at]) if texts else number(value), None)
        for (row, at), value, colour in zip(places, known, colours, strict=True)
    ]


def _grid(slide: Any, area: Area, marks: list[Mark], across: Axis, up: Axis) -> None:
    """Coloured cells as a table."""

    def places(found: list[Any]) -> list[Any]:
        distinct = list(dict.fromkeys(found))
        return (distinct if isinstance(found[0], str) else sorted(distinct))[:_MOST_CELLS]

    xs, ys = places([mark.x for mark in marks]), places([mark.y for mark in marks])
    shown = [mark for mark in marks if mark.x in xs and mark.y in ys]
    cells = {(ys.index(mark.y) + 1, xs.index(mark.x) + 1): mark for mark in shown}
    texts = {(ys.index(mark.y), xs.index(mark.x)): mark.text for mark in shown if mark.text}
    rows = [[across.title, *map(across.name, xs)]]
    rows += [[up.name(y), *(texts.get((row, at), "") for at in range(len(xs)))] for row, y in enumerate(ys)]
    shapes.table(slide, area, rows, {place: mark.colour for place, mark in reversed(cells.items())})


def _inert(name: str) -> str:
    """The chart's sheet would take some names for formulas or links, but not after a space of no width."""
    return re.sub(r"^(?=\{?=|\w+:\S)", "\u200b", shapes.legal(name))
