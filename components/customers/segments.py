"""Segments of customers, and what each buys more and less of."""

import streamlit as st

from components.data import attached
from components.session import state
from components.text import plain
from components.widgets import charges, forms, show, slices, views
from components.widgets.bound import bound
from mining.analysis.derived import SHOPPER, SPEND, column_for
from mining.analysis.registry import ANALYSES
from mining.analysis.segments.analyses import new_since, telling_way, ways_to_divide
from mining.errors import InputError
from mining.study import Study
from mining.text.words import listed

_WORDS = {SPEND: "How much they spend", SHOPPER: "New or returning"}


def tab(study: Study) -> None:
    study.whole.require("customer")
    chosen = study.settings.tastes
    by = chosen.by or (column_for(SPEND, study.whole) if chosen.segment else telling_way(study))
    sizes = study.changed(slice=study.settings.slice.having(by)).result("segments")
    rows, problem = sizes.frame.filter(by=by), None
    try:
        segment = study.changed(tastes={"by": by}).result("tastes").segment
    except InputError as error:
        segment, problem = chosen.segment, error
    _choice(study, by, list(segment), rows["segment"].to_list())
    if problem:
        st.info(plain(problem), icon=":material/info:")
    else:
        _tastes(study.changed(tastes={"by": by, "segment": segment}))
    st.subheader("How large each segment is", anchor=False)
    analysis = ANALYSES["segments"]
    show.table(analysis.for_people(sizes, rows).drop("by"), analysis)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption("Each share is of the segments in this table.")
        _attaching(study)
        show.downloads("segments", sizes)
        views.pin(study.pin("segments"), "segments")
    charges.notice(study)


def _choice(study: Study, by: str, segment: list[str], offered: list[str]) -> None:
    words = {column_for(kind, study.whole): text for kind, text in _WORDS.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.selectbox,
            "Divide customers by",
            by,
            lambda new: state.change(tastes={"by": new, "segment": ()}),
            options=list(dict.fromkeys([*ways_to_divide(study), by])),
            format_func=lambda name: words.get(name, name),
            width=220,
        )
        # Emptying the box to pick another must not bring the usual segment back, so that is only a hint.
        bound(
            st.multiselect,
            "Look at",
            list(study.settings.tastes.segment),
            lambda new: state.change(tastes={"by": by, "segment": new}),
            options=list(dict.fromkeys([*offered, *segment])),
            placeholder=listed(segment) or None,
            select_all=False,
        )
        slices.button(by, segment)
    if by == column_for(SHOPPER, study.whole):
        st.caption(new_since(study))


def _tastes(study: Study) -> None:
    result = study.result("tastes")
    caption = "Each whisker is a 95% interval. Only the clearest of the differences beyond chance are drawn."
    views.card(study, "tastes", result, caption, download="tastes")
    if study.whole.levels and not study.settings.level and not result.frame["significant"].any():
        st.caption("Categories show a difference sooner than products do. Pick a level in the sidebar.")
    if (box := st.expander("Every item", key="every taste", on_change="rerun")).open:
        with box:
            analysis = ANALYSES["tastes"]
            show.table(analysis.for_people(result, result.frame), analysis, height=380)


def _attaching(study: Study) -> None:
    if "customers" not in study.dataset.attached and not state.is_read_only():
        with forms.menu("Add a customer table", ":material/group_add:") as is_open:
            if is_open:
                attached.customers(study)
