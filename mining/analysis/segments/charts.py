"""What a segment buys more and less of."""

import math
from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go
import polars as pl

from mining.analysis.labels import Label
from mining.analysis.segments.tastes import Tastes
from mining.charts.style import BLUE, GREY, ORANGE, figure, label, whiskers
from mining.text.words import counted, percent, shortened

_ENDS = 10, 1000  # An index beyond these is drawn at the edge.
_LONGEST = 46
_TICKS = [10, 25, 50, 100, 200, 400, 1000]


def tastes_plot(tastes: Tastes, names: Mapping[str, Label], top: int) -> go.Figure:
    """The clearest differences with their intervals, on a scale where doubling mirrors halving."""
    rows = tastes.clearest(top).with_row_index("place")
    texts = [_explained(row, names[row["item"]], tastes.measure) for row in rows.to_dicts()]
    figures = [
        f"<b>{_index(row['index'])}</b> · {counted(row['baskets'], 'basket')}" for row in rows.to_dicts()
    ]
    rows = rows.with_columns(pl.col("index", "index_low", "index_high").clip(*_ENDS), text=pl.Series(texts))
    dots = [
        go.Scatter(
            x=part["index"].to_list(),
            y=part["place"].to_list(),
            mode="markers",
            marker={"color": colour, "size": 11},
            error_x=whiskers(part, "index") | {"color": colour},
            customdata=part["text"].to_list(),
            hovertemplate="%{customdata}<extra></extra>",
        )
        for colour, part in [
            (BLUE, rows.filter(pl.col("index") > 100)),
            (ORANGE, rows.filter(pl.col("index") < 100)),
        ]
    ]
    low, high = min(50, *rows["index_low"]), max(200, *rows["index_high"])
    places = {"tickvals": rows["place"].to_list(), "range": [rows.height - 0.5, -0.5], "zeroline": False}
    beside = {"overlaying": "y", "side": "right", "automargin": True, "showgrid": False}
    chart = figure(
        *dots,
        go.Scatter(yaxis="y2"),
        height=90 + 26 * max(rows.height, 2),
        showlegend=False,
        xaxis={
            "type": "log",
            "side": "top",
            "range": [math.log10(low) - 0.05, math.log10(high) + 0.05],
            "tickvals": _TICKS,
            "title": f"Share of their {tastes.measure}, where the others' is 100",
        },
        yaxis=places | {"ticktext": [_tick(names[item]) for item in rows["item"]]},
        yaxis2=places | beside | {"ticktext": figures, "tickfont": {"size": 13}},
    )
    return chart.add_vline(100, line={"color": GREY, "width": 1.5})


def _tick(name: Label) -> str:
    return label(str(name) if len(str(name)) <= _LONGEST else shortened(name.name, _LONGEST))


def _index(index: float) -> str:
    return f"{index:,.0f}" if math.isfinite(index) else "only they"


def _explained(row: dict[str, Any], name: object, measure: str) -> str:
    own, other = (
        f"{percent(row[f'{side}share'])} ({counted(row[f'{side}baskets'], 'basket')})"
        for side in ("", "other_")
    )
    return label(f"{name}: {own} of their {measure}, against {other} of the others'.", 60)
