"""Kinds of trip: their shares, their goods and times, and their names."""

from typing import Any

import streamlit as st

from components.session import state
from components.text import plain
from components.widgets import forms, show, slices, views
from components.widgets.bound import bound
from mining.analysis.derived import TRIP, column_for
from mining.analysis.missions.charts import times_plot
from mining.analysis.missions.names import with_name
from mining.analysis.registry import ANALYSES
from mining.errors import InputError
from mining.study import Study

_COLUMNS = {
    "basket_size": st.column_config.NumberColumn("Items", format="%.1f", width=60),
    "when": st.column_config.TextColumn("Stands out", width=150),
}


def tab(study: Study) -> None:
    result = study.result("trips")
    if not len(result):
        st.info(plain(result.sentence), icon=":material/info:")
        return
    names, column = result.frame["trip"].to_list(), column_for(TRIP, study.whole)
    with st.container(horizontal=True, vertical_alignment="center"):
        sliced = study.settings.slice.values.get(column, [])
        bound(
            st.selectbox,
            "Slice every page by a kind",
            sliced[0] if len(sliced) == 1 and sliced[0] in names else None,
            lambda name: slices.choose(state.settings().slice.having(column, *filter(None, [name]))),
            options=names,
            index=None,
            placeholder="Slice every page by a kind of trip",
            label_visibility="collapsed",
        )
        with forms.menu("Rename", ":material/edit:") as is_open:
            if is_open:
                _renaming(study, names, column)
    views.card(study, "trips", result, download="trips")
    analysis = ANALYSES["trips"]
    shown = analysis.for_people(result, result.frame)
    show.table(shown.drop("baskets", "basket_share", "sales_share", strict=False), analysis, _COLUMNS)
    if result.times:
        _times(study, result)


def _times(study: Study, result: Any) -> None:
    chosen = study.settings.tabs.get("trip times")
    with st.container(border=True):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader("When they happen", anchor=False)
            by = bound(
                st.segmented_control,
                "By",
                chosen if chosen in result.times else next(iter(result.times)),
                lambda new: state.change(tabs={"trip times": new}),
                options=list(result.times),
                format_func=str.capitalize,
                required=True,
                label_visibility="collapsed",
            )
        show.chart(times_plot(result, by), key="chart trip times")
        st.caption("Blue: the kind has more than its usual share of the trips at that time. Orange: less.")


def _renaming(study: Study, names: list[str], column: str) -> None:
    found = study.kinds.names
    for place, (own, name) in enumerate(zip(found, names, strict=True)):

        def rename(new: str, own: str = own) -> None:
            if state.is_read_only():
                raise InputError(state.READ_ONLY)
            state.keep(with_name(state.settings(), found, column, own, new))

        bound(st.text_input, plain(own), name, rename, key=f"trip name {place}", max_chars=60, width=360)
