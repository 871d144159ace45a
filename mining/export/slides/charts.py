"""A Plotly figure as a PowerPoint chart with its own data sheet, or else as a table or as shapes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_AXIS_CROSSES, XL_CHART_TYPE

from mining.charts.style import faded
from mining.export.slides import looks, shapes
from mining.export.slides.shapes import Area
from mining.export.slides.traces import (
    Axis,
    Mark,
    Trace,
    annotated,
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
    return bool(traces_of(figure)) or any(trace.type in ("heatmap", "sankey") for trace in figure.data)


def draw(slide: Any, area: Area, figure: go.Figure) -> None:
    """Draw a figure that `can_draw` accepts."""
    if figure.data[0].type == "sankey":
        figure = _flow_as_bars(figure.data[0])
    ruled = next((shape.x0 for shape in figure.layout.shapes if shape.x0 == shape.x1), None)
    across, up, traces = axis_of(figure.layout.xaxis, ruled), axis_of(figure.layout.yaxis), traces_of(figure)
    modes = {trace.mode for trace in traces}
    on_ticks = all(mark.x in across.names for trace in traces for mark in trace.marks)
    if heatmap := next((trace for trace in figure.data if trace.type == "heatmap"), None):
        _grid(slide, area, _cells(heatmap), across, up)
    elif across.hidden and up.hidden and "bars" not in modes:
        shapes.diagram(slide, area, traces_of(figure, gaps=True))
    elif "bars" in modes or ("columns" not in modes and _is_named(up, traces[0].marks[0].y)):
        if "bars" not in modes and _is_named(across, traces[0].marks[0].x):
            _grid(slide, area, [mark for trace in traces for mark in trace.marks], across, up)
            return
        turned = [replace(one, marks=[replace(m, x=m.y, y=m.x) for m in one.marks]) for one in traces]
        beside = axis_of(figure.layout.yaxis2).names if "yaxis2" in figure.layout else {}
        _by_category(slide, area, turned, up, across, figure.layout.barmode, beside, lying=True)
    elif "columns" in modes or _is_named(across, traces[0].marks[0].x) or on_ticks:
        _by_category(slide, area, traces, across, up, figure.layout.barmode, {}, lying=False)
    else:
        _scatter(slide, area, annotated(traces, figure), across, up)


def _flow_as_bars(flow: Any) -> go.Figure:
    """A bar for each source of a Sankey diagram, divided by where it leads."""
    names, links = (
        flow.node.label,
        list(zip(flow.link.source, flow.link.target, flow.link.value, strict=True)),
    )
    chart = go.Figure(layout={"barmode": "stack", "yaxis": {"autorange": "reversed"}})
    for end in sorted(set(flow.link.target)):
        starts, sizes = zip(*((names[start], size) for start, to, size in links if to == end), strict=True)
        colour = flow.node.color[end] if flow.node.color else None
        if colour and colour in [bars.marker.color for bars in chart.data]:
            colour = faded(colour, 0.4)
        chart.add_bar(x=sizes, y=starts, orientation="h", name=names[end], marker_color=colour)
    return chart.update_xaxes(title=(flow.valuesuffix or "").strip().capitalize())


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
    """Each mark's `x` is its category."""
    texts = texts | {mark.x: mark.text for trace in traces for mark in trace.marks if mark.text}
    traces = [trace for trace in traces if trace.mode != "text"] or traces
    places = list(dict.fromkeys(mark.x for trace in traces for mark in trace.marks))
    if not isinstance(places[0], str):
        places.sort(reverse=lying != names.reversed)
    elif lying and not names.reversed:
        places.reverse()
    if any(mark.base for mark in traces[0].marks):
        traces, barmode = _stacked(*traces), "stack"
    rows: list[Row] = [(one, list(map({m.x: m for m in one.marks}.get, places))) for one in traces]
    has_bars = any(trace.mode in ("bars", "columns") for trace in traces)
    as_lines = not lying and (len(places) > _MOST_COLUMNS or not has_bars)
    stacked = barmode in ("stack", "relative") and not as_lines
    marked = [mark for trace in traces for mark in trace.marks]
    apart = len(marked) == len(places)
    data = CategoryChartData(values.format)
    words = {one: shortened(names.name(one), 60) if one in (names.names or places) else " " for one in places}
    # Beside a bar, its figures would run into a whisker or into the next series.
    own = any(mark.text for mark in marked)
    if lying and not stacked and (not (apart or own) or any(mark.whisker for mark in marked)):
        words, texts = (
            {one: f"{name}: {texts[one]}" if one in texts else name for one, name in words.items()},
            {},
        )
    data.categories = list(map(_inert, words.values()))
    for trace, marks in rows:
        data.add_series(_inert(trace.name or values.title), [mark and mark.y for mark in marks])
    kind = f"{'BAR' if lying else 'COLUMN'}_{'STACKED' if stacked else 'CLUSTERED'}"
    chart = looks.add_chart(slide, area, XL_CHART_TYPE["LINE_MARKERS" if as_lines else kind], data, traces)
    plot, untold = chart.plots[0], dict(texts) if len(places) <= _MOST_COLUMNS else {}
    if not as_lines:
        plot.gap_width, plot.overlap = 45, 100 if stacked or apart else 0
    for series, (trace, marks) in zip(plot.series, rows, strict=True):
        if as_lines:
            looks.set_line(series, trace, dots="markers" in trace.mode and len(places) <= _MOST_COLUMNS)
        else:
            looks.set_bars(series, trace, marks)
        for at, mark in enumerate(marks):
            if mark and (text := untold and (mark.text if own else untold.pop(mark.x, ""))):
                looks.set_label(series.points[at], text)
        looks.add_whiskers(series, marks, None if not as_lines else "y")
    looks.set_axis(chart.category_axis, replace(names, format="General", log=False), grid=False)
    looks.set_axis(chart.value_axis, values, grid=True)
    if lying:
        looks.lay_down(chart, area.height / len(places))
    ends, origin = list(_ends(rows, stacked)), values.origin
    looks.set_range(chart.value_axis, min(origin, *ends), max(origin, *ends) * (1.15 if texts else 1), values)
    if values.log:
        chart.value_axis.crosses_at = origin


