"""Where a library's files lie: in a private folder or, when nothing is to be kept, in memory."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import filter as matching
from pathlib import Path
from secrets import token_hex
from typing import IO

UNFINISHED = ".part"


class Folder:
    """Only this account can read its files, and each is there whole or not at all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.mkdir(0o700, parents=True, exist_ok=True)

    def open(self, name: str) -> IO[bytes]:
        return (self.path / name).open("rb")

    @contextmanager
    def create(self, name: str) -> Iterator[IO[bytes]]:
        # The draft's name starts with the file's, so whatever removes the one finds the other.
        draft = self.path / f"{name}.{token_hex(4)}{UNFINISHED}"
        try:
            draft.touch(0o600, exist_ok=False)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)
        if os.name == "posix":  # The new name must reach the disk before the index speaks of it.
            folder = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def files(self, pattern: str) -> dict[str, os.stat_result]:
        found = {}
        for path in self.path.glob(pattern):
            with suppress(FileNotFoundError):
                found[path.name] = path.stat()
        return found

    def remove(self, pattern: str) -> None:
        for path in self.path.glob(pattern):
            path.unlink(missing_ok=True)


class InMemory:
    """`reserve` is told how many bytes it is about to hold in all, and may refuse."""

    def __init__(self, reserve: Callable[[int], None]) -> None:
        self._reserve = reserve
        self._files: dict[str, bytes] = {}

    def open(self, name: str) -> IO[bytes]:
        if (content := self._files.get(name)) is None:
            raise FileNotFoundError(name)
        return io.BytesIO(content)

    @contextmanager
    def create(self, name: str) -> Iterator[IO[bytes]]:
        yield (file := io.BytesIO())
        self._reserve(self._size + file.tell())
        self._files[name] = file.getvalue()

    def remove(self, pattern: str) -> None:
        for name in matching(list(self._files), pattern):
            self._files.pop(name, None)
        self._reserve(self._size)

    @property
    def _size(self) -> int:
        return sum(map(len, list(self._files.values())))
