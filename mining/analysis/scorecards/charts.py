"""Reach against basket value: what is found in big baskets, and what on quick trips."""

import math
from typing import Any

import plotly.graph_objects as go
import polars as pl

from mining.analysis.scorecards.scorecard import Scorecard
from mining.charts.style import BLUE, GREY, ORANGE, figure, label
from mining.text.words import percent, shortened

# An item stands out when its baskets are this many times the usual, or the usual this many times its own.
_APART = 1.25
# The room that a name takes, as shares of the plot's width and height.
_NAME_WIDTH, _NAME_HEIGHT, _MOST_NAMES = 0.25, 0.08, 10


def reach_plot(card: Scorecard) -> go.Figure | None:
    if (rows := card.sound()).is_empty():
        return None
    usual = card.usual_size if card.usual_value is None else card.usual_value

    def points(name: str, color: str, kept: pl.Expr) -> go.Scatter:
        some = rows.filter(kept)
        return go.Scatter(
            x=some["reach"].to_list(),
            y=some["worth"].to_list(),
            name=name,
            mode="markers",
            marker={"color": color, "size": 8, "opacity": 0.45 if color == GREY else 0.8},
            customdata=[
                [label(item), f"{percent(reach)} of baskets ({baskets:,})", label(card.words(worth))]
                for item, baskets, reach, worth in some.rows()
            ],
            hovertemplate="%{customdata[0]}<br>In %{customdata[1]}, of %{customdata[2]} on average"
            "<extra></extra>",
        )

    big, quick = pl.col("worth") >= usual * _APART, pl.col("worth") <= usual / _APART
    what = "items in" if card.usual_value is None else "value of"
    plot = figure(
        points("Big baskets", BLUE, big),
        points("About usual", GREY, ~big & ~quick),
        points("Quick trips", ORANGE, quick),
        height=400,
        showlegend=True,
        annotations=_names(rows, usual),
        xaxis=_axis(rows["reach"], "Reach: share of baskets that hold it") | {"tickformat": ".2~%"},
        yaxis=_axis(rows["worth"].extend_constant(usual, 1), f"Average {what} its baskets"),
    )
    line = {"color": GREY, "dash": "dash", "width": 1}
    name = label(f"Usual for an item: {card.words(usual)}")
    return plot.add_hline(usual, line=line, name=name, showlegend=True)


def _axis(values: pl.Series, title: str) -> dict[str, Any]:
    """A logarithmic axis with round ticks, and a margin for the names."""
    low, high = math.log10(min(values)), math.log10(max(values))
    steps = (1, 2, 5) if high - low > 1 else (1, 1.5, 2, 3, 4, 5, 6, 8)
    ticks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    margin = 0.09 * max(high - low, 0.3)
    return {"title": title, "type": "log", "tickvals": ticks, "range": [low - margin, high + margin]}


def _names(rows: pl.DataFrame, usual: float) -> list[dict[str, Any]]:
    """Names for the items that are furthest out on either side, as far as they do not cover each other."""
    places = rows.select("item", x=pl.col("reach").log10(), y=pl.col("worth").log10())
    width, height = (max(max(places[axis]) - min(places[axis]), 0.3) for axis in "xy")
    left, away = min(places["x"]), pl.col("y") - math.log10(usual)
    notable = away.abs() * 10 ** (pl.col("x") / 3)
    named: list[dict[str, Any]] = []
    for item, x, y in places.sort(notable.rank(descending=True).over(away > 0)).head(6 * _MOST_NAMES).rows():
        if len(named) < _MOST_NAMES and all(
            abs(x - one["x"]) > _NAME_WIDTH * width or abs(y - one["y"]) > _NAME_HEIGHT * height
            for one in named
        ):
            # A name near either edge runs inwards.
            anchor = "left" if x < left + width / 10 else "right" if x > left + width * 0.9 else "center"
            look = {"xanchor": anchor, "yshift": 12 if 10**y > usual else -12, "font_size": 12}
            named.append({"x": x, "y": y, "text": label(shortened(item, 28)), "showarrow": False, **look})
    return named