def _ends(rows: list[Row], stacked: bool) -> Iterator[float]:
    """Where each bar and whisker ends. A chart that finds its own range would cut the whiskers off."""
    for marks in zip(*(marks for _, marks in rows), strict=True):
        piles = {True: 0.0, False: 0.0}
        for mark in filter(None, marks):
            end = piles[mark.y >= 0] = mark.y + (piles[mark.y >= 0] if stacked else 0)
            below, above = mark.whisker or (0, 0)
            yield from (end - below, end + above)


def _stacked(bars: Trace, *others: Trace) -> list[Trace]:
    """Bars that float, as in a waterfall, on hidden ones. A whisker goes on the piece that ends there."""
    whiskers = {mark.x: mark.whisker for trace in (bars, *others) for mark in trace.marks if mark.whisker}
    hidden, before, shown = [], [], []
    for mark in bars.marks:
        end, plain = mark.base + mark.y, replace(mark, whisker=None, text="")
        whiskered = replace(plain, whisker=whiskers.get(mark.x))
        if mark.base * end < 0:
            before.append(replace(plain, y=mark.base))
            shown.append(replace(whiskered, y=end, text=mark.text))
        elif abs(end) < abs(mark.base):
            hidden.append(replace(whiskered, y=end))
            shown.append(replace(plain, y=-mark.y, text=mark.text))
        else:
            hidden.append(replace(plain, y=mark.base))
            shown.append(replace(whiskered, text=mark.text))
    pieces = Trace("", "hidden", hidden), Trace("", bars.mode, before), Trace("", bars.mode, shown)
    return [piece for piece in pieces if piece.marks]


def _scatter(slide: Any, area: Area, traces: list[Trace], across: Axis, up: Axis) -> None:
    data, traces = XyChartData(), [replace(one, marks=one.marks[:_MOST_DOTS]) for one in traces]
    traces.sort(key=lambda trace: -len(trace.marks))  # LibreOffice loses a series that a longer one follows.
    for trace in traces:
        series = data.add_series(_inert(trace.name or up.title))
        for mark in trace.marks:
            series.add_data_point(mark.x, mark.y)
    chart = looks.add_chart(slide, area, XL_CHART_TYPE.XY_SCATTER, data, traces)
    for series, trace in zip(chart.plots[0].series, traces, strict=True):
        looks.set_line(series, trace, dots="markers" in trace.mode)
        for at, mark in enumerate(trace.marks):
            if mark.text:
                looks.set_label(series.points[at], mark.text)
    for drawn, axis, side in (chart.category_axis, across, "x"), (chart.value_axis, up, "y"):
        ends = [getattr(mark, side) for trace in traces for mark in trace.marks]
        # A logarithmic axis has ticks at powers of ten only, so it suits no narrower range.
        log = axis.log and 0 < 10 * min(ends) < max(ends)
        looks.set_axis(drawn, replace(axis, log=log), grid=True)
        looks.set_range(drawn, min(ends), max(ends), replace(axis, log=log))
        drawn.reverse_order, drawn.crosses = axis.reversed, XL_AXIS_CROSSES.MINIMUM


def _cells(heatmap: Any) -> list[Mark]:
    values = [listed(row) for row in listed(heatmap.z)]
    texts = [listed(row) for row in listed(heatmap.text)]
    # Where the key has words of its own, the values are on some other scale and would mislead.
    written = (lambda _: "") if heatmap.colorbar.ticktext else number
    xs, ys = listed(heatmap.x) or range(len(values[0])), listed(heatmap.y) or range(len(values))
    places = [(row, at) for row, cells in enumerate(values) for at, one in enumerate(cells) if is_known(one)]
    known = [values[row][at] for row, at in places]
    colours = shades(known, heatmap.colorscale, (heatmap.zmin, heatmap.zmax))
    return [
        Mark(xs[at], ys[row], colour, 0, unmarked(texts[row][at]) if texts else written(value), None)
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
