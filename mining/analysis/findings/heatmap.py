"""Category by category, as a grid of colours."""

from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mining.analysis.findings.categories import CategoryPairs
from mining.charts.style import BLUE, GREY, ORANGE, faded, figure, label
from mining.text.words import counted, number, shortened

_COLOURS = [
    [0, faded(ORANGE, 0.7)],
    [0.499, faded(ORANGE, 0.1)],
    [0.5, faded(GREY, 0.1)],
    [0.501, faded(BLUE, 0.1)],
    [1, faded(BLUE, 0.8)],
]
_LONGEST_NAME, _ROW_PIXELS = 26, 24


def heatmap(pairs: CategoryPairs) -> go.Figure:
    """Each two categories by their adjusted lift, with no colour where that may be chance.

    A point's `customdata` is the place of its row in `pairs.names`, times their number, plus its column's.
    """
    names, size = pairs.names, len(pairs.names)
    places = {name: place for place, name in enumerate(names)}
    shades, figures = np.where(np.eye(size), np.nan, 0.0), np.full((size, size), "", object)
    hovers = np.diag([f"<b>Within {label(name)}</b>" for name in names]).astype(object)
    for row in pairs.frame.iter_rows(named=True):
        one, other = places[row["category"]], places[row["other"]]
        both = [one, other], [other, one]
        hovers[both] = _hover(row)
        if row["against_chance"]:
            shades[both], figures[both] = (
                np.log2(max(row["adjusted_lift"], 1e-3)),
                f"{row['adjusted_lift']:.1f}",
            )
    reach = float(np.clip(np.ceil(np.nanmax(shades, initial=0)), 1, 3))
    cells = go.Heatmap(
        z=shades,
        zmin=-reach,
        zmax=reach,
        text=figures,
        colorscale=_COLOURS,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
        colorbar={
            "title": "Times<br>chance",
            "tickvals": list(np.arange(-reach, reach + 1)),
            "ticktext": [f"{2.0**power:g}×" for power in np.arange(-reach, reach + 1)],
            "thickness": 12,
            "len": 0.7,
            "outlinewidth": 0,
        },
    )
    # A click on a heatmap tells the page nothing, so unseen markers lie on top. Their text follows the theme.
    rows, columns = np.array(list(product(range(size), repeat=2))).T
    targets = go.Scatter(
        x=columns,
        y=rows,
        mode="markers+text",
        text=figures.ravel(),
        textfont={"size": 12},
        marker={"symbol": "square", "size": _ROW_PIXELS, "color": faded(GREY, 0)},
        customdata=list(range(size * size)),
        hovertext=hovers.ravel(),
        hoverinfo="text",
        showlegend=False,
    )
    ticks = [shortened(name, _LONGEST_NAME) for name in names]
    axis = {
        "tickvals": list(range(size)),
        "ticktext": [label(tick) for tick in ticks],
        "tickfont": {"size": 12},
        "ticklabeloverflow": "allow",
        **dict.fromkeys(["showgrid", "zeroline"], False),
        "fixedrange": True,
    }
    slant = 5 * max(map(len, ticks)) + 20
    return figure(
        cells,
        targets,
        height=max(_ROW_PIXELS * size, 240) + slant + 10,
        margin={"t": slant},
        hoverdistance=100,
        xaxis=axis | {"side": "top", "tickangle": -40, "range": [-0.5, size - 0.5]},
        yaxis=axis | {"range": [size - 0.5, -0.5]},
    )


def _hover(row: dict[str, Any]) -> str:
    said = "" if row["against_chance"] else "<br>Not clearly more or less than chance"
    return (
        f"<b>{label(row['category'])} and {label(row['other'])}</b><br>"
        f"{counted(row['count'], 'basket')}, where chance would give {number(row['expected'])}{said}"
    )
