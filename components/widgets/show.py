"""Tables, charts and downloads, drawn the same way on every page."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import plotly.graph_objects as go
import polars as pl
import streamlit as st

from components.session.studies import current
from components.text import plain
from mining.analysis.definition import Analysis
from mining.analysis.labels import labelled
from mining.charts.style import CONFIG
from mining.core.cells import flat
from mining.core.results import Result
from mining.export import tables
from mining.measures import COLUMNS
from mining.text.words import top_of

TABLE_ROWS = 1000
_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}
# The tools that appear on hovering would cover whatever is above a table, and a chart's legend. Here they
# stand in a column beside it.
TOOLS_BESIDE = """<style>
[data-testid=stDataFrame] [data-testid=stElementToolbar] {top: 0 !important; inset-inline: 100% auto;
  padding: 0}
[data-testid=stDataFrame] [data-testid=stElementToolbarButtonContainer] {flex-direction: column; padding: 0}
[data-testid=stPlotlyChart] .modebar {transform: translateX(18px)}
[data-testid=stPlotlyChart] .js-plotly-plot,
[data-testid=stElementContainer]:has(> * > [data-testid=stPlotlyChart]) {overflow: visible !important}
</style>"""
_SHAPES = {"share": "%", "chance": ".1e", "seconds": ".4f"}


def chart(figure: go.Figure, **options: Any) -> Any:
    """`st.plotly_chart`, with nothing that leads outside."""
    return st.plotly_chart(figure, config=CONFIG, **options)


def table(
    frame: pl.DataFrame,
    of: Analysis | None = None,
    columns: Mapping[str, Any] | None = None,
    rows: int = TABLE_ROWS,
    **options: Any,
) -> Any:
    """`st.dataframe` of the first `rows` rows, with the headings and units of an analysis.

    Items that have only a code get their label. `columns` has other headings, or whole column configurations.
    """
    analysis, shown, config = of or Analysis(), [], dict(columns or {})
    frame = frame.head(rows)
    if any(isinstance(getattr(kind, "inner", kind), pl.Enum) for kind in frame.dtypes):
        frame = labelled(frame, current().assortment.catalog, categories=False)
    # An Enum would carry every item's name to the browser, so names go as plain text.
    for column in map(flat, frame):
        label = config.setdefault(column.name, analysis.heading(column.name))
        unit, measure = analysis.units.get(column.name, ""), COLUMNS.get(column.name)
        shape = "d" if unit == "label" else ",d"
        if column.dtype.is_float():
            shape = measure.format if measure else _SHAPES.get(unit, ",.2f")
        if shape.endswith("%"):
            column = column * 100
            shape = f".{_decimals(column)}f%%"
        if column.dtype.is_numeric() and isinstance(label, str):
            meaning = (
                plain(f"{measure.meaning} {measure.formula}") if measure and "antecedent" in frame else None
            )
            config[column.name] = st.column_config.NumberColumn(label, help=meaning, format=f"%{shape}")
        shown.append(column)
    return st.dataframe(
        pl.DataFrame(shown), column_config=config, hide_index=True, placeholder="–", **options
    )


def downloads(name: str, full: Result | pl.DataFrame | Callable[[], Result], rows: int = 0) -> None:
    """A menu that saves a whole table. A callable that gives its `rows` rows runs only on the click."""
    catalog, rows = current().assortment.catalog, rows if callable(full) else len(full)
    with st.popover("Download", icon=":material/download:", key=f"download {name}"):
        st.caption(f"All {rows:,} rows.")
        for format, label in _FORMATS.items():
            too_long = format == "xlsx" and rows > tables.EXCEL_ROWS

            def content(format: str = format) -> bytes:
                return tables.to_bytes(full() if callable(full) else full, format, catalog)

            st.download_button(
                f"{label} (a sheet ends at {tables.EXCEL_ROWS:,} rows)" if too_long else label,
                content,
                f"{name.replace('_', '-')}.{format}",
                key=f"download {name} {format}",
                disabled=too_long,
                on_click="ignore",
                width="stretch",
            )


def footer(noun: str, full: Result | pl.DataFrame, name: str, text: str = "") -> None:
    """The line under a table: how much of the result it shows, or another `text`, and its downloads."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(text or f"Showing {plain(top_of(min(TABLE_ROWS, len(full)), len(full), noun))}.")
        downloads(name, full)


def _decimals(percentages: pl.Series) -> int:
    """Enough for the smallest to have two figures, so that 3 baskets in a million do not read 0%."""
    smallest = min(percentages.filter(percentages > 0), default=1)
    return min(max(1 - math.floor(math.log10(smallest)), 1), 6)
