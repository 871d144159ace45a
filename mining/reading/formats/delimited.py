"""Delimited text: its separator and its rows.

Python's `csv` says what the cells are. Polars does the work wherever it is sure to agree.
"""

import csv
import io
import re
from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import polars as pl

from mining.errors import InputError
from mining.reading import patterns, vocabulary
from mining.reading.column import Column
from mining.reading.formats.files import MB
from mining.reading.formats.row_structure import SAMPLE_ROWS, RowStructure
from mining.reading.ledger import Reason
from mining.reading.options import SEPARATOR_WORDS, ReadOptions
from mining.reading.table import Table, blank_rows

_NONE = SEPARATOR_WORDS["none"]
_BATCH = 20_000
_LABEL = re.compile(rb"(?m)^([A-Za-z]{0,3}\d+): ")
_BARE_LIST = re.compile(
    rb"""(?m)^([^"\n\[{(]*), ?(?=[\[{(].*,)([\[{][^\[\]{}\n]*[\]}]|\(['"][^()\n]*\)) *$"""
)

csv.field_size_limit(2**31 - 1)  # Our own limit on a line's length stands in for it.


def check_lines(name: str, data: bytes, options: ReadOptions) -> None:
    limit, start = options.max_line_kb * 1024, 0
    while start + limit < len(data):
        if (end := data.rfind(b"\n", start, start + limit + 1)) < 0:
            line = data.count(b"\n", 0, start) + 1
            message = f"Line {line:,} of {name} is longer than the limit of {options.max_line_kb:,} kB."
            raise InputError(message, "max_line_kb")
        start = end + 1


