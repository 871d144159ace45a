"""Tables, charts, downloads and pins, drawn the same way on every page."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import plotly.graph_objects as go
import polars as pl
import streamlit as st

from components.session import state
from components.view import current
from components.widgets.text import plain
from mining.charts.style import CONFIG
from mining.core.results import Result
from mining.export import tables
from mining.measures import COLUMNS
from mining.settings import Pin
from mining.text.words import top_of

TABLE_ROWS = 1000
_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}


def tabs(views: Mapping[str, Callable[[], None]], key: str, default: str | None = None) -> None:
    """Tabs of which only the open one is drawn."""
    drawn = st.tabs(list(views), default=default, key=key, on_change="rerun", bind="query-params")
    for tab, draw in zip(drawn, views.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def chart(figure: go.Figure, **options: Any) -> Any:
    """`st.plotly_chart`, with nothing that leads outside."""
    return st.plotly_chart(figure, config=CONFIG, **options)


def table(
    frame: pl.DataFrame,
    columns: Mapping[str, Any] | None = None,
    shares: Collection[str] = (),
    **options: Any,
) -> Any:
    """`st.dataframe` of the first `TABLE_ROWS` rows, with readable headings, lists and numbers.

    `columns` has headings or whole column configurations. `shares` names columns to show as percentages.
    """
    shown = []
    config: dict[str, Any] = {}
    # An Enum would carry every item's name to the browser, so names go as plain text.
    for column in map(tables.flat, frame.head(TABLE_ROWS)):
        given, measure = (columns or {}).get(column.name), COLUMNS.get(column.name)
        label = given if isinstance(given, str) else _heading(column.name)
        shape = (measure.format if measure else ",.2f") if column.dtype.is_float() else ",d"
        if column.dtype.is_float() and (column.name in shares or shape.endswith("%")):
            column = column * 100
            shape = f".{_decimals(column)}f%%"
        meaning = plain(f"{measure.meaning} {measure.formula}") if measure and "antecedent" in frame else None
        number = st.column_config.NumberColumn(label, help=meaning, format=f"%{shape}")
        config[column.name] = (
            given if isinstance(given, dict) else number if column.dtype.is_numeric() else label
        )
        shown.append(column)
    return st.dataframe(
        pl.DataFrame(shown), column_config=config, hide_index=True, placeholder="–", **options
    )


def downloads(name: str, rows: int, full: Result | pl.DataFrame | Callable[[], Any], key: str = "") -> None:
    """A menu that saves all `rows` rows of a table. A callable runs on the click, and cannot use the view."""
    catalog = current().catalog
    with st.popover("Download", icon=":material/download:", key=f"download {key or name}"):
        st.caption(f"All {rows:,} rows.")
        for format, label in _FORMATS.items():
            too_long = format == "xlsx" and rows > tables.EXCEL_ROWS

            def content(format: str = format) -> bytes:
                return tables.to_bytes(full() if callable(full) else full, format, catalog)

            st.download_button(
                f"{label} (a sheet ends at {tables.EXCEL_ROWS:,} rows)" if too_long else label,
                content,
                f"{name}.{format}",
                key=f"download {key or name} {format}",
                disabled=too_long,
                on_click="ignore",
                width="stretch",
            )


def footer(noun: str, shown: int, total: int, full: Any, name: str = "") -> None:
    """The line under a table: how much of the result it shows, and the downloads of all of it."""
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.caption(f"Showing {plain(top_of(min(shown, total), total, noun))}.")
        downloads(name or f"{noun}s", total, full)


def pin(what: Pin, key: str, **options: Any) -> None:
    """A button that puts something into the report, or takes it out."""
    pinned = state.session().current.settings.has(what)

    def toggle() -> None:
        settings = state.session().current.settings
        state.update(pins=(settings.unpinned(what) if pinned else settings.pinned(what)).pins)

    st.button(
        "Pinned" if pinned else "Pin",
        key=f"pin {key}",
        icon=":material/keep:",
        type="primary" if pinned else "secondary",
        help="Take this out of the report." if pinned else "Put this into the report.",
        on_click=toggle,
        **options,
    )


def _heading(name: str) -> str:
    words = COLUMNS[name].label if name in COLUMNS else name.replace("_", " ")
    return words[:1].upper() + words[1:]


def _decimals(percentages: pl.Series) -> int:
    """Enough for the smallest to have two figures, so that 3 baskets in a million do not read 0%."""
    smallest = min(percentages.filter(percentages > 0), default=1)
    return min(max(1 - math.floor(math.log10(smallest)), 1), 6)
