"""The hit rates of the methods."""

import plotly.graph_objects as go

from mining.analysis.recommendation.evaluation import Evaluation
from mining.charts.style import BLUE, GREY, ORANGE, figure, whiskers
from mining.text.words import counted, percent


def hit_rate_plot(evaluation: Evaluation, chosen: str) -> go.Figure:
    """Each method's hit rate with its interval. The chosen one is in colour."""
    rows = evaluation.to_polars().sort("hit_rate", descending=True, maintain_order=True)
    bars = go.Bar(
        x=rows["hit_rate"].to_list(),
        y=rows["label"].to_list(),
        orientation="h",
        marker_color=[BLUE if method == chosen else GREY for method in rows["method"]],
        error_x=whiskers(rows, "hit_rate") | {"color": ORANGE},
        text=[f"{percent(share)} · {hits:,}" for share, hits in rows.select("hit_rate", "hits").rows()],
        insidetextanchor="start",
        insidetextfont={"color": "white"},
        hoverinfo="skip",
    )
    title = f"Hit rate in {counted(rows['baskets'][0], 'basket')}"
    return figure(
        bars,
        height=90 + 36 * rows.height,
        xaxis={"title": title, "tickformat": "~%", "rangemode": "tozero"},
        yaxis={"autorange": "reversed"},
    )