@dataclass(frozen=True)
class Text:
    name: str
    data: bytes
    separator: str

    def sample(self) -> list[list[str]]:
        return [cells for _, cells in islice(self._records(), SAMPLE_ROWS)]

    def first_cells(self) -> list[str]:
        return ["".join(cells[:1]) for _, cells in self._records()]

    def table(self, structure: RowStructure) -> Table:
        """The rows from `structure.start` on."""
        line, _ = next(islice(self._records(), structure.start, None))
        if structure.ragged:
            lines, lists = self._lists(line)
            return replace(Table.of_lists(lists, structure.names), lines=lines)
        table = self._quick_table(line, structure.names) or self._careful_table(line, structure.names)
        if blank_rows(table).any():
            ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))
            table = table.without(np.isin(table.lines, np.flatnonzero(np.diff(ends) == 1) + 2), Reason.EMPTY)
        return table

    def _quick_table(self, line: int, names: Sequence[str]) -> Table | None:
        if self.separator == " " or not self.separator.isascii():
            return None
        if self.separator == "\t" and b'"' in self.data and _has_bare_quote(self.data):
            return None
        schema = {str(at): pl.String for at in range(len(names))}
        quoted = b'"' in self.data  # Lines are found much faster where no quotes need be minded.
        lazy = pl.scan_csv(
            self.data,
            has_header=False,
            skip_lines=line - 1,
            separator=self.separator,
            quote_char='"' if quoted else None,
            schema=schema,
        )
        try:
            columns = Column.of_frames([lazy], names)
        except pl.exceptions.PolarsError:
            return None
        # A line break in a cell puts line numbers out, and Polars sees no quote that follows a space.
        broken = quoted and any(c.spellings.str.contains('\n|^ +"').any() for c in columns)
        return None if broken else Table.of(columns, line)

    def _careful_table(self, line: int, names: Sequence[str]) -> Table:
        width, lines = len(names), array("i")

        def frames(records: Iterator[tuple[int, list[str]]]) -> Iterator[pl.LazyFrame]:
            while batch := list(islice(records, _BATCH)):
                for number, cells in batch:
                    lines.append(number)
                    if len(cells) > width and any(map(str.strip, cells[width:])):
                        raise too_many_cells(f"Line {number:,} of {self.name}", len(cells), width)
                padded = zip(*((cells + [""] * width)[:width] for _, cells in batch), strict=True)
                yield pl.LazyFrame({str(at): cells for at, cells in enumerate(padded)})

        table = Table.of(Column.of_frames(frames(self._records(line)), names))
        return replace(table, lines=np.array(lines, np.int32))

    def _lists(self, line: int) -> tuple[np.ndarray, pl.Series]:
        if b'"' in self.data:
            lines, rows = zip(*self._records(line), strict=True)
            return np.array(lines, np.int32), pl.Series([_NONE.join(cells) for cells in rows]).str.split(
                _NONE
            )
        texts = pl.read_lines(self.data).to_series()[line - 1 :]
        if self.separator == " ":
            texts = texts.str.strip_chars().str.replace_all(r"[ \t]{2,}|\t", " ")
        return np.arange(len(texts), dtype=np.int32) + np.int32(line), texts.str.split(self.separator)

    def _records(self, start: int = 1) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line and its cells."""
        rest, again = islice(io.BytesIO(self.data), start - 1, None), deque[str]()
        taken: list[str] = []

        def lines() -> Iterator[str]:
            while line := again.popleft() if again else next(rest, b"").decode():
                taken.append(line.strip() + "\n" if self.separator == " " else line)
                yield taken[-1]

        def reader() -> Iterator[list[str]]:
            return csv.reader(lines(), delimiter=self.separator, skipinitialspace=True, strict=True)

        rows, number, tabs = reader(), start, self.separator == "\t"
        while True:
            try:
                cells = next(rows)
                unclosed = len(taken) > (1 if tabs else 2) and _swallowed_rows(cells, taken, self.separator)
            except StopIteration:
                return
            except csv.Error as error:
                unclosed = len(taken) > 1 or "end of data" in str(error)
                cells = _loosely(taken[0], self.separator)
            if unclosed and not tabs:
                raise self._open_quote(number)
            if unclosed:  # Tabs need no quotation marks, so this one is part of a name.
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                rows, cells = reader(), _loosely(taken[0], self.separator)
            yield number, cells
            number += len(taken)
            taken.clear()

    def _open_quote(self, line: int) -> InputError:
        return InputError(f"A quotation mark on line {line:,} of {self.name} is never closed.")


def with_plain_cells(data: bytes) -> bytes:
    """Lines as textbooks and scripts write them, `T1: a, b` and `1,['a', 'b']`, made into CSV."""
    head = data[: MB // 64]
    if all(map(_LABEL.match, head.strip().split(b"\n")[:20])):
        data = _LABEL.sub(rb"\1,", data)
    if _BARE_LIST.search(head):
        data = _BARE_LIST.sub(lambda found: b'%b,"%b"' % (found[1], found[2].replace(b'"', b'""')), data)
    return data


def too_many_cells(place: str, cells: int, width: int) -> InputError:
    return InputError(
        f"{place} has {cells} cells, but the table has {width} columns. "
        "A name or number that holds the separator needs quotation marks around it, "
        "and notes beside the table need a name above them."
    )


def find_separator(name: str, data: bytes, options: ReadOptions) -> str:
    """The separator that yields known column names, else even rows, else the most rows with several cells."""
    if options.separator:
        separator = SEPARATOR_WORDS.get(options.separator.lower(), options.separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise InputError("The separator must be one character, or tab, space or none.", "separator")
        return separator
    if said := re.match(rb'"?sep=([,;|\t])"?\n', data):
        return said[1].decode()
    lines = _sample_lines(data)
    if all(re.search(patterns.LIST, line.strip()) for line in lines[len(lines) > 1 :]):
        return _NONE
    if options.layout == "vertical" and all(":" in line for line in lines):
        return ":"
    scores = {separator: _score(lines, separator) for separator in "\t;|,"}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][-1] else _space_or(",", name, lines, options)


def _sample_lines(data: bytes) -> list[str]:
    """The first lines and, since a file may be sorted by the size of its baskets, the last."""
    lines = data[:MB].decode(errors="ignore").split("\n", SAMPLE_ROWS + 1)
    if len(lines) > SAMPLE_ROWS:
        lines[SAMPLE_ROWS:] = data[-MB // 64 :].decode(errors="ignore").split("\n")[1:][-50:]
    lines = [line for line in lines if line.strip()]
    return [line for line in lines if not re.match(r"[#%]\s", line) or line is lines[-1]]


def _score(lines: list[str], separator: str) -> tuple[int, bool, float]:
    rows = [_loosely(line, separator) for line in lines]
    split = [row for row in rows if len(row) > 1]
    known = max((sum(map(vocabulary.is_known, row[:100])) for row in split[:10]), default=0)
    even = max(Counter(map(len, split)).values(), default=0) >= 0.9 * len(rows)
    return known if known > 1 else 0, even, len(split) / len(rows) + (known > 1)


def _space_or(otherwise: str, name: str, lines: list[str], options: ReadOptions) -> str:
    """With no usual separator in sight, a space may part the items, or just the words of one."""
    lines = [line.strip() for line in lines]
    spaced = [line for line in lines if " " in line]
    if not spaced or any(line.startswith('"') for line in lines):
        return otherwise
    headed = vocabulary.is_known(lines[0]) and not all(re.match(r"\d+ ", line) for line in lines[1:])
    if options.layout in ("basket-per-line", "vertical") or (not headed and _score(lines, " ")[0]):
        return " "
    if headed or (len(lines) == 1 and not lines[0][0].isdigit()):
        return otherwise
    if all(re.search(r"\d|^.$", word) for line in spaced[len(spaced) > 1 :] for word in line.split()):
        return " "
    message = f"{name} has no commas, semicolons or tabs. Do spaces part the items in {spaced[0][:60]!r}?"
    raise InputError(message, "separator", ["space", "none"])


def _loosely(line: str, separator: str) -> list[str]:
    """The cells of one line in which a quote may stand anywhere, as in `"7" plate"`."""
    if '"' not in line:
        return line.split(separator)
    mark = re.escape(separator)
    if separator == "\t":
        parts = line.rstrip("\n").split(separator)
        return [c[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*+"', c) else c for c in parts]
    cells = re.findall(
        rf'{mark}(?: *"((?:""|[^"]|"(?! *(?:{mark}|$)))*+)" *|([^{mark}]*))', separator + line.rstrip("\n")
    )
    return [quoted.replace('""', '"').replace('\\"', '"') or bare for quoted, bare in cells]


def _has_bare_quote(data: bytes) -> bool:
    """Whether a cell between tabs goes on after its quoted start, where Polars would drop the marks."""
    return bool(pl.read_lines(data).to_series().str.contains(r'(?:^|\t)"(?:[^"\t]|"")*"[^"\t]').any())


def _swallowed_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Whether whole rows stand inside one cell, between a stray quote and an inch mark further down."""
    return len(cells) > 1 and all(line.count(separator) == len(cells) - 1 for line in lines)
