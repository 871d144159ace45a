"""The browser's address, which reopens the same study, or the same shared data under the same settings."""

from dataclasses import replace

import streamlit as st

from components.session import choices, datasets, state
from components.session.choices import Choice
from components.session.owners import library
from components.text import plain
from mining.analysis.privacy import names_customers
from mining.errors import InputError
from mining.reading.attached import ATTACHABLE
from mining.settings import Settings


def read() -> str:
    """Ask for what the address names. If that is nothing, ask for the last study and return its page."""
    session, given, studies = state.session(), st.query_params, library().studies
    if "share" in given:
        _read_link(given["share"])
    elif study := studies.get(session.owner, given.get("study", "")):
        session.open(lambda: choices.of_study(study))
    elif "data" in given:
        _read_view()
    elif "study" in given:
        session.warnings.append(
            "This address is for a study that is not in your library. Its owner can share it with you."
        )
    elif last := next(iter(studies.of(session.owner)), None):
        session.open(lambda: choices.of_study(last))
        return last.page
    return ""


def _read_link(link: str) -> None:
    session = state.session()
    if (study := library().studies.behind(link)) is None:
        session.warnings.append(
            "This link has been revoked, or is cut short. Ask the study's owner for a new one."
        )
    elif study.owner == session.owner:
        session.open(lambda: choices.of_study(study))
    elif names_customers(Settings.from_json(study.settings)):
        session.warnings.append("This study looks at single customers, so only its owner can open it.")
    else:
        session.open(lambda: replace(choices.of_study(study), kept=None, link=link))


def _read_view() -> None:
    session, offered, given = state.session(), datasets.shared(), st.query_params
    if given["data"] not in offered:
        session.warnings.append(f"This link is for {plain(given['data'])}, which this server does not offer.")
        return
    dataset, kinds = offered[given["data"]], [kind for kind in ATTACHABLE if kind in given]
    if "view" not in given and not kinds:
        session.open(lambda: choices.latest(session.owner, dataset.key))
        return
    for kind in kinds:
        table = offered.get(given[kind], dataset.attached.get(kind))
        dataset = dataset.attaching(kind, table if given[kind] else None)
    choice = Choice.of(dataset)
    try:
        settings = Settings.from_address(given["view"]) if "view" in given else choice.settings
    except InputError:
        session.warnings.append("This link is damaged, perhaps cut short, so it opens the sample instead.")
        return
    session.request(replace(choice, settings=settings), only_looking=True)


def write() -> None:
    """Nothing about an upload goes into the address but its study's id, which serves only its owner."""
    session = state.session()
    # A study that will not open keeps its address, so that a reload tries it again.
    choice = session.pending if session.pending and session.pending.kept else session.current
    dataset, wanted = choice.dataset, {}
    if choice.link:
        wanted = {"share": choice.link}
    elif not (
        dataset.is_private or names_customers(choice.settings) or choice == Choice.of(datasets.SUPERMARKET)
    ):
        wanted = {"data": dataset.key, "view": choice.settings.to_address()}
        own, used = datasets.own_tables(dataset.key), dataset.attached_keys
        wanted |= {kind: used.get(kind, "") for kind in ATTACHABLE if used.get(kind) != own.get(kind)}
    if choice.kept:
        wanted["study"] = choice.kept.id
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
