"""One run of the dashboard: take in new data, draw the sidebar, check what the page needs, and run it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from components.data import questions
from components.session import address, datasets, state
from components.session.studies import hide_progress, study_of
from components.shell import sign_in
from components.text import plain
from components.widgets import keeping, show, slices, sources
from components.widgets.bound import bound
from mining.analysis.derived import FEWEST_BASKETS
from mining.analysis.registry import ANALYSES
from mining.errors import InputError, TooManyPatterns
from mining.fitting import Misfit, fit, fit_choices
from mining.library.datasets import READ_WITH_SALES
from mining.saved import NO_RECEIPTS
from mining.slices import Slice
from mining.study import Study
from mining.text.words import counted

# A table's own download has only the rows on screen, and leaves formulas live. The setting that removes it
# would also take away copying cells and saving charts as pictures.
_NO_TABLE_DOWNLOAD = (
    '<style>[data-testid=stElementToolbarButton]:has([aria-label*="CSV"]) {display: none}</style>'
)


def run(page: Any, pages: Mapping[Any, str], hide: Callable[[set[str]], None]) -> None:
    """`pages` has the name of each, starting with the one that a bare address opens.

    `hide` takes the names of those that the data cannot fill out of the navigation.
    """
    name, links = pages[page], {name: link for link, name in pages.items()}
    if state.begin(sign_in.person()) and (left_off := address.read()) and page is next(iter(pages)):
        st.session_state["go to"] = left_off
    if (wanted := st.session_state.pop("go to", name)) != name and wanted in links:
        st.switch_page(links[wanted])
    session = state.session()
    session.catch_up()
    _rerun_on_reconnecting()
    st.session_state.sliders_drawn = False
    st.html(_NO_TABLE_DOWNLOAD + show.TOOLS_BESIDE)
    data_controls = st.sidebar.container()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(page.title, anchor=False, width="content")
        undo, subject = st.empty(), st.empty()
    said, (warning, problem, notice, status) = st.container(), (st.empty() for _ in range(4))
    if session.pending and not session.problem and (misfits := _take_in(session.pending, status)):
        session.warnings.append(_misfit_words(misfits))
    for words in session.warnings:
        said.warning(words)
    with data_controls:
        sign_in.account()
        sources.picker()
        keeping.status()
        sources.uploader("Or drop in your own file")
    if session.problem:
        with problem:
            questions.problem()
    with warning:
        keeping.warning()
    with undo:
        keeping.undo_latest()
    keeping.notices()
    address.write()
    session.note_page(None if name == "library" else name)
    if name == "library":  # It must work when the open data does not.
        subject.markdown(plain(session.current.dataset.name), width="content")
        session.warnings.clear()
        page.run()
        return
    study = None
    try:
        study = study_of(session.current, status)
        study.on_excess = lambda words: notice.warning(words, icon=":material/filter_alt:")
        hide(set() if name == "customers" or _tells_of_customers(study) else {"customers"})
        # A choice that this level lacks is only set aside, and is back in force at its own level.
        fitted, set_aside = fit_choices(study)
        study = st.session_state.study = study.under(fitted)
        if (misfits := _felt_on(name, set_aside)) and not session.problem:
            problem.warning(_misfit_words(misfits), icon=":material/rule:")
        if scoped := name != "data" and study.has_receipts:
            with st.sidebar:
                _scope(study)
        subject.markdown(_subject(study, scoped), width="content")
        if not study.has_receipts and name not in ("data", "items", "rules", "network"):
            raise InputError(f"This page needs receipts. {NO_RECEIPTS} Try Items, Rules or Network.")
        page.run()
        hide_progress(study)
    except (InputError, TooManyPatterns) as error:
        st.info(plain(error), icon=":material/info:")
    finally:
        if study:  # From here on, only the bounded memory keeps results.
            study.cache.kept.clear()
    session.warnings.clear()  # Not reached if the page starts itself again, as Findings does for its triples.


@st.fragment(run_every=86400)
def _rerun_on_reconnecting() -> None:
    """A browser asks for a run as it reconnects only if the page has a timer, such as this one.

    Without that run, a new session would not know the page's widgets, and would drop the first thing typed.
    """


def _take_in(pending: state.Choice, status: Any) -> list[Misfit]:
    """Make the pending choice the current one if it can be read, less the settings that do not fit it."""
    session = state.session()
    try:
        if (study := study_of(pending, status)).has_receipts:
            settings, misfits = fit(pending.settings, study)
            if pending.dataset.key == session.current.dataset.key:
                _read_new_tables(study, session.current.dataset.attached_keys)
        else:
            settings, misfits = pending.settings.changed(level=None, slice=Slice()), []
        session.accept(pending, settings, study.opened)
    except InputError as error:
        if session.pending is pending:
            session.fail(error)
        return []
    return misfits


def _read_new_tables(study: Study, before: Mapping[str, str]) -> None:
    """One that only some analyses read must still be refused now, and not then."""
    own = datasets.own_tables(study.dataset.key)
    for kind, key in study.dataset.attached_keys.items():
        if kind not in READ_WITH_SALES and key not in (before.get(kind), own.get(kind)):
            study.attached(kind)


def _misfit_words(misfits: list[Misfit]) -> str:
    return "Some settings do not fit this data." + "".join(f"\n- {plain(one.message)}" for one in misfits)


def _felt_on(page: str, misfits: list[Misfit]) -> list[Misfit]:
    """Those that matter to a page. The report's are those of its network."""
    shown = "network" if page == "report" else page
    parts = {part for analysis in ANALYSES.values() if analysis.page == shown for part in analysis.all_parts}
    return [misfit for misfit in misfits if misfit.part in parts]


def _tells_of_customers(study: Study) -> bool:
    """Kinds of trip need no ids, but they do need some number of baskets."""
    return study.has_receipts and (study.whole.has("customer") or len(study.whole) >= FEWEST_BASKETS)


def _scope(study: Study) -> None:
    """Which items, and which baskets: the category level and the slice."""
    if levels := study.whole.levels:
        bound(
            st.selectbox,
            "Level",
            study.settings.level or "",
            lambda level: state.change(level=level or None),
            options=["", *levels],
            format_func=lambda level: level or "Products",
            help="Count products, or the categories that they belong to.",
        )
    slices.sidebar(study)


def _subject(study: Study, scoped: bool) -> str:
    """What the page is about: the data, and the slice with its basket count."""
    if not study.has_receipts:
        return f"{plain(study.dataset.name)} · saved itemsets of {counted(study.n, 'basket')}"
    slice, level = study.settings.slice, study.settings.level
    parts = [plain(study.dataset.name), counted(len(study.whole), "basket")]
    if scoped and slice != Slice():
        parts[1] = f":primary-background[{plain(slice.label)}: **{study.n:,}** of {parts[1]}]"
    if scoped and level:
        parts.append(f"by {plain(level)}")
    return " · ".join(parts)
