"""The effect as a waterfall, and the weeks that it rests on."""

from datetime import datetime, timedelta

import numpy as np
import plotly.graph_objects as go
import polars as pl

from mining.analysis.effects.result import TITLES, Effect, few, signed
from mining.charts.style import BLUE, GREEN, GREY, ORANGE, PINK, faded, figure, label, whiskers
from mining.text.periods import span_words
from mining.text.words import counted, number

_HOVER = "%{customdata}<extra></extra>"
_KINDS = {
    "period": ("The period", BLUE),
    "control": ("Compared with", faded(GREY, 0.6)),
    "promoted": ("Other promotions", faded(PINK, 0.5)),
}
_DAY_MS = 86_400_000


def waterfall(effect: Effect, height: int = 340) -> go.Figure | None:
    """Each part's estimate from where the last one ended, then the net. None if nothing can be told."""
    rows, extra = effect.frame.filter(pl.col("change_low").is_not_null()), effect.extra
    if rows.is_empty() or rows["part"][0] != "own":
        return None
    if effect.of("net")["items"] == effect.of("own")["items"]:
        rows = rows.head(1)
    steps, places = rows[extra].to_numpy(), list(range(rows.height))
    bases = np.where(rows["part"] == "net", 0, np.cumsum(steps) - steps)
    ends, parts = (bases + steps).tolist(), rows.to_dicts()
    bars = go.Bar(
        x=places,
        y=steps.tolist(),
        base=bases.tolist(),
        width=0.55,
        marker_color=[
            (BLUE if row[extra] > 0 else ORANGE) if row["significant"] else faded(GREY, 0.6) for row in parts
        ],
        customdata=[
            f"{label(few(effect.named(row['items'])), 50)}<br>{signed(row['change'])}, in "
            f"{counted(row['baskets'], 'basket')}<br>{label(effect.amount(row[f'{extra}_low']))} to "
            f"{label(effect.amount(row[f'{extra}_high']))}"
            for row in parts
        ],
        hovertemplate=_HOVER,
    )
    limits = go.Scatter(
        x=places,
        y=ends,
        mode="markers",
        marker={"color": GREY, "size": 6},
        error_y=whiskers(rows, extra) | {"color": GREY, "width": 6, "thickness": 2},
        hoverinfo="skip",
    )
    names = [
        f"{label(TITLES[row['part']], 12)}<br><b>{label(effect.amount(row[extra]))}</b>" for row in parts
    ]
    chart = figure(
        bars,
        limits,
        height=height,
        showlegend=False,
        xaxis={
            "tickvals": places,
            "ticktext": names,
            "tickangle": 0,
            "range": [-0.6, rows.height - 0.4],
            "zeroline": False,
        },
        yaxis={"title": f"{extra.replace('_', ' ').capitalize()} (estimate)", "zerolinecolor": GREY},
    )
    for place, end in enumerate(ends[:-1]):
        chart.add_shape(
            type="line",
            x0=place,
            x1=place + 1,
            y0=end,
            y1=end,
            line={"color": GREY, "width": 1, "dash": "dot"},
        )
    return chart


def weeks_plot(effect: Effect, height: int = 340) -> go.Figure:
    """The items' own rate in the period and in the weeks around it, with what was expected of the period."""
    span = pl.col("last") - pl.col("first") + timedelta(1)
    weeks = effect.weeks.with_columns(
        middle=pl.col("first").cast(pl.Datetime) + span / 2, width=0.9 * _DAY_MS * span.dt.total_days()
    )
    traces: list[go.Bar | go.Scatter] = [
        go.Bar(
            x=_times(rows),
            y=rows["rate"].to_list(),
            width=rows["width"].to_list(),
            name=name,
            marker_color=colour,
            customdata=[
                f"{span_words(first, last)}<br>{number(rate, 3)} per 100 baskets, of {baskets:,}"
                for first, last, rate, baskets in rows.select("first", "last", "rate", "baskets").rows()
            ],
            hovertemplate=_HOVER,
        )
        for kind, (name, colour) in _KINDS.items()
        if len(rows := weeks.filter(kind=kind))
    ]
    for column, name, look in [
        ("others", "Other stores", {"mode": "lines", "line": {"color": GREEN, "width": 2}}),
        (
            "expected",
            "Expected",
            {"mode": "markers", "marker": {"color": ORANGE, "symbol": "diamond", "size": 9}},
        ),
    ]:
        if len(rows := weeks.drop_nulls(column)):
            hover = f"{name}: %{{y:,.3r}}<extra></extra>"
            traces.append(
                go.Scatter(x=_times(rows), y=rows[column].to_list(), name=name, hovertemplate=hover, **look)
            )
    unit = "Times bought" if effect.currency is None else "Own sales"
    return figure(
        *traces,
        height=height,
        barmode="overlay",
        showlegend=True,
        xaxis={"tickformat": "%-d %b", "nticks": 6},
        yaxis={"title": f"{unit} per 100 baskets", "rangemode": "tozero"},
    )


def _times(weeks: pl.DataFrame) -> list[datetime]:
    return weeks["middle"].to_list()
