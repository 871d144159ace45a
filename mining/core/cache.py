"""Where a study keeps what it has computed."""

import math
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
Key = tuple[Hashable, ...]

_NOTHING = object()  # Stands for a result of None, which is worth keeping too.


class Cache:
    """Keeps everything for as long as it lives. The dashboard's is bounded, and shared between people."""

    def __init__(self) -> None:
        self.kept: dict[Key, Any] = {}

    @property
    def room(self) -> float:
        """The bytes that everything kept may take together."""
        return math.inf

    def get(self, key: Key) -> Any:
        """What is kept under `key`, or None."""
        return self.kept.get(key)

    def put(self, key: Key, value: Any) -> None:
        self.kept[key] = value

    def fetch(self, key: Key, compute: Callable[[], T]) -> T:
        if (value := self.get(key)) is None:
            value = compute()
            self.put(key, _NOTHING if value is None else value)
        return None if value is _NOTHING else value  # type: ignore[return-value]
