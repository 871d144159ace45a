"""What one person has chosen: a source and its settings. Widgets, the URL and saved files all edit this."""

import json
import time
from dataclasses import dataclass, field, replace
from typing import Any

import pydantic
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.session import datasets as sources
from components.session.datasets import Source
from components.session.memory import memory
from components.shell.server import last_seen
from components.widgets.text import plain
from mining.errors import InputError
from mining.settings import Settings

_SETTINGS = pydantic.TypeAdapter(Settings)
_WIDGETS = pydantic.TypeAdapter(dict[str, bool | int | float | str | list[int] | list[str] | None])


@dataclass(frozen=True)
class Choice:
    source: Source
    settings: Settings

    @classmethod
    def of(cls, source: Source) -> "Choice":
        return cls(source, Settings(reading=source.reading))


@dataclass
class Session:
    """`pending` becomes `current` only once it has been read, so a bad file or option loses nothing."""

    id: str
    current: Choice = field(default_factory=lambda: Choice.of(sources.SUPERMARKET))
    pending: Choice | None = None
    problem: InputError | None = None
    earlier: dict[str, Choice] = field(default_factory=dict)
    touched: set[str] = field(default_factory=set)  # The keys of pages' own widgets that go into the URL.

    def request(self, choice: Choice | None) -> None:
        """Ask for `choice` to be read on the next run, or with None give up on the pending one."""
        self._reserve(choice)
        self.pending, self.problem = choice, None

    def fail(self, error: InputError) -> None:
        # A copy, because the error's traceback holds the whole file.
        self.problem = InputError(str(error), error.option, error.choices)

    def accept(self, choice: Choice) -> None:
        self.earlier[self.current.source.key] = self.current
        self.earlier.pop(choice.source.key, None)
        self.current = choice
        self.request(None)

    def _reserve(self, pending: Choice | None) -> None:
        choices = filter(None, [self.current, pending, *self.earlier.values()])
        sizes = {
            id(part.open): part.uploaded_bytes or 0 for choice in choices for part in choice.source.parts
        }
        memory.reserve(self.id, sum(sizes.values()))


def session() -> Session:
    if "session" not in st.session_state:
        context = get_script_run_ctx()
        assert context is not None
        last_seen[context.session_id] = time.monotonic()
        st.session_state.session = Session(context.session_id)
        _read_url(st.session_state.session)
    return st.session_state.session


def update(**changes: Any) -> None:
    """Change fields of the current `Settings`. For `reading`, use `reread`."""
    state = session()
    state.current = replace(state.current, settings=replace(state.current.settings, **changes))


def reread(**changes: Any) -> None:
    """Read the pending source, or else the current one, with other `ReadOptions`."""
    choice = session().pending or session().current
    apply(replace(choice.settings, reading=replace(choice.settings.reading, **changes)))


def apply(settings: Settings) -> None:
    """Take over whole settings, as soon as the source has been read with them."""
    session().request(replace(session().pending or session().current, settings=settings))


def use_catalog(catalog: Source | None) -> None:
    choice = session().pending or session().current
    session().request(replace(choice, source=replace(choice.source, catalog=catalog)))


def write_url() -> None:
    """Keep the address such that it reopens this view. Nothing about an upload goes into it."""
    source, settings = session().current.source, session().current.settings
    view = _SETTINGS.dump_json(settings, exclude={"pins", "title", "notes"}, exclude_defaults=True).decode()
    widgets = {key: st.session_state[key] for key in sorted(session().touched) if key in st.session_state}
    wanted = {
        "data": source.key,
        "catalog": source.catalog and source.catalog.key,
        "view": view,
        "with": widgets and json.dumps(widgets, separators=(",", ":"), ensure_ascii=False),
    }
    untouched = session().current == Choice.of(sources.SUPERMARKET) and not widgets
    for name, value in wanted.items():
        if source.is_private or untouched or not value:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != value:
            st.query_params[name] = value


def _read_url(fresh: Session) -> None:
    offered, given = sources.shared(), st.query_params
    if "data" not in given:
        return
    if (source := offered.get(given["data"])) is None:
        st.warning(f"This link is for {plain(given['data'])}, which this server does not offer.")
        return
    source = replace(source, catalog=offered.get(given.get("catalog", ""), source.catalog))
    try:
        settings = _SETTINGS.validate_json(given["view"]) if "view" in given else Choice.of(source).settings
        widgets = _WIDGETS.validate_json(given.get("with", "{}"))
    except (pydantic.ValidationError, InputError):
        st.warning("This link is damaged, perhaps cut short, so it opens the sample instead.")
        return
    fresh.pending, fresh.touched = Choice(source, settings), set(widgets) - set(st.session_state)
    st.session_state.update({key: widgets[key] for key in fresh.touched})
