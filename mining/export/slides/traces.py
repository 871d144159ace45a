"""What a Plotly figure shows, as plain numbers and text, so that any chart can be drawn on a slide."""

import html
import math
import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb, sample_colorscale

from mining.charts.style import PALETTE
from mining.text.periods import day_words

Colour = tuple[int, int, int]
_KINDS = ("bar", "scatter", "scattergl")


@dataclass(frozen=True)
class Mark:
    """One bar or dot. `whisker` is how far its interval reaches either way, and a bar starts at `base`."""

    x: Any
    y: Any
    colour: Colour
    size: float
    text: str
    whisker: tuple[float, float] | None = None
    base: float = 0


@dataclass(frozen=True)
class Trace:
    """`mode` is "bars" if they lie, "columns" if they stand, or else Plotly's, such as "lines+markers"."""

    name: str
    mode: str
    marks: list[Mark]


@dataclass(frozen=True)
class Axis:
    """`names` are those of its ticks, and `format` is a spreadsheet's, and bars start from `origin`."""

    title: str
    names: dict[Any, str]
    format: str
    log: bool
    reversed: bool
    hidden: bool
    origin: float = 0

    def name(self, place: Any) -> str:
        if place in self.names:
            return self.names[place]
        return day_words(place) if isinstance(place, date) else unmarked(place)


def unmarked(text: Any) -> str:
    """The text that `charts.style.label` was given, without any tags of ours."""
    lines = str("" if text is None else text).replace("<br>", " ")
    return html.unescape(re.sub("<[^>]*>", "", lines)).strip()


def colour_of(colour: Any, otherwise: str = PALETTE[0]) -> Colour:
    """A colour in hex or rgba() as it looks on white."""
    if isinstance(colour, str) and colour.startswith("rgb"):
        red, green, blue, opacity = [*map(float, re.findall(r"[\d.]+(?:e-?\d+)?", colour)), 1][:4]
        red, green, blue = (round(255 - (255 - part) * opacity) for part in (red, green, blue))
        return red, green, blue
    return hex_to_rgb(colour if isinstance(colour, str) and re.fullmatch("#.{6}", colour) else otherwise)


def shades(values: list[Any], scale: Any, ends: tuple[Any, Any] = (None, None)) -> list[Colour]:
    """The colours of numbers on a scale whose `ends` are the least and greatest of them, unless given."""
    known = [value for value in values if is_known(value)] or [0]
    low = min(known) if ends[0] is None else ends[0]
    high = max(known) if ends[1] is None else ends[1]
    steps = [[at, "rgb({},{},{})".format(*colour_of(colour))] for at, colour in scale]
    places = [np.clip((value - low) / (high - low or 1), 0, 1) if is_known(value) else 0 for value in values]
    return [colour_of(colour) for colour in sample_colorscale(steps, places)]


def is_known(value: Any) -> bool:
    return value is not None and not (isinstance(value, float) and not math.isfinite(value))


def listed(values: Any, length: int = 0) -> list[Any]:
    """A property that Plotly takes for each point, or once for all `length` of them."""
    if isinstance(values, np.ndarray):
        return (values.astype("datetime64[us]") if values.dtype.kind == "M" else values).tolist()
    return list(values) if isinstance(values, tuple | list) else [values] * length


def axis_of(axis: Any, ruled: Any = None) -> Axis:
    """A logarithmic axis has no zero, so its bars start where a line is `ruled` across it, or else at 1."""
    names = dict(zip(listed(axis.tickvals), map(unmarked, listed(axis.ticktext)), strict=False))
    shape = axis.tickformat or ""
    backwards = axis.autorange == "reversed" or bool(axis.range and axis.range[0] > axis.range[1])
    format = "0.0%" if shape.endswith(("%", "p")) else "#,##0" if shape in (",", ",d", ",.0f") else "General"
    log = axis.type == "log"
    return Axis(
        unmarked(axis.title.text),
        names,
        format,
        log,
        backwards,
        axis.visible is False,
        (ruled or 1) if log else 0,
    )


def traces_of(figure: go.Figure, gaps: bool = False) -> list[Trace]:
    """Those of bars, lines and dots that show anything. With `gaps`, the breaks in a line are kept."""
    found = []
    for place, trace in enumerate(one for one in figure.data if one.type in _KINDS):
        marks = _marks(trace, PALETTE[place % len(PALETTE)])
        if known := [mark for mark in marks if is_known(mark.x) and is_known(mark.y)]:
            lies = "bars" if trace.orientation == "h" else "columns" if "mode" not in trace else ""
            mode = (trace.mode or "lines+markers") if "mode" in trace else lies
            name = "" if trace.showlegend is False else unmarked(trace.name)
            found.append(Trace(name, mode, marks if gaps else known))
    return found


def annotated(traces: list[Trace], figure: go.Figure) -> list[Trace]:
    """With the text of each annotation that stands on a mark as that mark's own."""

    def place(x: Any, y: Any) -> tuple[str, str]:
        return f"{x:.6g}", f"{y:.6g}"

    def value(at: float, axis: Any) -> float:
        return 10**at if axis.type == "log" else at

    layout = figure.layout
    notes = {
        place(value(note.x, layout.xaxis), value(note.y, layout.yaxis)): unmarked(note.text)
        for note in layout.annotations
        if isinstance(note.x, int | float) and isinstance(note.y, int | float)
    }
    return [
        replace(
            trace, marks=[replace(one, text=notes.pop(place(one.x, one.y), one.text)) for one in trace.marks]
        )
        for trace in traces
    ]


def _marks(trace: Any, usual: str) -> list[Mark]:
    xs, ys = listed(trace.x), listed(trace.y)
    xs, ys = xs or list(range(len(ys))), ys or list(range(len(xs)))
    n = min(len(xs), len(ys))
    marker = trace.marker if "marker" in trace else go.scatter.Marker()
    line = trace.line if "line" in trace else marker.line
    colours = listed(
        next((one for one in (marker.color, line.color) if one is not None), marker.line.color), n
    )
    if marker.colorscale and not any(isinstance(one, str) for one in colours):
        colours = shades(colours, marker.colorscale, (marker.cmin, marker.cmax))
    else:
        colours = [colour_of(colour, usual) for colour in colours]
    sizes = [8 if size is None else size for size in listed(getattr(marker, "size", None), n)]
    texts = listed(trace.text if _shows_text(trace) else None, n)
    whiskers: list[Any] = [None] * n
    for error in (trace[name] for name in ("error_x", "error_y") if name in trace):
        if above := listed(error.array):
            ends = zip(listed(error.arrayminus) or above, above, strict=False)
            whiskers = [both if all(map(is_known, both)) else None for both in ends]
    bases = [base or 0 for base in listed(trace.base if "base" in trace else 0, n)]
    each = zip(xs, ys, colours, sizes, map(unmarked, texts), whiskers, bases, strict=False)
    return [Mark(*one) for one in each]


def _shows_text(trace: Any) -> bool:
    return "text" in (trace.mode or "") if "mode" in trace else True
