"""What one person has chosen: a dataset and its settings. Widgets, the address and saved files edit this."""

import time
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from components import internals
from components.session.datasets import SUPERMARKET
from components.session.memory import last_seen, memory
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.settings import Settings


@dataclass(frozen=True)
class Choice:
    dataset: Dataset
    settings: Settings

    @classmethod
    def of(cls, dataset: Dataset) -> "Choice":
        return cls(dataset, Settings(reading=dataset.reading))


@dataclass
class Session:
    """`pending` becomes `current` only once it has been read, so a bad file or option loses nothing."""

    id: str
    current: Choice = field(default_factory=lambda: Choice.of(SUPERMARKET))
    pending: Choice | None = None
    problem: InputError | None = None
    earlier: dict[str, Choice] = field(default_factory=dict)

    def request(self, choice: Choice | None) -> None:
        """Ask for `choice` to be read on the next run, or with None give up on the pending one."""
        self._reserve(choice)
        self.pending, self.problem = choice, None

    def fail(self, error: InputError) -> None:
        # A copy, because the error's traceback holds the whole file.
        self.problem = InputError(str(error), error.option, error.choices)

    def accept(self, choice: Choice) -> None:
        """New data opens on the tabs that the person is looking at."""
        self.earlier[self.current.dataset.key] = self.current
        self.earlier.pop(choice.dataset.key, None)
        self.current = replace(choice, settings=choice.settings.changed(tabs=self.current.settings.tabs))
        self.request(None)

    def _reserve(self, pending: Choice | None) -> None:
        choices = filter(None, [self.current, pending, *self.earlier.values()])
        sizes = {
            id(part.source): part.uploaded_bytes or 0 for choice in choices for part in choice.dataset.parts
        }
        memory.reserve(self.id, sum(sizes.values()))


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session(internals.session_id())
        last_seen[st.session_state.session.id] = time.monotonic()
    return st.session_state.session


def settings() -> Settings:
    """As they are now. Callbacks ask anew, because several may fire before one run."""
    return session().current.settings


def keep(changed: Settings) -> None:
    session().current = replace(session().current, settings=changed)


def change(**parts: Any) -> None:
    """`Settings.changed`, for all parts but `reading`."""
    keep(settings().changed(**parts))


def reread(**changes: Any) -> None:
    """Read the pending dataset, or else the current one, with other `ReadOptions`."""
    apply((session().pending or session().current).settings.changed(reading=changes))


def apply(settings: Settings) -> None:
    """Take over whole settings, as soon as the dataset has been read with them."""
    session().request(replace(session().pending or session().current, settings=settings))


def use_catalog(catalog: Dataset | None) -> None:
    choice = session().pending or session().current
    session().request(replace(choice, dataset=replace(choice.dataset, catalog=catalog)))
