"""A dataset: something to read, under a name, with the tables that are attached to it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

import polars as pl

from mining.baskets import Baskets
from mining.core.job import Job
from mining.errors import InputError
from mining.reading import Reading, ReadOptions, read
from mining.reading.attached import ATTACHABLE, attached_frame
from mining.text.words import listed

READ_WITH_SALES = ("catalog", "customers")  # Any other table is read when an analysis asks for it.


@runtime_checkable
class Mined(Protocol):
    """Data that gives itemsets and rules but no receipts: saved itemsets, or baskets on a cluster."""

    @property
    def catalog(self) -> pl.DataFrame: ...

    def itemsets(self, thresholds: Any, /, *, kind: str | None, job: Job) -> Any: ...

    def rules(self, thresholds: Any, /, *, kind: str | None, job: Job) -> Any: ...


@dataclass(frozen=True)
class Dataset:
    """`key` names it in lists and addresses. `version()` changes whenever what `source()` gives does."""

    key: str
    name: str
    source: Callable[[], Any]
    version: Callable[[], Hashable] = lambda: None
    credit: str = ""
    # The options that it is read with until someone changes them, and those that nobody may.
    reading: ReadOptions = field(default_factory=ReadOptions)
    limits: Mapping[str, int] = field(default_factory=dict)
    owner: str = ""  # Of an upload. Data with none is everyone's.
    # Given the dataset, the options and a function that reads it, gives a copy that was read before.
    prepared: Callable[["Dataset", ReadOptions, Callable[[], Any]], Any] | None = None
    attached: Mapping[str, "Dataset"] = field(default_factory=dict)  # By their kind in `ATTACHABLE`.

    @classmethod
    def of(cls, source: Any, catalog: Any = None, name: str = "", **tables: Any) -> Self:
        """Whatever `read` takes or gives. Files are named without their folders, which are private."""
        parts = source if isinstance(source, list) else [source]
        name = name or listed(Path(part).name for part in parts if isinstance(part, str | PathLike))
        given = {kind: one for kind, one in {"catalog": catalog, **tables}.items() if one is not None}
        return cls(name, name, lambda: source, attached={kind: cls.of(one) for kind, one in given.items()})

    def attaching(self, kind: str, table: "Dataset | None") -> Self:
        """The dataset with another table of this kind, or with none."""
        tables = {**self.attached, kind: table}
        return replace(self, attached={kind: one for kind in ATTACHABLE if (one := tables.get(kind))})

    @property
    def attached_keys(self) -> dict[str, str]:
        return {kind: table.key for kind, table in self.attached.items()}

    @property
    def versions(self) -> Hashable:
        """Tells this data, with its tables as they are now, from all other."""
        tables = ((kind, table.versions) for kind, table in sorted(self.attached.items()))
        return self.key, self.version(), *tables

    @property
    def parts(self) -> list["Dataset"]:
        return [self, *self.attached.values()]

    @property
    def is_private(self) -> bool:
        return any(part.owner for part in self.parts)

    def open(self, options: ReadOptions, job: Job) -> Any:
        """A `Reading`, `Baskets` that were given as such, or something `Mined`."""
        if self.prepared:
            return self.prepared(self, options, lambda: self._read(options, job))
        return self._read(options, job)

    def _read(self, options: ReadOptions, job: Job) -> Any:
        from mining import saved  # It brings in the kernels, which `--help` can do without.

        versions, source = self.versions, self.source()
        if isinstance(source, Reading | Baskets | Mined):
            return source
        if saved.is_saved(source):
            return saved.load(source, job)
        tables = {kind: table.source() for kind, table in self.attached.items() if kind in READ_WITH_SALES}
        reading = read(source, self.limited(options), job, **tables)
        if self.versions != versions:
            raise InputError(f"{self.name} changed while it was being read. Open it again.")
        return reading

    def table(self, kind: str, options: ReadOptions, job: Job) -> pl.DataFrame:
        """An attached table, as `attached_frame` gives it."""
        source, options = self.attached[kind].source(), self.limited(options)
        return job.run(f"Reading the {kind}", lambda: attached_frame(kind, source, options))

    def limited(self, options: ReadOptions) -> ReadOptions:
        limits: Mapping[str, Any] = self.limits
        return replace(options, **limits)
