"""Each kind of trip's share of trips and sales, and when it happens."""

import numpy as np
import plotly.graph_objects as go

from mining.analysis.missions.trips import Trips
from mining.charts.style import BLUE, ORANGE, faded, figure, label
from mining.measures import divide
from mining.text.words import counted, number, percent

_HOVER = "%{customdata}<extra></extra>"
_FEWEST_TRIPS = 50  # A time with fewer says too little.
_SCALE = [[0, ORANGE], [0.5, faded(ORANGE, 0)], [0.5, faded(BLUE, 0)], [1, BLUE]]


def shares_plot(trips: Trips) -> go.Figure:
    rows = trips.frame.to_dicts()
    texts = {
        "basket_share": [f"{percent(row['basket_share'] or 0)} ({row['baskets']:,})" for row in rows],
        "sales_share": [percent(row["sales_share"] or 0) for row in rows],
    }
    bars = [
        go.Bar(
            x=trips.frame[column].to_list(),
            name=name,
            orientation="h",
            marker_color=colour,
            text=texts[column],
            textposition="outside",
            textfont={"size": 12},
            constraintext="none",
            cliponaxis=False,
            hoverinfo="skip",
        )
        for column, name, colour in [("basket_share", "Of trips", BLUE), ("sales_share", "Of sales", ORANGE)]
        if trips.frame[column].count()
    ]
    most = max(share or 0 for bar in bars for share in bar.x) if bars else 1
    return figure(
        *bars,
        height=60 + 42 * len(rows),
        showlegend=True,
        xaxis={"visible": False, "range": [0, 1.25 * most]},
        yaxis=_kinds(trips),
    )


def times_plot(trips: Trips, by: str) -> go.Figure:
    """How many times its usual share of the trips each kind has at each time."""
    labels, counts = trips.times[by]
    enough = counts.sum(axis=0) >= min(_FEWEST_TRIPS, counts.sum(axis=0).max())
    labels, counts = [name for name, kept in zip(labels, enough, strict=True) if kept], counts[:, enough]
    totals = counts.sum(axis=0)
    ratios = divide(counts / totals, counts.sum(axis=1, keepdims=True) / totals.sum())
    texts = [
        [_explained(trip, *cell) for cell in zip(labels, row, totals, its_ratios, strict=True)]
        for trip, row, its_ratios in zip(trips.frame["trip"], counts, ratios, strict=True)
    ]
    scale = {
        "tickvals": [-1, 0, 1],
        "ticktext": ["half", "usual", "double"],
        "thickness": 12,
        "outlinewidth": 0,
    }
    cells = go.Heatmap(
        z=np.log2(np.clip(ratios, 0.5, 2)).round(3).tolist(),
        x=[name if by == "hour" else name[:3] for name in labels],
        zmin=-1,
        zmax=1,
        colorscale=_SCALE,
        colorbar=scale,
        xgap=2,
        ygap=2,
        customdata=texts,
        hovertemplate=_HOVER,
    )
    axis = {"type": "category", "showgrid": False, "nticks": 13 if len(labels) <= 13 else 9, "tickangle": 0}
    return figure(cells, height=70 + 36 * len(trips), xaxis=axis, yaxis=_kinds(trips) | {"showgrid": False})


def _explained(trip: str, time: str, count: int, total: int, ratio: float) -> str:
    share = f"{percent(count / total)} of {counted(total, 'trip')}"
    return label(f"{trip}, {time}: {share}, {number(ratio)} times its usual share.", 60)


def _kinds(trips: Trips) -> dict[str, object]:
    return {
        "tickvals": list(range(len(trips))),
        "ticktext": [label(name) for name in trips.frame["trip"]],
        "range": [len(trips) - 0.5, -0.5],
        "zeroline": False,
    }
