"""On the driver: which files the paths stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from os.path import commonprefix
from typing import Any, Self
from urllib.parse import unquote

from mining.errors import InputError
from mining.reading.formats.files import TABLE_LOGS, check_not_versioned, is_data
from mining.spark.cluster import cause_of
from mining.spark.pieces import File
from mining.spark.spark_internals import exists, hadoop_path
from mining.text.words import listed

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Found:
    """`listing` has each file's address, size and key, in the order of the addresses."""

    session: Any
    name: str
    listing: Sequence[Any]

    @classmethod
    def at(cls, session: Any, paths: list[str]) -> Self:
        """A path is a pattern only if nothing has that very name. Of a folder, only the data files count."""
        from py4j.protocol import Py4JJavaError
        from pyspark.errors import PySparkException

        # Only last parts are named, as an address may hold a password.
        name = listed(lasts := [re.split(r"[/\\@]", path.rstrip("/\\"))[-1] for path in paths])
        try:
            patterns = [_literal(path) if exists(session, path) else path for path in paths]
            files = _load(session, "binaryFile", patterns).where("length > 0")
            listing = sorted(files.select("_metadata.file_path", "length", places()[0]).collect())
        except (PySparkException, Py4JJavaError) as error:
            if missing := re.search(r"Path does not exist: (.*?)\.?(?: SQLSTATE|$)", cause_of(error)):
                raise InputError(f"There is no file or folder at {missing[1]}.") from None
            raise InputError(f"Spark cannot open {name}: {cause_of(error)}") from None
        unnamed = [unquote(file.file_path) for file in listing if _last(file.file_path) not in lasts]
        check_not_versioned(name, [*unnamed, *_logs_above(session, unnamed)])
        listing = [one for one in listing if (last := _last(one.file_path)) in lasts or is_data(last)]
        if not listing:
            raise InputError(f"{name} holds no data.")
        return cls(session, name, listing)

    @property
    def largest(self) -> Any:
        """As a Hadoop path."""
        return hadoop_path(self.session, max(self.listing, key=lambda file: file.length).file_path)

    @property
    def files(self) -> dict[int, File]:
        """Each is named by the part of its address that tells it from the others."""
        addresses, sizes, keys = zip(*self.listing, strict=True)
        shared = commonprefix(addresses).rfind("/") + 1  # noqa: RUF071
        names = [unquote(address[shared:]) for address in addresses]
        places = zip(keys, names, accumulate(sizes, initial=0), strict=False)
        return {key: File(name, offset, _folders(name)) for key, name, offset in places}

    def load(self, format: str) -> Any:
        return _load(self.session, format, [_literal(unquote(file.file_path)) for file in self.listing])


def places() -> tuple[Any, Any]:
    """Columns with a row's file, as a key that is cheaper to pass than its address, and with its block."""
    from pyspark.sql import functions as sql

    return sql.xxhash64("_metadata.file_path").alias("file"), sql.col("_metadata.file_block_start")


def _load(session: Any, format: str, patterns: list[str]) -> Any:
    # Spark's own discovery of folders such as store=007 would make that the number 7.
    return session.read.format(format).option("recursiveFileLookup", "true").load(patterns)


def _literal(path: str) -> str:
    """The pattern that matches just this path."""
    return re.sub(r"([][{}*?])", r"\\\1", path)


def _last(address: str) -> str:
    return unquote(address.rpartition("/")[2])


def _logs_above(session: Any, addresses: list[str]) -> list[str]:
    """The logs of versioned tables in the folders above these files. Spark's listing hides them."""
    folders = {one[: end.end()] for one in addresses for end in re.finditer(r"(?<![:/])/", one)}
    return [log for folder in folders for log in TABLE_LOGS if exists(session, folder + log)]


def _folders(name: str) -> dict[str, str | None]:
    pairs = re.findall(r"([^/=]+)=([^/]*)/", name)
    return {unquote(column): None if value == _NO_VALUE else unquote(value) for column, value in pairs}
