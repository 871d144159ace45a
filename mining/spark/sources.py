"""On the driver: from a path or a DataFrame to rows that a `Cutter` can turn into pieces."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from os import PathLike, fspath
from os.path import commonprefix
from typing import Any, Self
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from mining.core.job import Job
from mining.errors import InputError
from mining.reading import ReadOptions, Upload, load
from mining.reading.formats.encodings import to_utf8
from mining.reading.table import distinct_names
from mining.spark.cluster import cause_of, watched
from mining.spark.pieces import ROW_BITS, Cutter, Dialect, File, Piece, ReadFailure, end_of_records
from mining.spark.spark_internals import first_bytes, hadoop_path, parquet_note
from mining.text.words import listed

HEAD_ROWS = 50_000

_PACKING = 6  # About how many times larger compressed text is when it is unpacked.
_PACKED = (".gz", ".bz2", ".zst", ".zstd", ".lz4", ".snappy", ".deflate")
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_ONLY = "Spark reads only delimited text and Parquet"
READING = {
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50000",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.files.openCostInBytes": "4m",  # No smaller file is cut, so a first block holds its header.
}
WHOLE_FILES = {"spark.sql.files.maxPartitionBytes": str(2**50), "spark.sql.files.openCostInBytes": str(2**50)}


@dataclass(frozen=True)
class OpenedData:
    """`head` is the start of one file, and `size` about the number of rows in all.

    Files have an order of rows that every reading repeats, and a DataFrame may not.
    """

    name: str
    rows: Any
    cutter: Cutter
    head: Piece
    size: int
    has_order: bool = True


def is_frame(source: object) -> bool:
    return hasattr(type(source), "mapInArrow")


@contextmanager
def configured(session: Any, settings: Mapping[str, str]) -> Iterator[None]:
    before = {name: session.conf.get(name, None) for name in settings}
    for name, value in settings.items():
        session.conf.set(name, value)
    try:
        yield
    finally:
        for name, value in before.items():
            session.conf.unset(name) if value is None else session.conf.set(name, value)


def of_frame(frame: Any, options: ReadOptions, job: Job) -> OpenedData:
    """Instants are read as the clock showed them in `time_zone`, or else in the session's."""
    from pyspark.sql import functions as sql

    session = frame.sparkSession
    zone = options.time_zone or session.conf.get("spark.sql.session.timeZone")
    block = sql.shiftleft(sql.spark_partition_id().cast("long"), 36 - ROW_BITS)
    rows = _plain(frame, sql.lit(0).cast("long"), block, dict.fromkeys(frame.columns, zone), ())
    cutter = Cutter({0: File("The frame", 0, {})}, options, distinct_names(frame.columns))
    head, size = watched(session.sparkContext, "Counting rows", lambda: (_head(rows), rows.count()), job)
    return OpenedData(
        "a DataFrame", rows, cutter, _first_piece("The frame", cutter, head), size, has_order=False
    )


def of_paths(
    session: Any, paths: Sequence[str | PathLike[str]], options: ReadOptions, job: Job
) -> OpenedData:
    """Files, folders and patterns. Their format is that of the largest file."""

    def open() -> OpenedData:
        found = _Found.at(session, [fspath(path) for path in paths])
        return (_of_parquet if _is_parquet(session, found.largest) else _of_text)(found, options)

    return watched(session.sparkContext, "Opening the files", open, job)


@dataclass(frozen=True)
class _Found:
    """`listing` has each file's address, size and key, in the order of the addresses."""

    session: Any
    paths: list[str]
    listing: Sequence[Any] = ()

    @classmethod
    def at(cls, session: Any, paths: list[str]) -> Self:
        from py4j.protocol import Py4JJavaError
        from pyspark.errors import PySparkException

        found = cls(session, paths)
        try:
            files = found.load("binaryFile").where("length > 0")
            listing = files.select("_metadata.file_path", "length", _places()[0]).collect()
        except (PySparkException, Py4JJavaError) as error:
            if missing := re.search(r"Path does not exist: (.*?)\.?(?: SQLSTATE|$)", cause_of(error)):
                raise InputError(f"There is no file or folder at {missing[1]}.") from None
            raise InputError(f"Spark cannot open {found.name}: {cause_of(error)}") from None
        if not listing:
            raise InputError(f"{found.name} holds no data.")
        return replace(found, listing=sorted(listing))

    @property
    def name(self) -> str:
        """Only last parts, as an address may hold a password."""
        return listed(re.split(r"[/\\@]", path.rstrip("/\\"))[-1] for path in self.paths)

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
        # Spark's own discovery of folders such as store=007 would make that the number 7.
        return self.session.read.format(format).option("recursiveFileLookup", "true").load(self.paths)


