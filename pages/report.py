"""The report: its moves, pins and words, a preview and the downloads. Also the settings file."""

import streamlit as st

from components.report import controls, moves
from components.session import state
from components.session.studies import current
from components.widgets import thresholds
from mining.export.report import compose

study = current()
thresholds.sidebar(study)
contents, files = st.columns([2, 1], gap="medium")
promise = "A brief of one page, to print or as slides. It names no customer."
with files.card("Report", caption=promise, height="content"):
    wanted = st.button("Preview and download", type="primary", icon=":material/description:", width="stretch")
    controls.words(study.settings)
with files.card("For all moves", height="content"):
    moves.assumptions(study)
kept = "Every choice, pin and note, for next month's data."
with files.card("Settings", caption=kept, height="content"):
    controls.settings_file(state.settings())
with contents:
    if study.has_receipts:
        moves.section(study)
    controls.contents(study)
if wanted:
    controls.preview(compose(study))
