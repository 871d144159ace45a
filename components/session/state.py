"""What one person has chosen: a dataset and its settings. Widgets, the address and saved files edit this."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from secrets import token_hex
from threading import RLock
from typing import Any

import streamlit as st

from components import internals
from components.session import datasets, owners, saving
from components.session.choices import Choice
from components.session.memory import Visit, memory, visits
from components.session.merging import merged
from components.session.owners import library
from mining.analysis.privacy import names_customers
from mining.errors import InputError
from mining.library.datasets import Dataset
from mining.library.index import Step
from mining.settings import Pin, Settings

READ_ONLY = "This study is shared with you to look at. Only its owner can change it."
_VISIT_SECONDS = 60


@dataclass
class Session:
    """`pending` becomes `current` only once it has been read, so a bad file or option loses nothing."""

    id: str
    owner: str
    current: Choice = field(default_factory=lambda: Choice.of(datasets.SUPERMARKET))
    pending: Choice | None = None
    problem: InputError | None = None
    unsaved: str = ""  # Why the last change is not in the library.
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # Markdown, shown until a page has been drawn whole.
    can_undo: bool = False  # Whether the study's latest step was taken in this tab.
    _unsaved_steps: list[tuple[str, str, str]] = field(default_factory=list)
    _step: str = ""  # What to call `pending`, if it can be undone.
    _only_looking: bool = False  # Whether `pending` is to become a study only once it is changed.
    # A superseded run may still be at work when the next one starts.
    _lock: RLock = field(default_factory=RLock)

    def request(self, choice: Choice | None, step: str = "", only_looking: bool = False) -> None:
        """Ask for `choice` to be read on the next run, or with None give up on the pending one."""
        with self._lock:
            wanted = datasets.arrivals(choice.dataset) if choice else []
            memory.reserve(self.id, _uploaded_bytes(choice) if choice else 0)
            # Streamlit holds on to old widgets, and so to whatever their callbacks can reach.
            for part in datasets.arrivals(self.pending.dataset) if self.pending else []:
                if not any(part.uploads is other.uploads for other in wanted):
                    part.uploads.clear()
            self.pending, self.problem, self._step, self._only_looking = choice, None, step, only_looking

    def open(self, find: Callable[[], Choice], only_looking: bool = False) -> None:
        """Request what `find` gives, or else say why it gives nothing."""
        try:
            self.request(find(), only_looking=only_looking)
        except InputError as error:
            self.notices.append(str(error))

    def fail(self, error: InputError) -> None:
        # A copy, because the error's traceback holds the whole file.
        self.problem = InputError(str(error), error.option, error.choices)

    def accept(self, asked: Choice, settings: Settings, opened: Any) -> None:
        """Keep what has been read, and go on with it, on the tabs that the person is looking at."""
        with self._lock:
            if self.pending is not asked:
                return
            earlier, step, create = self.current, self._step, not self._only_looking
            stays = asked.dataset.key == earlier.dataset.key and _id(asked) == _id(earlier)
            if self.unsaved and not stays and _words(earlier.settings) != _words(_last_saved(earlier)):
                raise InputError(f"The open study must be saved first. {self.unsaved}")
            memory.reserve(self.id, 0)  # A library in memory accounts for the same bytes itself.
            try:
                dataset = datasets.kept(asked.dataset, settings.reading, opened)
            except InputError:
                memory.reserve(self.id, _uploaded_bytes(asked))
                raise
            self.request(None)
            self.can_undo &= stays
            chosen = replace(asked, dataset=dataset, settings=settings.changed(tabs=earlier.settings.tabs))
            self.change(chosen, step, create)

    def change(self, choice: Choice, step: str = "", create: bool = True) -> None:
        """Go on with `choice`, and save it. With the name of a `step`, the change can be undone."""
        with self._lock:
            if step:
                self._unsaved_steps.append((step, self.current.settings.to_json(), choice.settings.to_json()))
            self.current = choice
            try:
                with library().index.transaction():
                    saved, notice = saving.saved(self.owner, choice, create)
                    for taken in self._unsaved_steps:
                        if saved.kept:
                            library().studies.add_step(saved.kept, *taken)
                            self.can_undo = True
            except saving.Gone as error:
                saved, notice = Choice.of(datasets.SUPERMARKET), str(error)
                memory.release(self.owner)
            except InputError as error:
                self.unsaved = str(error)
                return
            self.current, self.unsaved, self._unsaved_steps = saved, "", []
            self.notices += filter(None, [notice])

    def catch_up(self) -> None:
        """Take in what has happened in other tabs, and try again to save what could not be."""
        with self._lock:
            self.change(self.current, create=bool(self.unsaved))

    def note_page(self, page: str | None) -> None:
        """Remember where this person is, for their next visit."""
        if not (kept := self.current.kept):
            return
        page = page or kept.page
        if (kept.id, page) != library().studies.place_of(
            self.owner
        ) or time.time() > kept.used + _VISIT_SECONDS:
            with suppress(InputError):
                library().studies.visit(kept, page)


def _id(choice: Choice) -> str | None:
    return choice.kept.id if choice.kept else None


def _uploaded_bytes(choice: Choice) -> int:
    return sum(len(file.data) for part in datasets.arrivals(choice.dataset) for file in part.uploads)


def _last_saved(choice: Choice) -> Settings:
    return Settings.from_json(choice.kept.settings) if choice.kept else Settings()


def _words(settings: Settings) -> tuple[Any, ...]:
    """What someone wrote, as opposed to how they look at the data."""
    return settings.pins, settings.title, settings.notes


def begin(person: str | None) -> bool:
    """Make sure of a session for whoever is there, and say whether it is new."""
    cookies, id = dict(st.context.cookies), internals.session_id()
    owner, known = owners.owner_of(person, cookies), st.session_state.get("session")
    if owner is None:
        owner = (
            known.owner
            if known and known.owner.startswith(owners.VISITOR)
            else owners.VISITOR + token_hex(12)
        )
    if is_new := known is None or known.owner != owner:
        st.session_state.session = Session(id, owner)
    visits[id] = Visit(session().owner, owners.secret_in(cookies), time.monotonic())
    return is_new


def session() -> Session:
    return st.session_state.session


def settings() -> Settings:
    """As they are now. Callbacks ask anew, because several may fire before one run."""
    return session().current.settings


def is_read_only() -> bool:
    return bool(session().current.link)


def keep(changed: Settings, step: str = "") -> None:
    """Save other settings. A guest may look at a study another way, but that is theirs and not saved."""
    now = settings()
    if is_read_only() and _words(changed) != _words(now):
        session().notices.append(READ_ONLY)
    elif is_read_only() and names_customers(changed):
        session().notices.append("Only the study's owner can look at single customers.")
    elif changed != now:
        session().change(replace(session().current, settings=changed), step)


def change(**parts: Any) -> None:
    """`Settings.changed`, for all parts but `reading`."""
    keep(settings().changed(**parts))


def unpin(pin: Pin) -> None:
    keep(settings().unpinned(pin), "unpinning")


def steps() -> list[Step]:
    """What can be undone, the latest first."""
    kept = session().current.kept
    return library().studies.steps(kept) if kept else []


def undo(step: Step) -> None:
    """Take a step back. Whatever has been changed since stays as it is."""
    visit = session()
    restored, _ = merged(Settings.from_json(step.later), Settings.from_json(step.earlier), settings())
    visit.change(replace(visit.current, settings=restored))
    if not visit.unsaved:
        library().studies.drop_step(step)
        visit.can_undo = False


def reread(**changes: Any) -> None:
    """Read the pending dataset, or else the current one, with other `ReadOptions`."""
    apply((session().pending or session().current).settings.changed(reading=changes))


def apply(settings: Settings, step: str = "") -> None:
    """Take over whole settings, as soon as the dataset has been read with them."""
    _ask(replace(session().pending or session().current, settings=settings), step)


def attach(kind: str, table: Dataset | None) -> None:
    """Go on with another table of this kind, or none. What was said of the last one's format is dropped."""
    choice = session().pending or session().current
    own = [name for name in vars(choice.settings.reading) if name.startswith(f"{kind}_")]
    settings = choice.settings.changed(reading=dict.fromkeys(own))
    _ask(replace(choice, dataset=choice.dataset.attaching(kind, table), settings=settings))


def _ask(choice: Choice, step: str = "") -> None:
    if choice.link:
        session().notices.append(READ_ONLY)
    else:
        session().request(choice, step)