def _places() -> tuple[Any, Any]:
    """Columns with a row's file, as a key that is cheaper to pass than its address, and with its block."""
    from pyspark.sql import functions as sql

    return sql.xxhash64("_metadata.file_path").alias("file"), sql.col("_metadata.file_block_start")


def _of_parquet(found: _Found, options: ReadOptions) -> OpenedData:
    schema, frame = _arrow_schema(found.session, found.largest), found.load("parquet")
    times = {field.name: field.type for field in schema if pa.types.is_timestamp(field.type)}
    zones = {name: time.tz for name, time in times.items() if time.tz}
    rows = _plain(frame, *_places(), zones, [name for name, time in times.items() if time.unit == "ns"])
    cutter = Cutter(found.files, options, distinct_names(frame.columns))
    return OpenedData(found.name, rows, cutter, _first_piece(found.name, cutter, _head(rows)), frame.count())


def _of_text(found: _Found, options: ReadOptions) -> OpenedData:
    lines = found.load("text")
    rows = lines.select(*_places(), lines["value"].cast("binary"))
    with configured(found.session, WHOLE_FILES):
        head = _head(rows)
    head = head.filter(pc.equal(head["file"], head["file"][0])) if len(head) else head
    text = b"".join(line + b"\n" for line in head["value"].to_pylist())
    cutter = Cutter(found.files, options, dialect=_dialect(found.name, text[: end_of_records(text)], options))
    size = sum(size * (_PACKING if address.endswith(_PACKED) else 1) for address, size, _ in found.listing)
    return OpenedData(
        found.name, rows, cutter, _first_piece(found.name, cutter, head), size * len(head) // len(text)
    )


def _head(rows: Any) -> pa.Table:
    return rows.limit(HEAD_ROWS).toArrow()


def _first_piece(name: str, cutter: Cutter, head: pa.Table) -> Piece:
    first = next(replace(cutter, whole_files=True).pieces(head.to_batches()), None)
    if isinstance(first, ReadFailure):
        raise first.error
    if first is None:
        raise InputError(f"{name} has no rows of data.")
    return first


def _folders(name: str) -> dict[str, str | None]:
    pairs = re.findall(r"([^/=]+)=([^/]*)/", name)
    return {unquote(column): None if value == _NO_VALUE else unquote(value) for column, value in pairs}


def _is_parquet(session: Any, location: Any) -> bool:
    start = first_bytes(session, location, 4)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or start.startswith(b"\xfd7z"):
        raise InputError(f"{location.getName()} is a workbook or an archive, and {_ONLY}.")
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(
            f"{location.getName()} is UTF-16 text, whose lines Spark cannot find. Save it as UTF-8."
        )
    return start == b"PAR1"


def _arrow_schema(session: Any, location: Any) -> pa.Schema:
    """What pandas or Polars noted in a Parquet file, and Spark passes over: time zones and nanoseconds."""
    from py4j.protocol import Py4JJavaError

    try:
        noted = parquet_note(session, location, "ARROW:schema")
    except Py4JJavaError:
        raise InputError(
            f"{location.getName()} is cut off or damaged, and cannot be read as Parquet."
        ) from None
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(noted))) if noted else pa.schema([])


def _plain(frame: Any, key: Any, block: Any, zones: Mapping[str, str], nanoseconds: Sequence[str]) -> Any:
    """The columns by position, as names may be anything, with wall-clock times and with long ids intact."""
    from pyspark.sql import functions as sql

    numbered = frame.select(key, block, "*").toDF(*(f"c{at}" for at in range(len(frame.columns) + 2)))
    columns = [sql.col("c0"), sql.col("c1")]
    for at, (name, kind) in enumerate(frame.dtypes, 2):
        column = sql.col(f"c{at}")
        if kind == "bigint" and name in nanoseconds:
            column, kind = sql.timestamp_micros(sql.expr(f"c{at} div 1000")), "timestamp"
        if kind == "timestamp" and name in zones:
            column = sql.from_utc_timestamp(column, zones[name])
        if re.fullmatch(r"decimal\(\d+,0\)", kind):
            column = column.cast("string")
        columns.append(column.alias(f"c{at}"))
    return numbered.select(columns)


def _dialect(name: str, text: bytes, options: ReadOptions) -> Dialect:
    if "separator" not in load(Upload(name, text), options).dialect:
        raise InputError(f"{name} is JSON or a toolkit's format, and {_ONLY}.")
    return Dialect.of(name, to_utf8(Upload(name, text), options)[0], options)
