"""Demand over the calendar and over the week."""

import plotly.graph_objects as go
import polars as pl

from mining.charts.style import BLUE, SCALE, SKY, figure
from mining.core.results import Table
from mining.text.periods import WEEKDAYS
from mining.text.words import counted, percent

# With fewer days than this, a weekly average would hide more than it shows.
_DAYS_TO_SMOOTH = 60
_HEIGHT = 320
_BEFORE_HOVER = "<br>%{customdata}<extra></extra>"


def day_plot(demand: Table) -> go.Figure:
    """`demand_by_day` as columns, under their weekly average when there are many."""
    days = demand.to_polars()
    many = days.height >= _DAYS_TO_SMOOTH
    columns = go.Bar(
        x=days["day"].to_list(),
        y=days["count"].to_list(),
        name="Each day",
        marker={"color": SKY if many else BLUE, "opacity": 0.6 if many else 1, "line_width": 0},
        customdata=_counts(days),
        hovertemplate="%{x|%a %-d %b %Y}" + _BEFORE_HOVER,
    )
    chart = figure(columns, height=_HEIGHT, bargap=0 if many else 0.15, showlegend=many)
    if many:
        week = pl.col("count").rolling_mean_by("day", "7d")
        smooth = days.select(pl.col("day").dt.offset_by("-3d"), week).slice(6)
        line = {"color": BLUE, "width": 2.5}
        chart.add_scatter(
            x=smooth["day"].to_list(),
            y=smooth["count"].to_list(),
            name="Weekly average",
            line=line,
            hoverinfo="skip",
        )
    return chart.update_yaxes(title="Baskets a day", tickformat=",", rangemode="tozero")


def week_plot(demand: Table) -> go.Figure:
    """`demand_by_hour` as a heatmap. Hours with no trade stay blank."""
    cells = demand.to_polars()
    hours = range(min(cells["hour"], default=0), max(cells["hour"], default=0) + 1)
    places = cells.select("weekday", "hour").rows()

    def grid(values: list[object]) -> list[list[object]]:
        known = dict(zip(places, values, strict=True))
        return [[known.get((day, hour)) for hour in hours] for day in range(1, 8)]

    heatmap = go.Heatmap(
        x=list(hours),
        y=[day[:3] for day in WEEKDAYS],
        z=grid(cells["count"].to_list()),
        customdata=grid([*_counts(cells)]),
        colorscale=SCALE,
        colorbar={"title": "Baskets", "thickness": 12, "tickformat": ","},
        xgap=2,
        ygap=2,
        hoverongaps=False,
        hovertemplate="%{y} %{x}:00" + _BEFORE_HOVER,
    )
    return figure(
        heatmap,
        height=_HEIGHT,
        xaxis={"title": "Hour of the day", "dtick": 1 if len(hours) < 10 else 2, "showgrid": False},
        yaxis={"autorange": "reversed", "showgrid": False},
    )


def _counts(rows: pl.DataFrame) -> list[str]:
    return [
        counted(count, "basket")
        if count == of
        else f"{count:,} of {counted(of, 'basket')}, {percent(count / of)}"
        for count, of in rows.select("count", "baskets").rows()
    ]
