"""How often items are bought, and how big baskets are."""

import plotly.graph_objects as go
import polars as pl

from mining.charts.style import BLUE, figure, label
from mining.text.words import percent, shortened

_SIZES_DRAWN = 0.99


def frequency_plot(frequencies: pl.DataFrame, top: int = 20) -> go.Figure:
    """The commonest items of `item_frequencies`, as bars."""
    shown = frequencies.head(top)
    names = [label(name) for name in shown["item"]]
    bars = go.Bar(
        x=shown["support"].to_list(),
        y=list(range(shown.height)),
        orientation="h",
        marker_color=BLUE,
        text=[f"{percent(share)} · {count:,}" for share, count in shown.select("support", "count").rows()],
        textposition="outside",
        cliponaxis=False,
        customdata=names,
        hovertemplate="%{customdata}<br>%{text} baskets<extra></extra>",
    )
    return figure(
        bars,
        height=90 + 26 * max(shown.height, 6),
        bargap=0.25,
        xaxis={
            "title": "Share of baskets",
            "tickformat": "~%",
            "range": [0, 1.3 * max(shown["support"], default=1)],
        },
        yaxis={
            "tickvals": bars.y,
            "ticktext": [label(shortened(name, 40)) for name in shown["item"]],
            "autorange": "reversed",
        },
    )


def size_plot(sizes: pl.DataFrame, height: int = 420) -> go.Figure:
    """`basket_sizes` as columns. The few largest share one, so that they do not flatten the rest."""
    if sizes.is_empty():
        return figure(height=height)
    last = sizes.filter(pl.col("support").cum_sum() >= _SIZES_DRAWN)["size"][0]
    shown = sizes.group_by(pl.col("size").clip(upper_bound=last)).sum().sort("size")
    pooled = sizes["size"][-1] > last
    columns = go.Bar(
        x=shown["size"].to_list(),
        y=shown["count"].to_list(),
        marker_color=BLUE,
        customdata=[
            [f"{size} or more" if pooled and size == last else str(size), percent(share)]
            for size, _, share in shown.rows()
        ],
        hovertemplate="%{customdata[0]} items<br>%{y:,} baskets, %{customdata[1]}<extra></extra>",
    )
    title = f"Items in the basket (last: {last} or more)" if pooled else "Items in the basket"
    return figure(
        columns,
        height=height,
        bargap=0.12,
        xaxis={"title": title, "dtick": 1 if last <= 12 else None},
        yaxis={"title": "Baskets", "tickformat": ","},
    )
