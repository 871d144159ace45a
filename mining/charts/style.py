"""The look that all charts share. Backgrounds are clear and text has no colour, so both themes fit."""

import html
import textwrap
from typing import Any

import plotly.graph_objects as go
import polars as pl
from plotly.colors import hex_to_rgb

# After Okabe and Ito: distinct under colour blindness, and legible on white and on near-black.
BLUE, ORANGE, GREEN, RED, PINK, SKY = "#2f7fc1", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"
GREY = "#8d96a3"
PALETTE = [BLUE, ORANGE, GREEN, PINK, RED, SKY, "#b3a51f", "#8468c9"]
SCALE = [[0.0, "#a9d3f0"], [0.5, BLUE], [1.0, "#5a3fb0"]]
_AXIS = {"automargin": True, "tickfont": {"size": 14}}
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["zoomIn2d", "zoomOut2d", "autoScale2d"],
}


def label(text: str, width: int | None = None) -> str:
    """A user's text as Plotly must get it to show it as typed, wrapped at `width` characters if given."""
    lines = textwrap.wrap(text, width) if width else [text]
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def faded(color: str, opacity: float) -> str:
    """One of the colours above, partly see-through."""
    return "rgba({},{},{},{})".format(*hex_to_rgb(color), opacity)


def figure(*traces: Any, height: int = 420, **layout: Any) -> go.Figure:
    """A figure in the house style."""
    house = {
        "height": height,
        "colorway": PALETTE,
        "font": {"size": 14},
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0, "font": {"size": 14}},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": GREY, "activecolor": BLUE, "orientation": "v"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
    return go.Figure(list(traces), house).update_layout(layout)


def whiskers(rows: pl.DataFrame, column: str) -> dict[str, Any]:
    """Error bars from the columns that hold the ends of a column's interval."""
    above, below = rows[f"{column}_high"] - rows[column], rows[column] - rows[f"{column}_low"]
    return {"array": above.to_list(), "arrayminus": below.to_list(), "thickness": 1.5, "width": 3}
