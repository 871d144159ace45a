"""One run of the dashboard: take in new data, draw the sidebar, check what the page needs, and run it."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from components.session import state
from components.shell import sidebar, sign_in
from components.shell import sources as source_controls
from components.view import View
from components.widgets.text import plain
from mining.errors import InputError, TooManyPatterns
from mining.fitting import Misfit, fit
from mining.saved import NO_RECEIPTS
from mining.settings import Settings
from mining.slices import Slice
from mining.text.words import counted

# A table's own download has only the rows on screen, and leaves formulas live. The setting that removes it
# would also take away copying cells and saving charts as pictures.
_NO_TABLE_DOWNLOAD = (
    '<style>[data-testid=stElementToolbarButton]:has([aria-label*="CSV"]) {display: none}</style>'
)


def run(page: Any, controls: Collection[str], needs_receipts: bool) -> None:
    session = state.session()
    st.html(_NO_TABLE_DOWNLOAD)
    data_controls = st.sidebar.container()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(page.title, anchor=False, width="content")
        subject = st.empty()
    problem, notice, status = st.empty(), st.empty(), st.empty()
    misfits = (
        _take_in(View(session.pending, status, notice)) if session.pending and not session.problem else []
    )
    with data_controls:
        sign_in.account()
        sidebar.data()
    if session.problem:
        with problem:
            source_controls.problem()
    elif misfits:
        lines = "".join(f"\n- {plain(misfit.message)}" for misfit in misfits)
        problem.warning(f"Some settings do not fit this data.{lines}", icon=":material/rule:")
    state.write_url()
    view = st.session_state.view = View(session.current, status, notice)
    try:
        with st.sidebar:
            sidebar.scope(view, controls)
        subject.markdown(_subject(view, controls), width="content")
        if needs_receipts and not view.has_receipts:
            raise InputError(f"This page needs receipts. {NO_RECEIPTS} Try Items, Rules or Network.")
        if controls and view.has_receipts and not view.n:
            raise InputError(view.settings.slice.why_empty(view.all_baskets))
        if "thresholds" in controls:
            sidebar.thresholds(view)
        page.run()
    except (InputError, TooManyPatterns) as error:
        st.info(plain(error), icon=":material/info:")
    finally:
        view.let_go()


def _take_in(pending: View) -> list[Misfit]:
    """Make the pending choice the current one if it can be read, less the settings that do not fit it."""
    try:
        if pending.has_receipts:
            settings, misfits = fit(pending.settings, pending.reading.baskets)
        else:
            settings, misfits = Settings(thresholds=pending.settings.thresholds), []
    except InputError as error:
        state.session().fail(error)
        return []
    state.session().accept(state.Choice(pending.source, settings))
    return misfits


def _subject(view: View, controls: Collection[str]) -> str:
    """What the page is about: the data, and the slice with its basket count."""
    if not view.has_receipts:
        return f"{plain(view.source.name)} · saved itemsets of {counted(view.n, 'basket')}"
    whole, slice = len(view.reading.baskets), view.settings.slice
    parts = [plain(view.source.name), counted(whole, "basket")]
    if "slice" in controls and slice != Slice():
        parts[1] = f":primary-background[{plain(slice.label)}: **{view.n:,}** of {parts[1]}]"
    if "level" in controls and view.settings.level:
        parts.append(f"by {plain(view.settings.level)}")
    return " · ".join(parts)
