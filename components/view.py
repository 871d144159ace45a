"""The data as this person now sees it, and the results that follow from it, each computed once."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import mining
from components.session import state
from components.session.datasets import Source
from components.session.memory import EVERYONE, memory
from components.widgets.text import plain
from mining import saved
from mining.analysis.overview.totals import item_frequencies
from mining.baskets import Baskets
from mining.cli.hosting import Hosting
from mining.core.job import Job
from mining.errors import InputError, TooManyPatterns
from mining.itemsets import Itemsets
from mining.reading import Reading, read
from mining.rules import Rules
from mining.saved.opened import Saved
from mining.search.budget import NoCountFits
from mining.settings import Settings
from mining.text.words import counted, percent
from mining.thresholds import Thresholds

T = TypeVar("T")

_PATIENCE_SECONDS = 0.3


@dataclass
class View:
    """One is made for each run. Progress shows in `status`, and a result cut to the budget in `notice`."""

    choice: state.Choice
    status: DeltaGenerator
    notice: DeltaGenerator
    _results: dict[tuple[Hashable, ...], Any] = field(default_factory=dict)

    @property
    def source(self) -> Source:
        return self.choice.source

    @property
    def settings(self) -> Settings:
        return self.choice.settings

    @property
    def opened(self) -> Reading | Saved:
        """What the source holds: receipts, or itemsets that were mined earlier."""

        def compute(job: Job) -> Reading | Saved:
            if saved.is_saved(content := self.source.open()):
                return saved.load(content, job)
            catalog = self.source.catalog.open() if self.source.catalog else None
            options = replace(self.settings.reading, **Hosting.from_environment().limits)
            return read(content, options, job, catalog=catalog)

        return self._kept(self._data_key, compute)

    @property
    def has_receipts(self) -> bool:
        return isinstance(self.opened, Reading)

    @property
    def reading(self) -> Reading:
        if isinstance(opened := self.opened, Saved):
            raise InputError(f"This view needs receipts. {saved.NO_RECEIPTS}")
        return opened

    @property
    def catalog(self) -> pl.DataFrame:
        return opened.catalog if isinstance(opened := self.opened, Saved) else self.all_baskets.catalog

    @property
    def all_baskets(self) -> Baskets:
        """The baskets at the chosen level, before the slice."""
        if not (level := self.settings.level):
            return self.reading.baskets
        return self._kept((*self._data_key, level), lambda _: self.reading.baskets.roll_up(level))

    @property
    def baskets(self) -> Baskets:
        """The baskets in the slice, at the chosen level."""
        if self.settings.slice == mining.Slice():
            return self.all_baskets
        return self.cached("baskets", compute=lambda _: self.all_baskets.where(self.settings.slice))

    @property
    def n(self) -> int:
        return opened.n if isinstance(opened := self.opened, Saved) else len(self.baskets)

    @property
    def frequencies(self) -> pl.DataFrame:
        if isinstance(opened := self.opened, Saved):
            return opened.frequencies
        return self.cached("frequencies", compute=lambda _: item_frequencies(self.baskets))

    @property
    def thresholds(self) -> Thresholds:
        """The person's own, or else starting values that suit the data."""
        if self.settings.thresholds:
            return self.settings.thresholds
        if isinstance(opened := self.opened, Saved):
            return opened.thresholds
        return self.cached("start", compute=lambda job: mining.starting_thresholds(self.baskets, job))

    def rules(self, **changes: Any) -> Rules:
        """The rules at the sidebar's thresholds, with `changes` to them."""
        return self._patterns("rules", "frequent", self.thresholds.changed(**changes))

    def itemsets(self, kind: str = "frequent", **changes: Any) -> Itemsets:
        return self._patterns("itemsets", kind, self.thresholds.changed(**changes))

    def cached(self, name: str, *key: Hashable, compute: Callable[[Job], T]) -> T:
        """`compute(job)`, kept for this data, level and slice. `key` must hold all else that it rests on."""
        return self._kept(self._key(name, *key), compute)

    def peek(self, name: str, *key: Hashable) -> Any:
        """What `cached` already holds, or None."""
        return memory.get(self._key(name, *key))

    def job(self) -> Job:
        """A job that shows its progress after a moment, and stops when this run is superseded."""
        due = time.monotonic() + _PATIENCE_SECONDS

        def show(stage: str, share: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                # Streamlit ends a superseded run by raising from its next call, which cancels the job.
                self.status.progress(min(share, 1.0), plain(stage))
                due = time.monotonic() + 0.05

        return Job(Hosting.from_environment().budget, show)

    def let_go(self) -> None:
        """End the run, after which only the bounded memory keeps results."""
        self._results.clear()

    def _patterns(self, what: str, kind: str, wanted: Thresholds) -> Any:
        """Filter the loosest result so far if it covers `wanted`, and otherwise mine."""
        slot = self._key(what, kind, self.settings.algorithm)
        if isinstance(opened := self.opened, Saved):
            mine = partial(getattr(opened, what), kind=kind)
        else:
            miner = getattr(mining, f"mine_{what}")
            mine = partial(miner, self.baskets, kind=kind, algorithm=self.settings.algorithm)

        def compute(job: Job) -> tuple[Any, str]:
            loosest = memory.get(slot)
            if loosest is not None and loosest.covers(wanted):
                return loosest.filter(wanted), ""
            try:
                result, excess = mine(wanted, job=job), ""
            except NoCountFits:
                raise
            except TooManyPatterns as error:
                result = mine(wanted, min_count=error.min_count, job=self.job())
                excess = (
                    f"These settings give more than {error.budget:,} {error.what}. "
                    "This is the complete result at a support that fits: "
                    f"{percent(error.min_count / self.n)}, or {counted(error.min_count, 'basket')}."
                )
            memory.put(slot, result)
            return result, excess

        result, excess = self._kept((*slot, wanted), compute)
        if excess:
            self.notice.warning(excess, icon=":material/filter_alt:")
        return result

    @cached_property
    def _data_key(self) -> tuple[Hashable, ...]:
        owner = state.session().id if self.source.is_private else EVERYONE
        return owner, tuple((part.key, part.version()) for part in self.source.parts), self.settings.reading

    def _key(self, *key: Hashable) -> tuple[Hashable, ...]:
        return *self._data_key, self.settings.level, self.settings.slice, *key

    def _kept(self, key: tuple[Hashable, ...], compute: Callable[[Job], T]) -> T:
        result = self._results.get(key)
        if result is None and (result := memory.get(key)) is None:
            try:
                result = compute(self.job())
            except Exception:
                self.status.empty()
                raise
            memory.put(key, result)
            self.status.empty()
        self._results[key] = result
        return result


def current() -> View:
    """The view that the shell made for this run."""
    return st.session_state.view
