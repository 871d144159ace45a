"""On an executor: from the rows that Spark hands to a task, to pieces of the reader's `Table`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from mining.errors import InputError
from mining.reading import ReadOptions, Upload
from mining.reading.column import Column
from mining.reading.formats.delimited import Text, check_lines, find_separator
from mining.reading.formats.encodings import to_utf8
from mining.reading.formats.frames import from_frame
from mining.reading.formats.row_structure import RowStructure, find_structure
from mining.reading.table import Table, stack, tidy

PIECE_ROWS = 500_000
# A row's position is that of its block's first byte, shifted by this much, plus its number in the block.
ROW_BITS = 10
_CELL_LINES = 1000  # How far back a quoted cell may have begun.


class File(NamedTuple):
    """`offset` is the size of the files before it. `folders` are its columns from names such as store=7/."""

    name: str
    offset: int
    folders: Mapping[str, str | None]


class Piece(NamedTuple):
    """Rows of one file. `table.lines` are their positions in the whole input, which give its order."""

    file: str
    table: Table
    encoding: str = ""


class ReadFailure(NamedTuple):
    """`needs_whole_files` says that it may be no fault of the data, but of reading a file from the middle."""

    position: int
    error: InputError
    needs_whole_files: bool


@dataclass(frozen=True)
class Dialect:
    """How a text file is laid out. `opening` is what stands above its first row of data."""

    separator: str
    structure: RowStructure
    opening: bytes

    @classmethod
    def of(cls, name: str, data: bytes, options: ReadOptions) -> Self:
        separator = find_separator(name, data, options)
        text = Text(name, data, separator)
        structure = find_structure(name, text.sample(), options, spaced=separator == " ")
        return cls(separator, structure, b"".join(data.splitlines(keepends=True)[: structure.start]))


@dataclass(frozen=True)
class Cutter:
    """Batches have a file's key, a block's first byte, and then a line of text or the `names` columns."""

    files: Mapping[int, File]
    options: ReadOptions
    names: Sequence[str] = ()
    dialect: Dialect | None = None
    whole_files: bool = False

    def pieces(self, batches: Iterable[pa.RecordBatch]) -> Iterator[Piece | ReadFailure]:
        """Stops at the first problem."""
        for (key, start), runs in groupby(_runs(batches), lambda run: (run[0][0].as_py(), run[1][0].as_py())):
            file = self.files[key]
            position = file.offset + start << ROW_BITS
            chunks = _chunks(run.select(range(2, run.num_columns)) for run in runs)
            tables = self._of_text(file.name, start, chunks) if self.dialect else self._of_frames(chunks)
            try:
                for table, encoding in tables:
                    if len(table):
                        yield Piece(file.name, _placed(table, position, file.folders), encoding)
                    position += len(table)
            except InputError as error:
                yield ReadFailure(position, error, isinstance(error, _Torn))
                return

    def _of_frames(self, chunks: Iterable[pa.Table]) -> Iterator[tuple[Table, str]]:
        for chunk in chunks:
            frame = pl.DataFrame(chunk).cast({pl.selectors.datetime(): pl.Datetime("us")})
            frame.columns = list(self.names)
            yield tidy(from_frame(frame)), ""

    def _of_text(self, name: str, start: int, chunks: Iterable[pa.Table]) -> Iterator[tuple[Table, str]]:
        assert self.dialect
        dialect, at = self.dialect, start
        for raw in _whole_records(map(_joined, chunks)):
            place = f"{name} (counting from near byte {at:,})" if at else name
            data, encoding = to_utf8(Upload(place, raw), self.options)
            check_lines(place, data, self.options)
            skip = 0
            if not at and dialect.structure.header and data.strip():
                dialect = self._own_dialect(name, data)
                skip = dialect.structure.start
            elif not at and data.startswith(dialect.opening):
                skip = dialect.structure.start
            at += len(raw)
            if data[len(dialect.opening) * bool(skip) :].strip():
                yield (
                    self._table(Text(place, data, dialect.separator), replace(dialect.structure, start=skip)),
                    encoding,
                )

    def _own_dialect(self, name: str, data: bytes) -> Dialect:
        assert self.dialect
        if data.startswith(self.dialect.opening):
            return self.dialect
        own = Dialect.of(name, data, self.options)
        if not self.whole_files and (own.separator, own.structure.names) != (
            self.dialect.separator,
            self.dialect.structure.names,
        ):
            raise _Torn(f"{name} has a header of its own.")
        return own

    def _table(self, text: Text, structure: RowStructure) -> Table:
        try:
            table = text.table(structure)
        except InputError as error:
            if not self.whole_files and text.data.count(b'"') % 2:
                raise _Torn(str(error)) from None
            raise
        dialect = {"separator": text.separator, "header": structure.header, "skip_rows": structure.skip}
        return tidy(replace(table, dialect=dialect))


class _Torn(InputError):
    """A block of a file cannot be read without the blocks around it."""


def joined(pieces: Sequence[Piece]) -> Table:
    """One table of pieces with the same columns, which knows each row's file."""
    table = stack({str(at): piece.table for at, piece in enumerate(pieces)})
    files = pl.Series([piece.file for piece in pieces])
    return replace(
        table, files=table.files.respelled(files) if table.files and files.n_unique() > 1 else None
    )


