"""A card for each dataset, with its studies."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

import streamlit as st

from components.library import dialogs
from components.session import choices, datasets, state
from components.session.owners import library
from components.text import bold, plain
from components.widgets import keeping, sources
from mining.cli.hosting import OWNER, Hosting
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.library.index import KeptDataset, KeptStudy
from mining.text.periods import day_words
from mining.text.words import counted, file_size, number


def promise() -> str:
    """Who can see this person's work, and how long it lasts."""
    owner, hosting = state.session().owner, Hosting.from_environment()
    if hosting.keep_nothing:
        return "This server keeps nothing. Your uploads and studies are forgotten soon after you leave."
    if not keeping.is_lasting():
        return (
            "This browser takes no cookies, so your uploads and studies are forgotten soon after you leave."
        )
    if owner == OWNER:
        whose = "In any browser, the address that basketlens prints as it starts leads back here."
    elif "@" in owner:
        whose = f"It belongs to {owner}."
    else:
        whose = f"It belongs to this browser. If its cookies are lost, ask the operator for {owner}."
    days = hosting.keep_days
    limit = f" What you do not open for {number(days)} days is deleted." if days else ""
    return f"Your work is saved at every change, and is private unless you share it. {whose}{limit}"


def every_dataset() -> bool:
    """Draw the person's uploads, then the shared data that they have studies of. Says if there was any."""
    owner = state.session().owner
    studies = sorted(library().studies.of(owner), key=lambda study: study.name.casefold())
    own = {kept.key: kept for kept in library().datasets(owner) if not kept.is_table}
    keys = sorted(own, key=lambda key: own[key].name.casefold())
    keys += sorted({study.data for study in studies} - own.keys())
    for key in keys:
        with st.container(border=True, key=f"card {key}", gap="xsmall"):
            its = [study for study in studies if study.data == key]
            with _row():
                _own(own[key], len(its)) if key in own else _shared(key)
            for study in its:
                _study(study)
            if key in own:
                _files(own[key])
    return bool(keys)


def _own(kept: KeptDataset, studies: int) -> None:
    owner, key, files = kept.owner, kept.key, library().files(kept.key)
    facts = f"{counted(len(files), 'file')}, {file_size(sum(file.size for file in files))}"
    st.markdown(f"{bold(kept.name)} &nbsp;:gray[{plain(facts)}]", width="stretch")
    _new_study(key)
    if _button("Rename", "edit", key):
        dialogs.rename(kept.name, partial(library().rename, owner, key))
    _button("Copy", "content_copy", key, partial(library().copy, owner, key))
    if _button("Delete", "delete", key):
        also = f", and its {'study' if studies == 1 else f'{studies} studies'} with all pins and notes"
        consequence = f"This deletes {kept.name} from the server{also if studies else ''}."
        dialogs.delete(consequence, partial(library().delete, owner, key))


def _shared(key: str) -> None:
    dataset = datasets.shared().get(key)
    name = sources.label(dataset) if dataset else key.removeprefix(datasets.FILE)
    st.markdown(
        f"{bold(name)} &nbsp;:gray[{'shared data' if dataset else 'not on offer now'}]", width="stretch"
    )
    if dataset:
        _new_study(key)


def _new_study(key: str) -> None:
    session = state.session()
    _button("New study", "add", key, lambda: session.open(lambda: choices.fresh(session.owner, key)))


def _study(study: KeptStudy) -> None:
    owner, id, current = study.owner, study.id, state.session().current.kept
    is_open = current is not None and current.id == id
    badges = [":blue-badge[Open now]"] if is_open else []
    badges += [":orange-badge[Shared by link]"] if study.link else []
    used = f":gray[last used {day_words(date.fromtimestamp(study.used))}]"
    with _row():
        st.markdown(
            " &nbsp;".join([":material/subdirectory_arrow_right:", plain(study.name), used, *badges]),
            width="stretch",
        )
        if _button("Open", "folder_open", id):
            sources.open_study(id)
            st.session_state["go to"] = study.page or "findings"
            st.rerun()
        if keeping.is_lasting() and _button("Share", "link", id):
            dialogs.share(id)
        if _button("Rename", "edit", id):
            dialogs.rename(study.name, partial(library().studies.rename, owner, id))
        _button("Copy", "content_copy", id, partial(library().studies.copy, owner, id))
        if _button("Delete", "delete", id):
            consequence = f"This deletes {study.name}, with its pins and notes. Its data stays."
            dialogs.delete(consequence, partial(library().delete, owner, id))


def _files(kept: KeptDataset) -> None:
    """Next month's file joins the dataset here."""
    files = library().files(kept.key)
    panel = st.expander(
        "Add a file", key=f"files {kept.key}", icon=":material/upload_file:", on_change="rerun"
    )
    if not panel.open:
        return
    with panel:
        sources.uploader(
            "Such as next month's, with the same columns. Receipts that are here already count once.",
            take=_extend,
            key=f"add {kept.key}",
            onto=library().dataset(kept),
        )
        for place, file in enumerate(files):
            with _row():
                facts = f"{file_size(file.size)}, added {day_words(date.fromtimestamp(file.added))}"
                st.markdown(f"{plain(file.name)} &nbsp;:gray[{plain(facts)}]", width="stretch")
                if len(files) > 1 and _button("Remove", "close", f"{kept.key} {place}"):
                    consequence = (
                        f"This deletes {file.name} from {kept.name}. Its other files and its studies stay."
                    )
                    dialogs.delete(consequence, partial(library().remove_file, kept.owner, file))


def _extend(longer: Dataset) -> None:
    """Go on in the dataset's latest study, if the files can be read together."""
    session = state.session()
    is_open = session.current.dataset.key == longer.key and not session.current.link
    choice = session.current if is_open else choices.latest(session.owner, longer.key)
    session.request(replace(choice, dataset=replace(longer, attached=choice.dataset.attached)))


def _row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="small")


def _button(label: str, icon: str, key: str, action: Callable[[], None] = lambda: None) -> bool:
    def act() -> None:
        try:
            action()
        except InputError as error:
            state.session().notices.append(str(error))

    return st.button(label, key=f"{label} {key}", icon=f":material/{icon}:", on_click=act, type="tertiary")
