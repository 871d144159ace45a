"""A dataset: something to read, under a name, with its catalog."""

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
from mining.text.words import listed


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
    catalog: "Dataset | None" = None

    @classmethod
    def of(cls, source: Any, catalog: Any = None, name: str = "") -> Self:
        """Whatever `read` takes or gives. Files are named without their folders, which are private."""
        parts = source if isinstance(source, list) else [source]
        name = name or listed(Path(part).name for part in parts if isinstance(part, str | PathLike))
        return cls(name, name, lambda: source, catalog=None if catalog is None else cls.of(catalog))

    @property
    def parts(self) -> list["Dataset"]:
        return [self, self.catalog] if self.catalog else [self]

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

        versions, source = [part.version() for part in self.parts], self.source()
        if isinstance(source, Reading | Baskets | Mined):
            return source
        if saved.is_saved(source):
            return saved.load(source, job)
        catalog = self.catalog.source() if self.catalog else None
        reading = read(source, self.limited(options), job, catalog=catalog)
        if [part.version() for part in self.parts] != versions:
            raise InputError(f"{self.name} changed while it was being read. Open it again.")
        return reading

    def limited(self, options: ReadOptions) -> ReadOptions:
        limits: Mapping[str, Any] = self.limits
        return replace(options, **limits)
