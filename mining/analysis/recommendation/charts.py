"""The hit rates of the methods."""

import plotly.graph_objects as go

from mining.analysis.recommendation.evaluation import Evaluation
from mining.charts.style import BLUE, GREY, ORANGE, figure, whiskers
from mining.text.words import counted, percent


def hit_rate_plot(evaluation: Evaluation, chosen: str, only_new: bool = False) -> go.Figure:
    """Each method's hit rate, on all items or `only_new` ones. The chosen method is in colour."""
    rows = evaluation.to_polars()
    if only_new:
        rows = rows.with_columns(baskets="new_baskets", hits="new_hits", hit_rate="new_hit_rate")
    rows = rows.sort("hit_rate", descending=True, maintain_order=True)
    bars = go.Bar(
        x=rows["hit_rate"].to_list(),
        y=rows["label"].to_list(),
        orientation="h",
        marker_color=[BLUE if method == chosen else GREY for method in rows["method"]],
        error_x=None if only_new else whiskers(rows, "hit_rate") | {"color": ORANGE},
        text=[f"{percent(share)} · {hits:,}" for share, hits in rows.select("hit_rate", "hits").rows()],
        insidetextanchor="start",
        insidetextfont={"color": "white"},
        hoverinfo="skip",
    )
    title = f"Hit rate in {counted(rows['baskets'][0], 'basket')}{' with a new item' if only_new else ''}"
    return figure(
        bars,
        height=90 + 30 * rows.height,
        xaxis={"title": title, "tickformat": "~%", "rangemode": "tozero"},
        yaxis={"autorange": "reversed"},
    )
