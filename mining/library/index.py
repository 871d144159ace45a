"""The SQLite file that lists a library's datasets and holds its studies."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from mining.errors import InputError

VERSION = 2
_APPLICATION = int.from_bytes(b"BskL")
_TABLES = (
    """datasets (key TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, is_table INTEGER NOT NULL,
        attached TEXT NOT NULL, corrections TEXT NOT NULL, used REAL NOT NULL)""",
    # A file is listed before it is written, so that none is ever on the disk without the index knowing.
    """files (dataset TEXT NOT NULL, digest TEXT NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
        added REAL NOT NULL, written INTEGER NOT NULL, place INTEGER PRIMARY KEY)""",
    """studies (id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, data TEXT NOT NULL,
        attached TEXT NOT NULL, settings TEXT NOT NULL, revision INTEGER NOT NULL, page TEXT NOT NULL,
        used REAL NOT NULL, link TEXT UNIQUE)""",
    """steps (id INTEGER PRIMARY KEY, study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
        what TEXT NOT NULL, earlier TEXT NOT NULL, later TEXT NOT NULL)""",
)
# Version 1 could attach nothing but a catalog.
_FROM_VERSION_1 = (
    "ALTER TABLE datasets RENAME is_catalog TO is_table",
    *(
        statement.format(table)
        for table in ("datasets", "studies")
        for statement in (
            "UPDATE {} SET catalog = iif(catalog = '', json_object(), json_object('catalog', catalog))",
            "ALTER TABLE {} RENAME catalog TO attached",
        )
    ),
    "PRAGMA user_version = 2",
)


class KeptFile(NamedTuple):
    dataset: str
    digest: str
    name: str
    size: int
    added: float


class KeptDataset(NamedTuple):
    """`attached` and `corrections`, a settings file, are those last used with it. A new study starts there.

    One that `is_table` is only ever attached to others.
    """

    key: str
    owner: str
    name: str
    is_table: bool
    attached: dict[str, str]
    corrections: str
    used: float


class KeptStudy(NamedTuple):
    """`data` and the values of `attached` are keys of datasets. `settings` is a settings file."""

    id: str
    owner: str
    name: str
    data: str
    attached: dict[str, str]
    settings: str
    revision: int
    page: str
    used: float
    link: str | None


class Step(NamedTuple):
    """A change that can be undone, with the settings on either side of it."""

    id: int
    study: str
    what: str
    earlier: str
    later: str


Kept = TypeVar("Kept", KeptDataset, KeptStudy)


class Index:
    """Safe to share between threads, and its file between processes. With no path it is in memory."""

    def __init__(self, path: Path | None) -> None:
        self._lock = RLock()
        with explained():
            if path and not path.exists():
                path.touch(0o600)
            self._db = sqlite3.connect(path or ":memory:", 30, isolation_level=None, check_same_thread=False)
            # The usual journal is gone after each change. A write-ahead log would hold on to deleted text.
            for pragma in ("secure_delete = ON", "synchronous = EXTRA", "foreign_keys = ON"):
                self._db.execute(f"PRAGMA {pragma}")
        with self.transaction():
            if not self.run("SELECT 1 FROM sqlite_master"):
                for table in _TABLES:
                    self.run(f"CREATE TABLE {table}")
                self.run("CREATE INDEX studies_of_owner ON studies (owner, used)")
                self.run(f"PRAGMA application_id = {_APPLICATION}")
                self.run(f"PRAGMA user_version = {VERSION}")
            if self.run("PRAGMA application_id") != [(_APPLICATION,)]:
                raise InputError(f"{path} is not the index of a basketlens library.")
            if (version := self.run("PRAGMA user_version")[0][0]) > VERSION:
                raise InputError(
                    f"{path} has version {version}, but only those up to {VERSION} can be read. "
                    "Upgrade basketlens to open it."
                )
            for statement in _FROM_VERSION_1 if version == 1 else ():
                self.run(statement)

    def run(self, statement: str, *values: Any) -> list[Any]:
        stored = [json.dumps(value) if isinstance(value, dict) else value for value in values]
        with self._lock, explained():
            return self._db.execute(statement, stored).fetchall()

    def kept(self, kind: type[Kept], condition: str, *values: Any) -> list[Kept]:
        """The datasets or studies that meet a condition, starting with the one last used."""
        table = "datasets" if kind is KeptDataset else "studies"
        rows: Any = self.run(f"SELECT * FROM {table} WHERE {condition} ORDER BY used DESC", *values)
        found: Any = map(kind._make, rows)
        return [one._replace(attached=json.loads(one.attached)) for one in found]

    def insert(self, table: str, row: tuple[Any, ...]) -> None:
        self.run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block or none of it, with no other writer in between. An inner one joins the outer."""
        with self._lock, explained():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield


@contextmanager
def explained() -> Iterator[None]:
    """Turn a fault of the disk into a message, which names no path."""
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The library's folder cannot be used: {str(cause).lower()}.") from None
