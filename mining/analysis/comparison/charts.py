"""One rule across groups, and what rose and fell between two slices."""

import math
from typing import Any

import plotly.graph_objects as go
import polars as pl

from mining.analysis.comparison.across import Comparison
from mining.analysis.comparison.changes import Changes, Kind
from mining.charts.style import BLUE, GREY, ORANGE, figure, label, whiskers
from mining.measures import support
from mining.text.rules import arrow
from mining.text.words import counted, listed, number, percent, top_of

_MOST_NAMED = 30
_MOST_WHISKERS = 60
# The ticks above 1, by how many powers of ten the axis spans.
_RATIO_TICKS: list[tuple[float, list[float]]] = [
    (0.7, [1.1, 1.2, 1.5, 2, 3]),
    (2, [2, 5, 10, 20, 50]),
    (math.inf, [3, 10, 30, 100, 1000]),
]
_HOVER = "%{customdata}<extra></extra>"


def across_plot(comparison: Comparison, rule: int = 0, height: int = 420) -> go.Figure:
    """A rule's confidence in each group with its interval, over the rate of its right side in all baskets."""
    rows, title = comparison.of(rule).filter(pl.col("antecedent_count") > 0), comparison.by.capitalize()
    if rows.is_empty():
        return figure(height=height)
    if not comparison.ordered and rows.height > _MOST_NAMED:
        title += f": {top_of(_MOST_NAMED, rows.height, 'group')} by baskets with the left side"
        rows = rows.sort("antecedent_count", descending=True, maintain_order=True).head(_MOST_NAMED)
    places, names = list(range(rows.height)), [label(name) for name in rows["label"]]
    many, mode = rows.height > _MOST_WHISKERS, "lines+markers" if comparison.ordered else "markers"
    usual = go.Scatter(
        x=places,
        y=support(n=rows["baskets"], ab=rows["consequent_count"]).tolist(),
        name="All baskets",
        mode="lines" if comparison.ordered and rows.height > 1 else "markers",
        line={"color": GREY, "dash": "dash"},
        marker={"symbol": "diamond", "size": 9},
        customdata=_shares(names, rows["consequent_count"], rows["baskets"]),
        hovertemplate=_HOVER,
    )
    found = go.Scatter(
        x=places,
        y=rows["confidence"].to_list(),
        name=label(f"Baskets with {listed(rows['antecedent'][0])}"),
        mode=mode,
        marker={"color": BLUE, "size": 4 if many else 9},
        error_y=whiskers(rows, "confidence") | ({"width": 0, "thickness": 0.5} if many else {}),
        customdata=_shares(names, rows["count"], rows["antecedent_count"]),
        hovertemplate=_HOVER,
    )
    ticks = _MOST_NAMED if not comparison.ordered else 12 if rows.height <= 24 else 8
    step = math.ceil(rows.height / ticks)
    held = label(f"Share with {listed(rows['consequent'][0])}", height // 11)
    return figure(
        found,
        usual,
        height=height,
        xaxis={
            "title": label(title),
            "tickvals": places[::step],
            "ticktext": names[::step],
            "zeroline": False,
        },
        yaxis={"title": held, "tickformat": "~%", "rangemode": "tozero"},
    )


def changes_plot(changes: Changes, kind: Kind, top: int = 8) -> go.Figure:
    """The clearest rises and falls, as ratios with intervals on a scale where doubling mirrors halving."""
    rows = pl.concat(changes.movers(kind, rose, top) for rose in (True, False))
    rows = _on_scale(rows.sort("change", descending=True, maintain_order=True)).with_row_index("place")
    dots = [
        go.Scatter(
            x=part["change"].to_list(),
            y=part["place"].to_list(),
            mode="markers",
            marker={"color": colour, "size": 11, "symbol": part["symbol"].to_list()},
            error_x=whiskers(part, "change") | {"color": colour},
            customdata=[label(changes.explain(row), 60) for row in part.to_dicts()],
            hovertemplate=_HOVER,
        )
        for colour, part in [(BLUE, rows.filter("rose")), (ORANGE, rows.filter(~pl.col("rose")))]
    ]
    places = {"tickvals": rows["place"].to_list(), "range": [rows.height - 0.5, -0.5], "zeroline": False}
    names = [label(arrow(*sides), 50) for sides in rows.select("antecedent", "items").rows()]
    beside = {"overlaying": "y", "side": "right", "automargin": True, "showgrid": False}
    title = label(f"Times as common for {changes.first} as for {changes.second}", 80)
    chart = figure(
        *dots,
        go.Scatter(yaxis="y2"),
        height=100 + (40 if any("<br>" in name for name in names) else 30) * max(rows.height, 2),
        showlegend=False,
        xaxis=_ratio_axis([1, *rows["change_low"], *rows["change_high"]]) | {"title": title},
        yaxis=places | {"ticktext": names},
        yaxis2=places | beside | {"ticktext": list(map(_figures, rows.to_dicts())), "tickfont": {"size": 13}},
    )
    return chart.add_vline(1, line={"color": GREY, "width": 1.5})


def _on_scale(rows: pl.DataFrame) -> pl.DataFrame:
    """With no basket on one side the ratio is off the scale, so an arrow marks its interval's near end."""
    change, figures = pl.col("change"), pl.col("change", "change_low", "change_high")
    known = pl.when(change == 0).then("change_high").when(change.is_infinite()).then("change_low")
    arrows = {0.0: "triangle-left", math.inf: "triangle-right"}
    return rows.with_columns(
        pl.when(known.is_null()).then(figures).otherwise(known),
        symbol=change.replace_strict(arrows, default="circle", return_dtype=pl.String),
        rose=change > 1,
    )


def _ratio_axis(ratios: list[float]) -> dict[str, Any]:
    low, high = math.log10(min(ratios)), math.log10(max(ratios))
    rises = next(rises for decades, rises in _RATIO_TICKS if high - low < decades)
    ticks, margin = [1, *rises, *(1 / rise for rise in rises)], 0.05 * (high - low) + 0.01
    return {
        "type": "log",
        "side": "top",
        "range": [low - margin, high + margin],
        "tickvals": ticks,
        "ticktext": [f"×{number(tick)}" for tick in ticks],
    }


def _shares(names: list[str], counts: pl.Series, among: pl.Series) -> list[str]:
    return [
        f"{name}<br>{percent(count / of)}: {count:,} of {counted(of, 'basket')}"
        for name, count, of in zip(names, counts, among, strict=True)
    ]


def _figures(row: dict[str, Any]) -> str:
    return " against ".join(
        f"{percent(row[f'{side}_share'])} ({row[f'{side}_count']:,})" for side in ("first", "second")
    )
