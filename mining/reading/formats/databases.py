"""The rows of one read-only statement, from an SQL database or an SQLite file."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl

from mining.errors import InputError
from mining.text.words import listed

SQLITE = b"SQLite format 3\0"
_BATCH_ROWS = 50_000
_MOST_CELL_BYTES = 1 << 20
_SECRET_NAMES = "(?i)pass|pwd|secret|token|odbc_connect"
_SQLITE_READING = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
# What makes a session read-only and ends a slow statement, where SQLAlchemy has no word for it.
_MYSQL = ("SET SESSION TRANSACTION READ ONLY", "SET SESSION sql_select_limit = {rows}")
_GUARDS = {
    "mysql": (*_MYSQL, "SET SESSION max_execution_time = {milliseconds}"),
    "mariadb": (*_MYSQL, "SET SESSION max_statement_time = {seconds}"),
    "oracle": ("SET TRANSACTION READ ONLY",),
}
# PostgreSQL's types that reach Arrow as what they are. Any other is asked for as text.
_PLAIN_TYPES = "boolean|(small|big)int|integer|real|double precision|text|date|timestamp with(out)? time zone"


@dataclass(frozen=True)
class Query:
    """A statement or a table, in the database of an SQLAlchemy URL or in an SQLite file.

    It is refused once it has taken `timeout` seconds or given more than `max_rows` rows.

    >>> Query("postgresql://ann:secret@db.example/shop", table="lines").name
    'lines in shop'
    """

    url: str | PathLike[str] = field(repr=False)
    query: str | None = None
    table: str | None = None
    timeout: float = 600
    max_rows: int = 50_000_000

    @property
    def name(self) -> str:
        """Words for it that hold no password, user or host."""
        database = Path(self._parsed().database or "the database").name
        return f"{self.table or 'a query'} in {database}"

    @property
    def milliseconds(self) -> int:
        """The timeout as servers take it, for which 0 would mean none."""
        return max(round(self.timeout * 1000), 1)

    def rows(self) -> pl.DataFrame:
        if self.query and self.table:
            raise InputError("Give a query or a table, not both.", "table")
        url = self._parsed()
        if url.get_backend_name() == "sqlite":
            return sqlite_rows(self, Path(url.database or ""))
        if not self.query and not self.table:
            raise InputError("Say what to read from the database, with a query or a table.", "query")
        fetch = _postgresql if url.get_backend_name() == "postgresql" else _any_database
        secrets = [value for name, value in url.query.items() if re.search(_SECRET_NAMES, name)]
        return _gathered(self, self.name, lambda: fetch(self, url), [url.password, *secrets])

    def statement(self, quoted: Callable[[str], str]) -> str:
        if self.query:
            return self.query.strip().removesuffix(";")
        return f"SELECT * FROM {'.'.join(map(quoted, str(self.table).split('.')))}"

    def _parsed(self) -> Any:
        from sqlalchemy import URL, make_url
        from sqlalchemy.exc import ArgumentError

        if not is_address(self.url):
            return URL.create("sqlite", database=str(self.url))
        try:
            url = make_url(re.sub("^postgres:", "postgresql:", str(self.url)))
        except (ArgumentError, ValueError):
            raise InputError("Write a database's address as dialect://user:password@host/database.") from None
        if "@" in f"{url.host}{url.database}" and url.get_backend_name() != "sqlite":
            raise InputError(
                "The database's address has an @ or a / out of place. Write them as %40 and %2F."
            )
        return url


def is_address(source: object) -> bool:
    return isinstance(source, str) and bool(re.match(r"[a-zA-Z][\w+]+://", source))


def sqlite_tables(file: Path | bytes, name: str) -> list[str]:
    """The tables and views of an SQLite file or of its content."""
    listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
    return sqlite_rows(Query(name, listing, timeout=10), file)["name"].to_list()


def sqlite_rows(asked: Query, file: Path | bytes) -> pl.DataFrame:
    name = Path(asked.url).name
    if not asked.query and not asked.table:
        if len(tables := sqlite_tables(file, name)) != 1:
            held = f"the tables {listed(tables)}" if tables else "no table"
            raise InputError(f"{name} holds {held}. Which one has the sales?", "table", tables)
        asked = Query(asked.url, None, tables[0], asked.timeout, asked.max_rows)
    return _gathered(asked, name, lambda: _sqlite(asked, file), [])


def _gathered(
    asked: Query, name: str, batches: Callable[[], Iterator[pl.DataFrame]], secrets: list[Any]
) -> pl.DataFrame:
    """All the rows, or an error that says why not. A driver's own words may hold the password."""
    deadline, parts, rows, cause = time.monotonic() + asked.timeout, [], 0, ""
    try:
        with closing(batches()) as arriving:  # type: ignore[type-var]
            for part in arriving:
                parts.append(part)
                if (rows := rows + len(part)) > asked.max_rows or time.monotonic() > deadline:
                    break
    except ImportError as error:
        extras = "the extra postgresql or mysql of basketlens, or the driver that SQLAlchemy names"
        cause = f"its driver {error.name} is not installed. Install {extras}"
    except Exception as error:  # Each driver has errors of its own.
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0].rstrip(".") or repr(
            error
        )
        for secret in filter(None, secrets):
            cause = cause.replace(str(secret), "***").replace(quote(str(secret), safe=""), "***")
    if time.monotonic() > deadline:
        raise InputError(f"Reading {name} took more than {asked.timeout:g} seconds.", "timeout")
    if cause:
        raise InputError(f"Cannot read {name}: {cause}.")
    if rows > asked.max_rows:
        raise InputError(f"There are more than {asked.max_rows:,} rows in {name}.", "max_rows")
    return pl.concat(parts, how="vertical_relaxed", rechunk=False)


