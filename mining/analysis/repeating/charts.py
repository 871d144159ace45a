"""Repeat rates with their intervals, and the flow from first order to second."""

from collections.abc import Sequence

import plotly.graph_objects as go
import polars as pl

from mining.analysis.overview.item_tables import LONGEST_LABEL
from mining.analysis.repeating.first_orders import BETTER, WORSE, FirstOrders
from mining.analysis.repeating.flow import NO_ORDER, OTHER, Flow
from mining.analysis.repeating.repeats import Repeats
from mining.charts.style import BLUE, GREY, ORANGE, PALETTE, faded, figure, label, whiskers
from mining.text.words import counted, percent, shortened

_ROWS = 12
# A band with less than this share of its start joins that of the other items.
_THINNEST = 0.08


def repeat_plot(found: Repeats) -> go.Figure | None:
    """The most widely bought items, in order of their repeat rate. Those that rest on too little are grey."""
    rows = found.frame.drop_nulls("repeat_rate").head(_ROWS).sort("repeat_rate", descending=True)
    if rows.is_empty():
        return None
    notes = [
        f"{percent(rate)} of {buyers:,}"
        + (f", half by day {days:,}" if days else "")
        + (f" ({caution})" if caution else "")
        for rate, buyers, days, caution in rows["repeat_rate", "buyers", "median_days", "caution"].rows()
    ]
    title = f"Buyers who buy it again within {counted(found.within, 'day')} (estimate)"
    colors = [GREY if caution else BLUE for caution in rows["caution"]]
    return _rates(found.labelled(rows), "repeat_rate", colors, notes, title)


def return_plot(found: FirstOrders) -> go.Figure | None:
    """The items that clearly differ, filled up with the commonest, against the rate of all customers."""
    clear = (found.frame.filter(verdict=verdict).head(_ROWS // 2) for verdict in (BETTER, WORSE))
    rows = pl.concat([*clear, found.frame]).unique("item", keep="first", maintain_order=True).head(_ROWS)
    if (rows := rows.sort("return_rate", descending=True)).is_empty():
        return None
    notes = [
        f"{percent(rate)} of {customers:,}: {verdict or 'no clear difference'}"
        for rate, customers, verdict in rows["return_rate", "customers", "verdict"].rows()
    ]
    colors = [{BETTER: BLUE, WORSE: ORANGE}.get(verdict, GREY) for verdict in rows["verdict"]]
    title = f"Customers who order again within {counted(found.within, 'day')} (estimate)"
    return _rates(found.labelled(rows), "return_rate", colors, notes, title).add_vline(
        found.rate,
        line={"color": GREY, "dash": "dash"},
        annotation={"text": f"All customers: {percent(found.rate)}"},
        annotation_position="top",
    )


def _rates(rows: pl.DataFrame, column: str, colors: Sequence[str], notes: list[str], title: str) -> go.Figure:
    """A dot and an interval for each item, with its name on the left and its figures on the right."""
    places, names = list(range(rows.height)), [label(name) for name in rows["item"]]
    dots = go.Scatter(
        x=rows[column].to_list(),
        y=places,
        mode="markers",
        marker={"color": colors, "size": 12},
        error_x=whiskers(rows, column) | {"color": GREY},
        customdata=list(zip(names, notes, strict=True)),
        hovertemplate="%{customdata[0]}<br>%{customdata[1]}<extra></extra>",
    )
    axis = {"tickvals": places, "range": [rows.height - 0.5, -0.5], "zeroline": False}
    return figure(
        dots,
        go.Scatter(yaxis="y2"),  # An axis is drawn only if some trace is on it.
        height=100 + 24 * max(rows.height, 4),
        showlegend=False,
        xaxis={"title": title, "tickformat": "~%", "range": [-0.02, 1.02]},
        yaxis=axis | {"ticktext": [label(shortened(name, LONGEST_LABEL)) for name in rows["item"]]},
        yaxis2=axis
        | {"ticktext": notes, "overlaying": "y", "side": "right", "showgrid": False, "automargin": True},
    )


def flow_plot(flow: Flow) -> go.Figure | None:
    """From the commonest starts. All other customers are left out, as their band would dwarf the rest."""
    steps, customers = flow.frame.filter(pl.col("first") != OTHER), pl.col("customers")
    if steps.is_empty():
        return None
    second = pl.col("second")
    drawn = (pl.col("share") >= _THINNEST) | (second == pl.col("first")) | (second == NO_ORDER)
    steps = steps.with_columns(second=pl.when(drawn).then(second).otherwise(pl.lit(OTHER)))
    steps = steps.group_by("first", "second", maintain_order=True).agg(customers.sum())
    steps = flow.labelled(flow.labelled(steps, "first"), "second")
    back = customers.filter(second != NO_ORDER).sum()
    starts = steps.group_by("first", maintain_order=True).agg(customers.sum(), back=back)
    firsts, ends = starts["first"].to_list(), set(steps["second"])
    seconds = [name for name in dict.fromkeys([*firsts, *sorted(ends - {OTHER, NO_ORDER})]) if name in ends]
    seconds += [name for name in (OTHER, NO_ORDER) if name in ends]
    colors = dict(zip(firsts, PALETTE, strict=False))
    nodes = [
        *(
            f"{shortened(name, LONGEST_LABEL)}: {percent(back / n)} of {n:,} came back"
            for name, n, back in starts.rows()
        ),
        *(shortened(name, LONGEST_LABEL) for name in seconds),
    ]
    bands = go.Sankey(
        arrangement="fixed",
        textfont={"size": 14, "shadow": "none"},
        valueformat=",",
        valuesuffix=" customers",
        node={
            "label": [label(words) for words in nodes],
            "color": [colors.get(name, GREY) for name in (*firsts, *seconds)],
            "line": {"width": 0},
            "pad": 18,
            "hoverinfo": "skip",
        },
        link={
            "source": [firsts.index(name) for name in steps["first"]],
            "target": [len(firsts) + seconds.index(name) for name in steps["second"]],
            "value": steps["customers"].to_list(),
            "color": [
                faded(GREY, 0.15) if end == NO_ORDER else faded(colors[first], 0.25)
                for first, end in steps["first", "second"].rows()
            ],
        },
    )
    everyone = percent(flow.frame.select(back / customers.sum()).item())
    heading = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    headings = [f"<b>First order</b> (of all customers, {everyone} came back)", "<b>Second order</b>"]
    return figure(
        bands, height=440, annotations=[heading | {"x": x, "text": text} for x, text in enumerate(headings)]
    )
