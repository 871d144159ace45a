"""Everything large that the server keeps, for all users together, within one bound."""

import math
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, is_dataclass
from threading import Lock
from typing import Any

import polars as pl
from cachetools import LRUCache

from mining.cli.hosting import Hosting
from mining.errors import InputError

EVERYONE = ""


@dataclass
class Visit:
    owner: str
    browser: str | None  # The secret in its cookie.
    last_seen: float


visits: dict[str, Visit] = {}  # By the id of their session.


class Memory:
    """Results give way, least recently used first. Uploads that are not on the disk stay.

    The first part of a key is the owner of its data, or `EVERYONE` for samples and server files.
    """

    def __init__(self, bound: int) -> None:
        self.bound = bound
        self._results: LRUCache[tuple[Hashable, ...], tuple[Any, int]] = LRUCache(
            math.inf, lambda kept: kept[1]
        )
        self._uploads: dict[str, int] = {}
        self._lock = Lock()

    @property
    def used(self) -> int:
        return int(self._results.currsize) + sum(self._uploads.values())

    @property
    def room(self) -> int:
        """The bytes that uploads leave for results."""
        with self._lock:
            return self.bound - sum(self._uploads.values())

    def get(self, key: tuple[Hashable, ...]) -> Any:
        """What is kept under `key`, or None."""
        with self._lock:
            return self._results.get(key, (None,))[0]

    def put(self, key: tuple[Hashable, ...], value: Any) -> None:
        size = size_of(value)
        with self._lock:
            self._results.pop(key, None)
            self._make_room(size)
            self._results[key] = (value, size)

    def reserve(self, owner: str, size: int) -> None:
        """Account for all that `owner` has uploaded."""
        with self._lock:
            self._make_room(size - self._uploads.get(owner, 0))
            self._uploads[owner] = size

    def release(self, owner: str) -> None:
        with self._lock:
            self._uploads.pop(owner, None)
            for key in [key for key in self._results if key[0] == owner]:
                del self._results[key]

    def _make_room(self, size: int) -> None:
        if size > (free := self.bound - sum(self._uploads.values())):
            raise InputError(
                f"This needs {size >> 20:,} MB of memory, and the server has {free >> 20:,} MB to give. "
                "Ask for less, or start it with a higher --memory-mb."
            )
        while self.used + size > self.bound:
            self._results.popitem()


def size_of(value: Any) -> int:
    """Roughly how many bytes `value` keeps alive."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, pl.DataFrame | pl.Series):
        return int(value.estimated_size())
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    return sys.getsizeof(value) + (sum(map(size_of, value)) if isinstance(value, tuple | list) else 0)


memory = Memory(Hosting.from_environment().memory_mb * 2**20)
