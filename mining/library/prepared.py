"""Prepared copies: baskets as they were read, kept so that a dataset opens without being parsed again.

A copy can always be made again from its source. So one that is missing, damaged or from other code is no
loss, and neither is one that there was no room for.
"""

import hashlib
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from mining.library import columnar
from mining.library.datasets import Dataset
from mining.library.shelves import UNFINISHED, Folder
from mining.reading import Reading, ReadOptions
from mining.reading.attached import ATTACHABLE

_READINGS_KEPT = 3  # Of one dataset, under different options.
_SUFFIX = ".baskets"


class Prepared:
    """A copy's name tells its dataset, each attached table, their versions and the options, in that order.

    `room` gives the bytes that may still be used, and `exists` whether a private dataset is still kept.
    """

    def __init__(self, folder: Folder, room: Callable[[], float], exists: Callable[[str], bool]) -> None:
        self._folder, self._room, self._exists = folder, room, exists
        self._readers: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._lock = Lock()

    def fetch(self, dataset: Dataset, options: ReadOptions, read: Callable[[], Any]) -> Any:
        """The copy, or else what `read` gives. Of several who ask at once, one reads and the rest wait."""
        name = _name(dataset, options)
        with self._lock:
            reader = self._readers.setdefault(name, Lock())
        with reader:
            with suppress(OSError), self._folder.open(name) as file:
                if isinstance(found := columnar.load(file), Reading):
                    return found
            found = read()
            self._write(name, dataset, found)
            return found

    def remove(self, key: str) -> None:
        """Every copy that a dataset has a part in."""
        self._folder.remove(f"*{_digest(key)}-*{_SUFFIX}*")

    def tidy(self, keys: Collection[str], abandoned: float) -> None:
        """Remove the copies of all other datasets, and drafts that are more than `abandoned` seconds old."""
        wanted = set(map(_digest, [*keys, ""]))
        for name, status in self._folder.files(f"*{_SUFFIX}*").items():
            stale = name.endswith(UNFINISHED) and status.st_mtime < time.time() - abandoned
            if stale or not wanted.issuperset(name.split("-")[:-2]):
                self._folder.remove(name)

    @property
    def size(self) -> int:
        return sum(status.st_size for status in self._folder.files(f"*{_SUFFIX}*").values())

    def _write(self, name: str, dataset: Dataset, found: Any) -> None:
        if not isinstance(found, Reading):
            return
        parts, versions, _ = name.rsplit("-", 2)
        with suppress(OSError):
            others = self._folder.files(f"{parts}-*{_SUFFIX}")
            current = [other for other in others if other.split("-")[-2] == versions]
            current.sort(key=lambda other: others[other].st_mtime, reverse=True)
            for other in others.keys() - current[: _READINGS_KEPT - 1]:
                self._folder.remove(other)
            if found.nbytes <= self._room():
                with self._folder.create(name) as file:
                    columnar.dump(found, file)
            deleted = any(part.owner and not self._exists(part.key) for part in dataset.parts)
            if deleted or self._room() < 0:
                self._folder.remove(name)


def _name(dataset: Dataset, options: ReadOptions) -> str:
    tables = (dataset.attached_keys.get(kind, "") for kind in ATTACHABLE)
    parts = dataset.key, *tables, (_code(), dataset.versions), options
    return "-".join(map(_digest, parts)) + _SUFFIX


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


@cache
def _code() -> str:
    """Tells this reader from any other, which might make other baskets of the same file."""
    package = Path(__file__).parents[1]
    sources = [path for path in (package / "reading").rglob("*.*") if "__pycache__" not in path.parts]
    content = b"".join(path.read_bytes() for path in [package / "baskets.py", *sorted(sources)])
    return hashlib.sha256(content).hexdigest()
