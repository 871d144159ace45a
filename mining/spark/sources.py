"""On the driver: from a path or a DataFrame to rows that a `Cutter` can turn into pieces."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike, fspath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mining.core.job import Job
from mining.errors import InputError
from mining.reading import ReadOptions, Upload, load
from mining.reading.formats.encodings import to_utf8
from mining.reading.table import distinct_names
from mining.spark.cluster import watched
from mining.spark.listing import Found, places
from mining.spark.pieces import ROW_BITS, Cutter, Dialect, File, Piece, ReadFailure, end_of_records
from mining.spark.spark_internals import first_bytes, hadoop_path, parquet_footer
from mining.text.words import listed

HEAD_ROWS = 50_000

_PACKING = 6  # About how many times larger compressed text is when it is unpacked.
_PACKED = (".gz", ".bz2", ".zst", ".zstd", ".lz4", ".snappy", ".deflate")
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
        found = Found.at(session, [fspath(path) for path in paths])
        return (_of_parquet if _is_parquet(session, found.largest) else _of_text)(found, options)

    return watched(session.sparkContext, "Opening the files", open, job)


def _of_parquet(found: Found, options: ReadOptions) -> OpenedData:
    clocks, frame = _common_clocks(found), found.load("parquet")
    zones = {name: time.tz for name, time in clocks.items() if time.tz}
    rows = _plain(frame, *places(), zones, [name for name, time in clocks.items() if time.unit == "ns"])
    cutter = Cutter(found.files, options, distinct_names(frame.columns))
    return OpenedData(found.name, rows, cutter, _first_piece(found.name, cutter, _head(rows)), frame.count())


def _of_text(found: Found, options: ReadOptions) -> OpenedData:
    lines = found.load("text")
    rows = lines.select(*places(), lines["value"].cast("binary"))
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


def _is_parquet(session: Any, location: Any) -> bool:
    start = first_bytes(session, location, 4)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or start.startswith(b"\xfd7z"):
        raise InputError(f"{location.getName()} is a workbook or an archive, and {_ONLY}.")
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(
            f"{location.getName()} is UTF-16 text, whose lines Spark cannot find. Save it as UTF-8."
        )
    return start == b"PAR1"


def _common_clocks(found: Found) -> dict[str, Any]:
    """The type of each time column. Spark takes one file's columns for all, so all must have the same."""
    footers = (_footer(found.session, hadoop_path(found.session, one.file_path)) for one in found.listing)
    (first, (columns, clocks)), *others = zip(
        (file.name for file in found.files.values()), footers, strict=True
    )
    for name, (own, own_clocks) in others:
        if odd := sorted(columns ^ own):
            raise InputError(f"{first} and {name} do not have the same columns: only one has {listed(odd)}.")
        if own_clocks != clocks:
            raise InputError(f"{first} and {name} keep times in different zones or units. Write them alike.")
    return clocks


def _footer(session: Any, location: Any) -> tuple[set[str], dict[str, Any]]:
    """A Parquet file's columns, and the time zones and nanoseconds that were noted and Spark passes over."""
    from py4j.protocol import Py4JJavaError

    try:
        columns, noted = parquet_footer(session, location, "ARROW:schema")
    except Py4JJavaError:
        raise InputError(
            f"{location.getName()} is cut off or damaged, and cannot be read as Parquet."
        ) from None
    schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(noted))) if noted else []
    times = {field.name: field.type for field in schema if pa.types.is_timestamp(field.type)}
    special = {name: time for name, time in times.items() if time.tz or time.unit == "ns"}
    return {name.lower() for name in columns}, special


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
