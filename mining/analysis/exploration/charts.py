"""Pictures of many rules. In each, a point's `customdata` is its position in what was drawn."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from mining.analysis.exploration.matrices import Grid
from mining.charts.style import BLUE, GREY, ORANGE, PINK, faded, figure, label
from mining.measures import COLUMNS
from mining.text.rules import figure_of, figures, headline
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
    """A square for a rule between two items, and a diamond where they meet only in longer rules."""
    cells = grid.cells.rows(named=True)
    hover = [f"{_hover(cell, by)}<br>{counted(len(cell['rules']), 'rule')} with these two" for cell in cells]
    pairs = np.array([len(cell["antecedent"] + cell["consequent"]) == 2 for cell in cells])
    shapes = {"symbol": np.where(pairs, "square", "diamond"), "size": np.where(pairs, 20, 11)}
    return _grid(grid, hover, shapes | _colors(grid.cells[by]), row_height=24)


def grouped_matrix(grid: Grid, by: str = "lift") -> go.Figure:
    """A balloon for each group and consequent: the larger, the more baskets behind its median rule."""
    hover = [
        f"<b>{label(grid.rows[cell['row']], 60)} → {label(grid.columns[cell['column']], 60)}</b><br>"
        f"{counted(len(cell['rules']), 'rule')}; medians: {counted(int(cell['count']), 'basket')}, "
        f"{COLUMNS[by].label} {figure_of(by, cell[by])}"
        for cell in grid.cells.iter_rows(named=True)
    ]
    counts = grid.cells["count"].to_numpy()
    sizes = 6 + 21 * np.sqrt(counts / counts.max(initial=1))
    return _grid(grid, hover, {"size": sizes, **_colors(grid.cells[by])}, row_height=30)


def _grid(grid: Grid, hover: list[str], marker: dict[str, Any], row_height: int) -> go.Figure:
    # Markers, since a click on a heatmap tells the page nothing.
    cells = go.Scatter(
        x=grid.cells["column"].to_numpy(),
        y=grid.cells["row"].to_numpy(),
        mode="markers",
        marker=marker | {"opacity": 1, "line": {"width": 0}},
        customdata=np.arange(grid.cells.height),
        hovertext=hover,
        hoverinfo="text",
    )
    slant = 5 * min(max(map(len, grid.columns), default=0), 28) + 50
    return figure(
        cells,
        height=max(row_height * len(grid.rows), 150) + slant + 10,
        margin={"t": slant},
        xaxis=_names(grid.columns, 28, "…also hold")
        | {"side": "top", "tickangle": -40, "range": [-0.7, max(len(grid.columns), 8) - 0.3]},
        yaxis=_names(grid.rows, 48, "Baskets with…") | {"range": [len(grid.rows) - 0.4, -0.6]},
    )


def _names(names: list[str], most: int, title: str) -> dict[str, Any]:
    return {
        "title": title,
        "tickvals": list(range(len(names))),
        "ticktext": [label(shortened(name, most)) for name in names],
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
