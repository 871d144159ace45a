"""The study that one run of a page works on, with its progress bar and its share of the server's memory."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.session.choices import Choice
from components.session.memory import EVERYONE, memory
from components.text import plain
from mining.cli.hosting import Hosting
from mining.core.cache import Cache, Key
from mining.core.job import Job
from mining.study import Study

T = TypeVar("T")

_PATIENCE_SECONDS, _REDRAW_SECONDS = 0.3, 0.05


class RunCache(Cache):
    """The server's memory, as one run uses it. What it has used stays at hand until the run ends."""

    def __init__(self, owner: str, status: DeltaGenerator | None) -> None:
        super().__init__()
        self.owner, self.status, self.shown = owner, status, False
        self.due = time.monotonic() + _PATIENCE_SECONDS

    @property
    def room(self) -> float:
        return memory.room

    def get(self, key: Key) -> Any:
        if key not in self.kept and (value := memory.get((self.owner, *key))) is not None:
            self.kept[key] = value
        return self.kept.get(key)

    def put(self, key: Key, value: Any) -> None:
        memory.put((self.owner, *key), value)
        self.kept[key] = value

    def fetch(self, key: Key, compute: Callable[[], T]) -> T:
        try:
            return super().fetch(key, compute)
        finally:
            self.hide_progress()

    def show_progress(self, stage: str, share: float) -> None:
        """Streamlit ends a superseded run by raising from its next call, which cancels the job."""
        if self.status and time.monotonic() >= self.due:
            self.status.progress(min(share, 1.0), plain(stage))
            self.shown, self.due = True, time.monotonic() + _REDRAW_SECONDS

    def hide_progress(self) -> None:
        if self.status and self.shown:
            self.shown = False
            self.status.empty()


def study_of(choice: Choice, status: DeltaGenerator | None = None) -> Study:
    """Long work shows its progress in `status`. A result past the budget comes at a support that fits."""
    cache = RunCache(next((part.owner for part in choice.dataset.parts if part.owner), EVERYONE), status)
    job = Job(Hosting.from_environment().budget, cache.show_progress)
    study = Study(choice.dataset, choice.settings, job=job, cache=cache)
    study.on_excess = lambda _: None
    return study


def hide_progress(study: Study) -> None:
    """End the bar of work that was not kept, and so has not ended it."""
    assert isinstance(study.cache, RunCache)
    study.cache.hide_progress()


def current() -> Study:
    """The study that the shell made for this run."""
    return st.session_state.study
