"""Editing the report's words and pins, and the settings file.

Downloads stand in dialogs. A note is sent when its box is left, and a download button that was clicked
straight from the box would be served before the note had arrived.
"""

from dataclasses import replace

import streamlit as st

from components.session import state
from components.text import bold, plain
from components.widgets import keeping, show
from components.widgets.bound import bound
from mining.errors import InputError
from mining.export import report
from mining.export.report import TITLE, Box, Report
from mining.settings import MOST_BYTES, Pin, Settings
from mining.study import Study


def words(settings: Settings) -> None:
    bound(
        st.text_input,
        "Title",
        settings.title,
        lambda title: state.change(title=title),
        placeholder=TITLE,
        disabled=state.is_read_only(),
    )
    bound(
        st.text_area,
        "Opening words",
        settings.notes,
        lambda notes: state.change(notes=notes),
        placeholder="What should the reader take away?",
        disabled=state.is_read_only(),
    )


def contents(study: Study) -> None:
    """What goes into the report: the pins, each with its note, or else the top findings."""
    settings, (_, boxes) = study.settings, report.contents(study)
    st.subheader("What goes in", anchor=False)
    for place, (pin, box) in enumerate(zip(settings.pins, boxes, strict=False)):
        _pin(study, pin, box, place)
    keeping.undo_any()
    if not settings.pins:
        st.info(
            "Nothing is pinned, so the report takes the top findings. To choose your own and add notes, "
            "press **Pin** beside a finding, rule or chart.",
            icon=":material/keep:",
        )
        st.markdown("\n".join(f"1. {bold(entry.title)} · {plain(entry.badge)}" for entry, *_ in boxes))
    st.caption(
        "The brief comes before these. After them come the item frequencies, the rule network as its page "
        "draws it, and an appendix with the data, ledger, slice and settings."
    )


def _pin(study: Study, pin: Pin, box: Box, place: int) -> None:
    # Keys follow the pin and not its place, so that a note being typed stays with it when it moves.
    key, entry, count = hash(pin.key), box.entry, len(study.settings.pins)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            where = f" &nbsp;:blue-badge[{plain(box.where)}]" if box.where else ""
            st.markdown(bold(entry.title) + where, width="stretch")
            for label, icon, step in ("Up", "arrow_upward", -1), ("Down", "arrow_downward", 1):
                st.button(
                    label,
                    key=f"{label} {key}",
                    icon=f":material/{icon}:",
                    disabled=state.is_read_only() or not 0 <= place + step < count,
                    on_click=lambda step=step: state.keep(state.settings().moved(pin, step)),
                    size="small",
                )
            st.button(
                "Remove",
                key=f"remove {key}",
                icon=":material/close:",
                on_click=state.unpin,
                args=[pin],
                disabled=state.is_read_only(),
                size="small",
            )
        if entry.counted:
            analysis, scope = study.at(pin).scope_of(pin.kind)
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(plain(entry.sentence), width="stretch")
                # A study can be shared, so a list of customers is only downloaded on its own page.
                if analysis.noun != "customer":
                    show.downloads(f"{place + 1}_{pin.kind}", analysis.table(scope, scope.result(pin.kind)))
        else:
            st.warning(f"This cannot be counted in this data. {plain(entry.sentence)}")
        if box.then:
            st.caption(plain(box.then))
        bound(
            st.text_area,
            "Note",
            pin.note,
            lambda note: state.keep(state.settings().pinned(replace(pin, note=note))),
            key=f"note {key}",
            placeholder="Add a note for the reader",
            label_visibility="collapsed",
            height=68,
            disabled=state.is_read_only(),
        )


@st.dialog("Your report", width="large")
def preview(composed: Report) -> None:
    page = composed.to_html()
    with st.container(horizontal=True, vertical_alignment="center"):
        _download("Download the report", page, "report.html")
        st.download_button(
            "Download slides", composed.to_pptx, "report.pptx", icon=":material/slideshow:", on_click="ignore"
        )
        st.caption("For a PDF, open the report in a browser and print it. Its first page is the brief.")
    st.iframe(page, height=640, alt="The report")


@st.dialog("Your settings")
def _save(settings: Settings) -> None:
    _download("Download the settings", settings.to_json(), "basketlens-settings.json")
    st.caption("Apply the file on this page, or give it to the command line with `--settings`.")
    st.code(settings.to_json(), "json", height=320)


def _download(label: str, content: str, name: str) -> None:
    st.download_button(
        label, lambda: content, name, type="primary", icon=":material/download:", on_click="ignore"
    )


def settings_file(settings: Settings) -> None:
    """Save the settings, or apply a saved file. The shell then says what no longer fits."""
    if st.button("Save the settings", icon=":material/save:", width="stretch"):
        _save(settings)
    turn = st.session_state.setdefault("settings turn", 0)
    st.file_uploader(
        "Apply saved settings",
        "json",
        key=f"settings {turn}",
        max_upload_size=MOST_BYTES // 10**6,
        on_change=_arrived,
        args=[turn],
        disabled=state.is_read_only(),
    )
    if problem := st.session_state.pop("settings problem", None):
        st.error(plain(problem), icon=":material/error:")


def _arrived(turn: int) -> None:
    st.session_state["settings turn"] = turn + 1
    if (file := st.session_state[f"settings {turn}"]) is None:
        return
    try:
        state.apply(Settings.from_json(file.read(MOST_BYTES + 1)), f"applying {file.name}")
    except InputError as error:
        st.session_state["settings problem"] = f"{file.name}: {error}"