def aligned(piece: Piece, model: Piece) -> Piece:
    """The piece with the model's column names. Files may differ in the order and case of theirs."""
    if piece.table.names == model.table.names and bool(piece.table.rest) == bool(model.table.rest):
        return piece
    name = f"a later part of {piece.file}" if piece.file == model.file else piece.file
    both = stack({model.file: model.table.take(np.arange(len(model.table)) == 0), name: piece.table})
    own = both.take(np.arange(len(both)) > 0)
    return piece._replace(table=replace(own, files=None))


def _placed(table: Table, position: int, folders: Mapping[str, str | None]) -> Table:
    zeros = np.zeros(len(table), np.int32)
    constants = [
        Column(name, pl.Series([value], dtype=pl.String), zeros)
        for name, value in folders.items()
        if name not in table.names
    ]
    lines: np.ndarray = np.arange(position, position + len(table), dtype=np.int64)
    return replace(table, columns=[*table.columns, *constants], lines=lines, left_out=())


def _runs(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The batches, cut wherever another block begins."""
    for batch in filter(len, batches):
        changes = np.flatnonzero(np.diff(batch[0].to_numpy()) | np.diff(batch[1].to_numpy())) + 1
        for first, end in pairwise([0, *changes, len(batch)]):
            yield batch.slice(first, end - first)


def _chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= PIECE_ROWS or sum(part.nbytes for part in held) >= 128 * PIECE_ROWS:
            yield pa.Table.from_batches(held)
            held = []
    if held:
        yield pa.Table.from_batches(held)


def _joined(chunk: pa.Table) -> bytes:
    lines = chunk[0].combine_chunks().cast(pa.binary())
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), b"\n")[0].as_py() + b"\n"


def _whole_records(texts: Iterable[bytes]) -> Iterator[bytes]:
    """The texts, with a quoted cell that runs past the end of one moved to the next."""
    rest = b""
    for text in texts:
        text = rest + text
        end = end_of_records(text)
        text, rest = text[:end], text[end:]
        yield text
    if rest:
        yield rest


def end_of_records(text: bytes) -> int:
    """The end of the last line after which no quotation is open, or of the text if none is near."""
    quotes, end = text.count(b'"'), len(text)
    for _ in range(_CELL_LINES):
        if quotes % 2 == 0:
            return end or len(text)
        start = text.rfind(b"\n", 0, end - 1) + 1
        quotes, end = quotes - text.count(b'"', start, end), start
    return len(text)
