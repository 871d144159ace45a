"""Editing the report's words and pins, and the settings file.

Downloads stand in dialogs. A note is sent when its box is left, and a download button that was clicked
straight from the box would be served before the note had arrived.
"""

from dataclasses import replace

import streamlit as st

from components.session import state
from components.widgets.bound import bound
from components.widgets.text import bold, plain
from mining.errors import InputError
from mining.export.entries import Entry
from mining.export.report import TITLE, Report
from mining.settings import MOST_BYTES, Pin, Settings


def words(settings: Settings) -> None:
    bound(st.text_input, "Title", settings.title, lambda title: state.update(title=title), placeholder=TITLE)
    bound(
        st.text_area,
        "Opening words",
        settings.notes,
        lambda notes: state.update(notes=notes),
        placeholder="What should the reader take away?",
    )


def contents(report: Report) -> None:
    """What goes into the report: the pins, each with its note, or else the top findings."""
    settings = report.settings
    st.subheader("What goes in", anchor=False)
    for place, (pin, entry) in enumerate(zip(settings.pins, report.entries, strict=False)):
        _pin(pin, entry, place, len(settings.pins))
    if not settings.pins:
        st.info(
            "Nothing is pinned, so the report takes the top findings. To choose your own and add notes, "
            "press **Pin** on the Findings, Rules or Compare page.",
            icon=":material/keep:",
        )
        st.markdown("\n".join(f"1. {bold(entry.title)} · {plain(entry.badge)}" for entry in report.entries))
    st.caption(
        "Headline numbers come before these. After them come the item frequencies, the rule network at the "
        "sidebar's thresholds, and the data, ledger, slice and settings behind it all."
    )


def _pin(pin: Pin, entry: Entry, place: int, count: int) -> None:
    # Keys follow the pin and not its place, so that a note being typed stays with it when it moves.
    key = repr(pin.key)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"{bold(entry.title)} &nbsp;:blue-badge[{pin.kind}]", width="stretch")
            for label, icon, step in ("Up", "arrow_upward", -1), ("Down", "arrow_downward", 1):
                st.button(
                    label,
                    key=f"{label} {key}",
                    icon=f":material/{icon}:",
                    disabled=not 0 <= place + step < count,
                    on_click=lambda step=step: state.update(pins=_now().moved(pin, step).pins),
                    size="small",
                )
            st.button(
                "Remove",
                key=f"remove {key}",
                icon=":material/close:",
                on_click=lambda: state.update(pins=_now().unpinned(pin).pins),
                size="small",
            )
        if entry.counted:
            st.markdown(plain(entry.sentence))
        else:
            st.warning(f"This cannot be counted in this data. {plain(entry.sentence)}")
        bound(
            st.text_area,
            "Note",
            pin.note,
            lambda note: state.update(pins=_now().pinned(replace(pin, note=note)).pins),
            key=f"note {key}",
            placeholder="Add a note for the reader",
            label_visibility="collapsed",
            height=68,
        )


@st.dialog("Your report", width="large")
def preview(report: Report) -> None:
    page = report.to_html()
    with st.container(horizontal=True, vertical_alignment="center"):
        _download("Download the report", page, "report.html")
        st.caption("For a PDF, open the file in a browser and print it.")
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
    )
    if problem := st.session_state.pop("settings problem", None):
        st.error(plain(problem), icon=":material/error:")


def _arrived(turn: int) -> None:
    st.session_state["settings turn"] = turn + 1
    if (file := st.session_state[f"settings {turn}"]) is None:
        return
    try:
        state.apply(Settings.from_json(file.read(MOST_BYTES + 1)))
    except InputError as error:
        st.session_state["settings problem"] = f"{file.name}: {error}"


def _now() -> Settings:
    return state.session().current.settings
