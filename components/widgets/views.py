"""Tabs, pins, and the view that any analysis gets unless its page has a better one."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from components.session import state
from components.session.studies import study_of
from components.text import plain
from components.widgets import charges, forms, show, thresholds
from components.widgets.bound import bound
from mining.analysis.registry import ANALYSES
from mining.settings import Pin
from mining.study import Study

Draw = Callable[[Study], None]


def tabs(study: Study, key: str, views: Mapping[str, Draw], default: str = "") -> None:
    """Tabs of which only the open one is drawn. A page's tabs end with its analyses that have no view yet."""
    others = [one for one in ANALYSES.values() if one.page == key and one.title not in views]
    views = {**views, **{analysis.title: partial(standard, name=analysis.name) for analysis in others}}
    chosen = study.settings.tabs.get(key)
    drawn = bound(
        lambda _, options, **how: st.tabs(options, **how),
        f"{key} tab",
        chosen if chosen in views else default or next(iter(views)),
        lambda label: state.change(tabs={key: label}),
        options=list(views),
    )
    for tab, draw in zip(drawn, views.values(), strict=True):
        if tab.open:
            with tab:
                draw(study)


def standard(study: Study, name: str) -> None:
    """An analysis's form, chart and table."""
    if ANALYSES[name].options:
        forms.row(study, name)
    sliders(study, name)
    if "charges" in ANALYSES[name].parts(study.settings):
        charges.notice(study)
    result = study.result(name)
    card(study, name, result)
    table(study, name, result)


def sliders(study: Study, name: str) -> None:
    """The thresholds, if they have a say."""
    if "thresholds" in ANALYSES[name].parts(study.settings):
        thresholds.sidebar(study)


def card(study: Study, name: str, result: Any, caption: str = "", download: str = "") -> None:
    """A result's remarks and chart under its label, with its pin and, given a file name, its download."""
    analysis, scope = study.scope_of(name)
    with st.container(border=True):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(plain(analysis.label(scope)), anchor=False)
            if download:
                show.downloads(download, analysis.table(scope, result))
            pin(study.pin(name), download or name)
        if remarks := analysis.remarks(scope, result):
            st.markdown(plain(" ".join(remarks)))
        if chart := analysis.chart(scope, result):
            show.chart(chart, key=f"chart {download or name}")
            if caption:
                st.caption(caption)


def table(study: Study, name: str, result: Any, *columns: str, **options: Any) -> None:
    """The first rows of a result, with its main columns or those named, and the download of all of it."""
    analysis, scope = study.scope_of(name)
    whole = analysis.table(scope, result)
    rows = whole.head(show.TABLE_ROWS)
    show.table(rows.select(columns) if columns else analysis.for_people(result, rows), analysis, **options)
    show.footer(analysis.noun, whole, name)


def pin(what: Pin, key: str, **options: Any) -> None:
    """A button that puts something into the report, or takes it out."""
    pinned = state.settings().has(what)

    def toggle() -> None:
        if pinned:
            state.unpin(what)
        else:
            state.keep(study_of(state.session().current).pinned(what).settings)

    st.button(
        "Pinned" if pinned else "Pin",
        key=f"pin {key}",
        icon=":material/keep:",
        type="primary" if pinned else "secondary",
        help="Take this out of the report." if pinned else "Put this into the report.",
        on_click=toggle,
        disabled=state.is_read_only(),
        **options,
    )
