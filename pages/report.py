"""The report: its pins and words, a preview and the download. Also saves and applies the settings file."""

import streamlit as st

from components import surveys
from components.report import controls as report_controls
from components.view import current
from mining.core.job import Job
from mining.export.report import Report, compose

view = current()
settings, source = view.settings, view.source


def count(job: Job) -> Report:
    survey = surveys.so_far(view) if settings.pins else surveys.with_triples(view)
    return compose(
        view.reading,
        settings.unworded(),
        source.name,
        credit=source.credit,
        baskets=view.baskets,
        survey=survey,
        rules=rules,
        job=job,
    )


contents, files = st.columns([2, 1], gap="large")
promise = "One file that opens offline. It holds no receipts or customer ids."
with files.card("Report", caption=promise, height="content"):
    wanted = st.button("Preview and download", type="primary", icon=":material/description:", width="stretch")
kept = "Reading options, slice, thresholds, pins and notes, for next month's data."
with files.card("Settings", caption=kept, height="content"):
    report_controls.settings_file(settings)
with contents:
    report_controls.words(settings)
    rules = view.rules()
    report = view.cached("report", settings.unworded(), source.name, compute=count).worded(settings)
    report_controls.contents(report)
if wanted:
    report_controls.preview(report)
