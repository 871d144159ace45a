"""The half of a study that analyses see: baskets, thresholds and rules, each derived once."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from inspect import signature
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar

import polars as pl
from pydantic import BeforeValidator, PlainSerializer

from mining.analysis.derived import SHOPPER, SPEND, TRIP, coded, column_for, named_in
from mining.analysis.missions.names import renamed
from mining.analysis.overview.totals import item_frequencies
from mining.analysis.segments.columns import derive
from mining.baskets import Baskets
from mining.core.cache import Cache, Key
from mining.core.job import Job
from mining.core.options import option, options
from mining.errors import InputError, TooManyPatterns
from mining.library.datasets import Dataset, Mined
from mining.reading import Reading, ReadOptions
from mining.slices import Slice
from mining.text.rules import support_words
from mining.text.words import counted
from mining.thresholds import Thresholds

if TYPE_CHECKING:
    from mining.analysis.exploration.adjusted import Adjuster
    from mining.analysis.missions.kinds import Kinds
    from mining.itemsets import Itemsets
    from mining.rules import Rules

T = TypeVar("T")

# A rule or itemset takes some 200 bytes. The rest is for the search, its filtered copies and the baskets.
_BYTES_A_PATTERN = 800
_Names = Annotated[
    tuple[tuple[str, str], ...],
    BeforeValidator(lambda given: sorted(given.items()) if isinstance(given, Mapping) else given),
    PlainSerializer(dict, when_used="json"),
]


@options
class Basics:
    """The settings that do not belong to any one analysis."""

    reading: ReadOptions = option(ReadOptions(), "How the data is read.")
    level: str | None = option(None, "Count a category level, such as aisle, instead of products.")
    slice: Slice = option(Slice(), "Which baskets count.")
    thresholds: Thresholds | None = option(None, "What a rule must satisfy, or else chosen from the data.")
    algorithm: str = option("auto", "The mining algorithm.")
    trip_names: _Names = option((), "Other names for kinds of trip, each after the name that it replaces.")

    def only(self, *parts: str, **changes: Any) -> Self:
        """The settings that choose the baskets, and these parts. All else is at its default."""
        kept = {part: getattr(self, part) for part in ("reading", "level", "slice", "trip_names", *parts)}
        return type(self)(**kept | changes)


class Scope:
    """A step that is kept sees only what its key is made of, so a key can never miss a setting."""

    settings: Basics
    # Thresholds to use where the settings have none, in place of choosing them from the data.
    usual_thresholds: Thresholds | None = None
    # If set, a result past the budget is mined at a support that fits, and this is told so.
    on_excess: Callable[[str], object] | None = None

    def __init__(self, dataset: Dataset, settings: Basics, job: Job, cache: Cache) -> None:
        self.dataset, self.settings, self.job, self.cache = dataset, settings, job, cache
        self._versions = dataset.versions
        # The derived columns that the baskets have. They stay when the settings that named them are left out.
        self._derived = named_in(settings)

    def under(self, settings: Basics) -> Self:
        """The same data under other settings. What has been computed is shared."""
        other = copy(self)
        other.settings, other._derived = settings, self._derived | named_in(settings)
        return other

    def describing(self, *columns: str) -> Self:
        """The same, with these of the `DERIVED` columns too, as far as the data allows them."""
        other = copy(self)
        other._derived = self._derived.union(columns)
        return other

    def chosen(self, kind: type[T]) -> T:
        """The part of the settings that has this class."""
        return next(part for part in vars(self.settings).values() if type(part) is kind)

    @property
    def opened(self) -> Any:
        """What `Dataset.open` gives."""
        reading = self.settings.reading
        return self.cache.fetch((self._versions, reading), lambda: self.dataset.open(reading, self.job))

    def attached(self, kind: str) -> pl.DataFrame | None:
        """A table of the dataset, such as its "promotions", with every column as an `Enum` of text."""
        if kind not in self.dataset.attached:
            return None
        reading = self.settings.reading
        return self.cache.fetch(self._key_of_all(kind), lambda: self.dataset.table(kind, reading, self.job))

    @property
    def has_receipts(self) -> bool:
        return isinstance(self.opened, Reading | Baskets)

    @property
    def whole(self) -> Baskets:
        """The baskets as they were read, with any derived column that has been asked for."""
        baskets, columns = self._as_read, dict[str, pl.Series]()
        if self._derived & {SPEND, SHOPPER}:
            columns |= self.cache.fetch(self._key_of_all(derive), lambda: derive(baskets))
        if TRIP in self._derived and (kinds := self.kinds).names:
            columns[TRIP] = coded(kinds.numbers, renamed(kinds.names, self.settings.trip_names))
        named = {column_for(kind, baskets): column for kind, column in columns.items()}
        return baskets.described(named) if named else baskets

    @property
    def kinds(self) -> "Kinds":
        """The kinds of trip. They are those of all baskets, at any level."""
        from mining.analysis.missions.kinds import find_kinds

        return self.cache.fetch(self._key_of_all(TRIP), lambda: find_kinds(self._as_read, self.job))

    @property
    def knows_kinds(self) -> bool:
        """Whether some have been found already."""
        return bool(kinds := self.cache.get(self._key_of_all(TRIP))) and bool(kinds.names)

    def _key_of_all(self, what: Hashable) -> Key:
        return self._versions, self.settings.reading, what

    @property
    def _as_read(self) -> Baskets:
        if not self.has_receipts:
            raise InputError(
                "This needs the receipts, read on this machine, and the data has only their itemsets."
            )
        return opened.baskets if isinstance(opened := self.opened, Reading) else opened

    @property
    def unsliced(self) -> Self:
        return self.under(self.settings.only(slice=Slice()))

    @property
    def baskets(self) -> Baskets:
        """The baskets in the slice, at the chosen level."""
        if self.settings.slice != Slice():
            return self.derived(_sliced)
        return self.derived(_rolled_up) if self.settings.level else self.whole

    @property
    def assortment(self) -> Baskets:
        """What choices are checked against: all baskets at the chosen level, or else just their items."""
        if self.has_receipts:
            return self.unsliced.baskets
        return Baskets(Baskets.from_lists([]).rows, self.opened.catalog)

    @property
    def n(self) -> int:
        return len(self.baskets) if self.has_receipts else self.opened.n

    @property
    def frequencies(self) -> pl.DataFrame:
        return self.of_baskets(item_frequencies) if self.has_receipts else self.opened.frequencies

    @property
    def thresholds(self) -> Thresholds:
        """Those of the settings, or else starting values that suit the data."""
        if self.settings.thresholds or not self.has_receipts:
            return self.settings.thresholds or self.opened.thresholds
        return self.usual_thresholds or self.derived(_first_thresholds)

    @property
    def adjuster(self) -> "Adjuster":
        """What gives some rules of these baskets their adjusted lift."""
        from mining.analysis.exploration.adjusted import Adjuster

        return self.of_baskets(Adjuster)

    @property
    def budget(self) -> int:
        """The most itemsets or rules in one result: the job's budget, or fewer where memory is short."""
        return max(int(min(self.job.budget, self.cache.room / _BYTES_A_PATTERN)), 1)

    def mine(self, what: str, thresholds: Thresholds, kind: str | None, job: Job) -> Any:
        """Mine "rules" or "itemsets", and keep nothing. With no `kind`, the algorithm's usual one."""
        from mining import itemsets, rules
        from mining.algorithms import usual_kind

        job = job.twin(budget=min(job.budget, self.budget))
        if isinstance(self.opened, Mined):
            return getattr(self.opened, what)(thresholds, kind=kind, job=job)
        miner = rules.mine_rules if what == "rules" else itemsets.mine_itemsets
        algorithm = self.settings.algorithm
        return miner(
            self.baskets, thresholds, algorithm=algorithm, kind=kind or usual_kind(algorithm), job=job
        )

    def rules(self, kind: str | None = None) -> "Rules":
        return self._patterns("rules", self.thresholds, kind)

    def itemsets(self, kind: str | None = None) -> "Itemsets":
        return self._patterns("itemsets", self.thresholds.of_itemsets(), kind)

    def key(self, *parts: Hashable) -> Key:
        """Tells this data, level and slice, with `parts`, from all others."""
        settings = self.settings
        columns = self._derived, settings.trip_names if TRIP in self._derived else ()
        return self._versions, settings.reading, settings.level, settings.slice, columns, *parts

    def of_baskets(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(baskets, *arguments)`, kept. It gets the job too, if it takes one."""

        def compute() -> T:
            job = {"job": self.job} if "job" in signature(function).parameters else {}
            return function(self.baskets, *arguments, **job)

        return self.cache.fetch(self.key(function, *arguments), compute)

    def derived(self, step: Callable[..., T], *arguments: Hashable) -> T:
        """`step(scope, *arguments)`, kept, for a step that builds on others."""
        key = self.key(step, *arguments)
        return self.cache.fetch(key, lambda: step(self.under(self.settings.only()), *arguments))

    def known(self, step: Callable[..., T], *arguments: Hashable) -> T | None:
        """What `of_baskets` or `derived` already holds."""
        return self.cache.get(self.key(step, *arguments))

    def at_thresholds(self, step: Callable[..., T], thresholds: Thresholds, *arguments: Hashable) -> T:
        """`derived`, for a result with `covers` and `filter`. A tighter one is cut from the last computed."""
        key = self.key(step, self.settings.algorithm, *arguments)

        def compute() -> T:
            if (last := self.cache.get(key)) is not None and last.covers(thresholds):
                return last.filter(thresholds)
            result = step(self.under(self.settings.only("algorithm", thresholds=thresholds)), *arguments)
            self.cache.put(key, result)
            return result

        return self.cache.fetch((*key, thresholds), compute)

    def _patterns(self, what: str, wanted: Thresholds, kind: str | None) -> Any:
        found = self.at_thresholds(_mined, wanted, what, kind)
        count = found.thresholds.least_count(found.n)
        if self.on_excess and count > wanted.least_count(found.n):
            fits = f"This is the complete result at a support that fits: {support_words(count, found.n)}. "
            self.on_excess(
                f"These settings give more than {self.budget:,} itemsets or rules, so none in fewer than "
                f"{counted(count, 'basket')} was searched. {fits if len(found) else ''}"
                "A lower maximum length reaches rarer ones."
            )
        return found


def _rolled_up(scope: Scope) -> Baskets:
    return scope.whole.roll_up(scope.settings.level)


def _sliced(scope: Scope) -> Baskets:
    if not len(baskets := scope.unsliced.baskets.where(scope.settings.slice)):
        raise InputError(scope.settings.slice.why_empty(scope.whole))
    return baskets


def _first_thresholds(scope: Scope) -> Thresholds:
    from mining.analysis.exploration.start import first_thresholds

    return first_thresholds(scope.adjuster, scope.job)


def _mined(scope: Scope, what: str, kind: str | None) -> Any:
    try:
        return scope.mine(what, scope.thresholds, kind, scope.job)
    except TooManyPatterns as error:
        if scope.on_excess is None:
            raise
        return scope.mine(what, scope.thresholds.changed(min_count=error.min_count), kind, scope.job)
