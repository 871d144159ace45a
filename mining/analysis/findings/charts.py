"""What goes with one item, against what chance would give."""

import plotly.graph_objects as go
import polars as pl

from mining.analysis.findings.shortlist import Findings
from mining.analysis.labels import labels
from mining.charts.style import BLUE, GREY, ORANGE, figure, label
from mining.text.words import counted, percent


def companions_chart(companions: Findings, top: int = 15) -> go.Figure:
    """The share of one item's baskets that hold each companion, beside the share that chance would give."""
    shown = companions.frame.head(top).with_row_index("place")
    names = [
        label(one.name, 34) for one in labels(companions.catalog, shown["consequent"].list.first()).values()
    ]
    by_chance = go.Scatter(
        x=(shown["expected"] / shown["antecedent_count"]).to_list(),
        y=shown["place"].to_list(),
        name="By chance",
        mode="markers",
        marker={"symbol": "line-ns", "size": 20, "line": {"width": 3, "color": ORANGE}},
        customdata=shown["expected"].to_list(),
        hovertemplate="Chance would give %{x:.1%} (%{customdata:,.1f} baskets)<extra></extra>",
    )
    # The figures stand past both the bar and the mark, so that neither covers them.
    ends = (
        shown.select(pl.max_horizontal("count", "expected")).to_series() / shown["antecedent_count"]
    ).to_list()
    figures = go.Scatter(
        x=ends,
        y=shown["place"].to_list(),
        mode="text",
        text=[
            f"  {percent(share)} ({counted(count, 'basket')})"
            for share, count in shown["confidence", "count"].rows()
        ],
        textposition="middle right",
        cliponaxis=False,
        showlegend=False,
        hoverinfo="skip",
    )
    return figure(
        _bars(shown.filter("confirmed"), "Holds up", BLUE),
        _bars(shown.filter(~pl.col("confirmed")), "Not clearly above chance", GREY),
        by_chance,
        figures,
        height=120 + 36 * len(shown),
        barmode="overlay",
        xaxis={
            "title": "Share of the item's baskets",
            "tickformat": "~%",
            "range": [0, 1.25 * max(ends, default=1)],
        },
        yaxis={"tickvals": shown["place"].to_list(), "ticktext": names, "range": [len(shown) - 0.5, -0.5]},
    )


def _bars(rows: pl.DataFrame, name: str, colour: str) -> go.Bar:
    return go.Bar(
        x=rows["confidence"].to_list(),
        y=rows["place"].to_list(),
        name=name,
        orientation="h",
        width=0.7,
        marker_color=colour,
        customdata=rows.select("count", "adjusted_lift").rows(),
        hovertemplate="%{x:.1%} (%{customdata[0]:,} baskets), %{customdata[1]:.1f}× chance<extra></extra>",
    )