def _postgresql(asked: Query, url: Any) -> Iterator[pl.DataFrame]:
    """ADBC takes the rows in PostgreSQL's binary form straight to Arrow, with no Python object for any."""
    from adbc_driver_postgresql import dbapi

    address = url.set(drivername="postgresql").update_query_dict({"connect_timeout": "10"} | dict(url.query))
    with dbapi.connect(address.render_as_string(hide_password=False)) as link, link.cursor() as cursor:
        cursor.execute("SET TRANSACTION READ ONLY")
        cursor.execute(f"SET LOCAL statement_timeout = {asked.milliseconds}")
        # Describing a statement prepares it, and the server prepares only one at a time.
        schema = cursor.adbc_execute_schema(statement := asked.statement(_double_quoted))
        places = [f"c{at}" for at in range(len(schema))]
        source = f"({statement}\n) AS asked ({', '.join(places)})"
        kinds = ", ".join(f"pg_typeof({place})::text" for place in places)
        cursor.execute(
            f"SELECT {kinds} FROM (SELECT 1) one LEFT JOIN (SELECT * FROM {source} LIMIT 0) none ON true"
        )
        cells = ", ".join(map(_plainly, places, cursor.fetchone() or ()))
        cursor.execute(f"SELECT {cells} FROM {source}")
        reader = cursor.fetch_record_batch()
        names = dict(zip(places, _distinct(schema.names), strict=True))
        yield pl.DataFrame(reader.schema.empty_table()).rename(names)
        for batch in reader:
            yield pl.DataFrame(batch).rename(names)


def _plainly(place: str, kind: str) -> str:
    """Left to itself, money would arrive as a whole number of cents."""
    if re.fullmatch(_PLAIN_TYPES, kind):
        return place
    text = "numeric::text" if kind == "money" else "text[]" if kind.endswith("[]") else "text"
    return f"{place}::{text} AS {place}"


def _any_database(asked: Query, url: Any) -> Iterator[pl.DataFrame]:
    """Nothing is ever committed: the connection rolls back as it closes."""
    from sqlalchemy import NullPool, create_engine

    with create_engine(url, poolclass=NullPool).connect() as link:
        dialect = "mariadb" if getattr(link.dialect, "is_mariadb", False) else link.dialect.name
        statement = asked.statement(link.dialect.identifier_preparer.quote)
        if ";" in statement:
            raise ValueError("it must be one statement, with no semicolon inside")
        limits = {"seconds": asked.timeout, "milliseconds": asked.milliseconds, "rows": asked.max_rows + 1}
        for guard in _GUARDS.get(dialect, ()):
            link.exec_driver_sql(guard.format(**limits))
        streaming = link.execution_options(stream_results=True, no_parameters=True)
        with streaming.exec_driver_sql(statement) as found:
            yield from _framed(list(found.keys()), found.fetchmany)


def _sqlite(asked: Query, file: Path | bytes) -> Iterator[pl.DataFrame]:
    """A file on disk is opened in place, as its latest rows may be in a log beside it."""
    deadline = time.monotonic() + asked.timeout
    address = f"{file.expanduser().resolve().as_uri()}?mode=ro" if isinstance(file, Path) else ":memory:"
    with closing(sqlite3.connect(address, uri=True)) as link:
        if isinstance(file, bytes):  # These two bytes would have SQLite look for that log.
            link.deserialize(file[:18] + b"\1\1" + file[20:])
        link.execute("PRAGMA trusted_schema = OFF")
        link.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MOST_CELL_BYTES)
        link.set_authorizer(
            lambda act, *_: sqlite3.SQLITE_OK if act in _SQLITE_READING else sqlite3.SQLITE_DENY
        )
        link.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        table = f"SELECT * FROM {_double_quoted(asked.table or '')}"
        cursor = link.execute(asked.query or table)
        yield from _framed([column[0] for column in cursor.description], cursor.fetchmany)


def _framed(names: list[str], fetch: Callable[[int], Any]) -> Iterator[pl.DataFrame]:
    names = _distinct(names)
    yield pl.DataFrame(schema=names)
    while rows := fetch(_BATCH_ROWS):
        yield pl.DataFrame(list(map(_series, names, zip(*rows, strict=True))))


def _series(name: str, cells: tuple[Any, ...]) -> pl.Series:
    """A column of SQLite may hold values of several types, and then all of them become text."""
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) <= 1 and kinds <= {str, float, date, datetime}:
        return pl.Series(name, cells)
    return pl.Series(
        name, [cell.hex() if isinstance(cell, bytes) else _text(cell) for cell in cells], pl.String
    )


def _text(cell: Any) -> str | None:
    return None if cell is None else str(cell)


def _distinct(names: list[str]) -> list[str]:
    """A join gives a name twice, which a frame cannot hold."""
    return [
        f"{name} ({names[:at].count(name) + 1})" if name in names[:at] else name
        for at, name in enumerate(names)
    ]


def _double_quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
