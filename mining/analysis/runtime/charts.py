"""Runtime curves, and the number of itemsets along them."""

import math
from typing import Any

import plotly.graph_objects as go
import polars as pl

from mining.algorithms import ALGORITHMS
from mining.analysis.runtime.cases import Series
from mining.analysis.runtime.curves import duration
from mining.charts.style import BLUE, GREY, PALETTE, figure

_TIMES = [10.0**power for power in range(-4, 4)]
_STOPPED = {"symbol": "triangle-up-open", "size": 15, "line": {"width": 2}}


def runtime_plot(runs: pl.DataFrame, series: Series) -> go.Figure:
    """A line for each algorithm in `Curves.table`. A stopped run is a triangle at its time limit."""
    timed = runs.rename({series.column: "x"}).drop_nulls("seconds")
    traces = [trace for own in timed.partition_by("algorithm") for trace in _curve(own)]
    if (timed["outcome"] == "stopped").any():
        marker = _STOPPED | {"color": GREY}
        traces.append(
            go.Scatter(x=[None], y=[None], mode="markers", marker=marker, name="stopped unfinished")
        )
    seconds = [math.log10(value) for value in timed["seconds"]] or [-3.0]
    return figure(
        *traces,
        height=460,
        showlegend=True,
        xaxis=_across(series),
        yaxis={
            "title": "Time (lower is faster)",
            "type": "log",
            "range": [
                math.floor(min(seconds)) - 0.05,
                max(max(seconds) + 0.25, math.floor(min(seconds)) + 1.05),
            ],
            "tickvals": _TIMES,
            "ticktext": [duration(value) for value in _TIMES],
        },
    )


def itemsets_plot(runs: pl.DataFrame, series: Series, mark: float | None = None) -> go.Figure:
    """How many itemsets each case has. `mark` is the support that the other pages use."""
    sizes = runs.rename({series.column: "x"}).filter(pl.col("itemsets") > 0).unique("x").sort("x")
    line = go.Scatter(
        x=sizes["x"].to_list(),
        y=sizes["itemsets"].to_list(),
        mode="lines+markers+text",
        line={"color": BLUE, "width": 3},
        marker_size=8,
        texttemplate="%{y:,}",
        textposition="top left",
        cliponaxis=False,
        hovertemplate="%{y:,} itemsets<extra></extra>",
    )
    yaxis = {"title": "Itemsets", "type": "log", "dtick": 1, "tickformat": ","}
    plot = figure(line, height=360, xaxis=_across(series), yaxis=yaxis)
    if mark and series.cases[-1].x <= mark <= series.cases[0].x:
        plot.add_vline(mark, line={"color": GREY, "dash": "dot"})
        # An annotation, unlike a line, is placed by its logarithm.
        plot.add_annotation(
            x=math.log10(mark), y=1, yref="paper", yanchor="bottom", text="your setting", showarrow=False
        )
    return plot


def _curve(runs: pl.DataFrame) -> list[go.Scatter]:
    """An algorithm keeps its look whichever others are shown."""
    name = runs["algorithm"][0]
    turn, place = divmod(list(ALGORITHMS).index(name), len(PALETTE))
    finished, stopped = (runs.filter(outcome=outcome) for outcome in ("finished", "stopped"))
    notes = [
        f"{duration(seconds)}, {size:,} itemsets" for seconds, size in finished["seconds", "itemsets"].rows()
    ]
    line = go.Scatter(
        x=runs["x"].to_list(),
        y=runs["seconds"].to_list(),
        name=name,
        legendgroup=name,
        mode="lines",
        line={"color": PALETTE[place], "width": 3, "dash": "dash" if turn else "solid"},
        hoverinfo="skip",
    )

    def points(rows: pl.DataFrame, marker: dict[str, Any], texts: list[str]) -> go.Scatter:
        return go.Scatter(
            x=rows["x"].to_list(),
            y=rows["seconds"].to_list(),
            legendgroup=name,
            showlegend=False,
            mode="markers",
            marker=marker | {"color": PALETTE[place]},
            customdata=texts,
            hovertemplate=f"<b>{name}</b><br>%{{customdata}}<extra></extra>",
        )

    stops = [f"stopped after {duration(seconds)}" for seconds in stopped["seconds"]]
    return [line, points(finished, {"size": 8}, notes), points(stopped, _STOPPED, stops)]


def _across(series: Series) -> dict[str, Any]:
    """Harder cases are to the right. The range is fixed, so that nothing moves while points arrive."""
    cases = series.cases
    first, last = math.log10(cases[0].x), math.log10(cases[-1].x)
    margin = 0.05 * (last - first) or 0.1
    return {
        "title": series.title,
        "type": "log",
        "range": [first - margin, last + margin],
        "tickvals": [case.x for case in cases],
        "ticktext": [f"{case.name}<br>{case.detail}" for case in cases],
    }
