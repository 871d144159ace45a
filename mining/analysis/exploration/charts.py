"""Pictures of many rules. In each, a point's `customdata` is its position in what was drawn."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from mining.analysis.exploration.matrices import Grid, Groups
from mining.charts.style import BLUE, GREY, ORANGE, PINK, faded, figure, label
from mining.measures import COLUMNS
from mining.text.rules import figures, headline
from mining.text.words import counted, shortened

_MOST_FOR_SVG = 1000
# Strong rules must stand out on white and on black alike, which no light-to-dark scale does.
_HEAT = [BLUE, PINK, ORANGE]
_GRID_LINE = faded(GREY, 0.22)


def scatter(rules: pl.DataFrame, x: str = "support", y: str = "confidence", by: str = "lift") -> go.Figure:
    """A dot per rule, coloured by `by`. An infinite value is drawn at the largest finite one."""
    rules = rules.with_row_index("at").reverse()  # The strongest come first, and are drawn last, on top.
    across, up = (_finite(rules[name]) for name in (x, y))
    trace = (go.Scatter if rules.height <= _MOST_FOR_SVG else go.Scattergl)(
        x=across,
        y=up,
        mode="markers",
        marker={"size": 11 if rules.height < 200 else 7, "opacity": 0.8, **_colors(rules[by])},
        customdata=rules["at"].to_numpy(),
        hovertext=np.array([_hover(rule, x, y, by) for rule in rules.iter_rows(named=True)], object),
        hoverinfo="text",
    )
    return figure(trace, height=440, xaxis=_axis(x, across), yaxis=_axis(y, up), dragmode="select")


def item_matrix(grid: Grid, by: str = "lift") -> go.Figure:
    """A square in the colour of the rule between two items, and a ring where only longer rules hold them."""
    cells = grid.cells.with_row_index("at")
    own, others = cells.filter(pl.col("count").is_not_null()), cells.filter(pl.col("count").is_null())

    def hover(cell: dict[str, Any]) -> str:
        if cell["count"]:
            return f"{_hover(cell, by)}<br>{counted(len(cell['rules']), 'rule')} with these two"
        pair = " and ".join(
            label(name, 60) for name in (grid.rows[cell["row"]], grid.columns[cell["column"]])
        )
        return f"<b>{pair}</b><br>Only with further items, in {counted(len(cell['rules']), 'rule')}"

    # Markers, since a click on a heatmap tells the page nothing.
    def marks(cells: pl.DataFrame, **marker: Any) -> go.Scatter:
        return go.Scatter(
            x=cells["column"].to_numpy(),
            y=cells["row"].to_numpy(),
            mode="markers",
            marker=marker | {"opacity": 1},
            customdata=cells["at"].to_numpy(),
            hovertext=[hover(cell) for cell in cells.iter_rows(named=True)],
            hoverinfo="text",
            showlegend=False,
        )

    slant = 5 * min(max(map(len, grid.columns), default=0), 28) + 50
    return figure(
        marks(others, symbol="circle-open", size=8, color=GREY),
        marks(own, symbol="square", size=19, line={"width": 0}, **_colors(own[by])),
        height=max(23 * len(grid.rows), 150) + slant + 10,
        margin={"t": slant},
        xaxis=_names([shortened(name, 28) for name in grid.columns], "…also hold")
        | {"side": "top", "tickangle": -40, "range": [-0.7, max(len(grid.columns), 8) - 0.3]},
        yaxis=_names([shortened(name, 40) for name in grid.rows], "Baskets with…")
        | {"range": [len(grid.rows) - 0.4, -0.6]},
    )


def rule_groups(groups: Groups, by: str = "lift") -> go.Figure:
    """A row for each group and a dot for each of its rules: further right if stronger, larger if commoner."""
    rules = groups.rules.reverse()
    across, counts = _finite(rules[by]), rules["count"].to_numpy()
    # Rules of one strength would hide each other on a line.
    offsets = np.random.default_rng(0).uniform(-0.22, 0.22, rules.height)
    dots = go.Scatter(
        x=across,
        y=rules["row"].to_numpy() + offsets,
        mode="markers",
        marker={
            "size": 5 + 13 * np.sqrt(counts / counts.max(initial=1)),
            "opacity": 0.75,
            "line": {"width": 0},
            **_colors(rules["lift" if by == "confidence" else "confidence"]),
        },
        customdata=rules["rule"].to_numpy(),
        hovertext=np.array([_hover(rule, by) for rule in rules.iter_rows(named=True)], object),
        hoverinfo="text",
    )
    names = []
    for items, size in zip(groups.names, np.bincount(rules["row"]), strict=True):
        more = f" +{len(items) - 2}" if items[2:] else ""
        names.append(
            f"{', '.join(shortened(item, 24) for item in items[:2])}{more} · {counted(size, 'rule')}"
        )
    return figure(
        dots,
        height=max(30 * len(names), 220) + 70,
        xaxis=_axis(by, across) | {"autorange": "reversed" if COLUMNS[by].lower_is_stronger else True},
        yaxis=_names(names, "Rules that lead to…") | {"range": [len(names) - 0.4, -0.6]},
    )


def _names(names: list[str], title: str) -> dict[str, Any]:
    return {
        "title": title,
        "tickvals": list(range(len(names))),
        "ticktext": [label(name) for name in names],
        "tickfont": {"size": 13},
        "ticklabeloverflow": "allow",
        "showgrid": True,
        "gridcolor": _GRID_LINE,
        "zeroline": False,
        "fixedrange": True,
    }


def _axis(name: str, values: np.ndarray) -> dict[str, Any]:
    known = values[~np.isnan(values)]
    span = known.max() / known.min() if len(known) and known.min() > 0 else 1
    scale = {} if span < 8 else {"type": "log", "dtick": "D2"} if span < 1000 else {"type": "log"}
    return {"title": COLUMNS[name].label, "tickformat": _ticks(name)} | scale


def _ticks(name: str) -> str:
    return {"%": ".3~p", "e": ".0e"}.get(COLUMNS[name].format[-1], ",~r")


def _colors(values: pl.Series) -> dict[str, Any]:
    finite, measure = _finite(values), COLUMNS[values.name]
    if np.isnan(finite).all():
        return {"color": GREY}
    return {
        "color": finite,
        "colorscale": _HEAT,
        "reversescale": measure.lower_is_stronger,
        "colorbar": {
            "title": measure.label,
            "thickness": 12,
            "outlinewidth": 0,
            "tickformat": _ticks(values.name),
        },
    }


def _finite(values: pl.Series) -> np.ndarray:
    numbers = values.cast(pl.Float64).to_numpy()
    return np.minimum(numbers, numbers[np.isfinite(numbers)].max(initial=1))


def _hover(rule: dict[str, Any], *measures: str) -> str:
    text = headline(rule)
    return f"<b>{label(text, 70 if len(text) > 70 else None)}</b><br>{figures(rule, *measures)}"
