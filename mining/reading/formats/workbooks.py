"""A workbook's sheets, and which of them hold the sales."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple
from xml.etree import ElementTree

import polars as pl

from mining.errors import InputError
from mining.reading import vocabulary
from mining.reading.formats.files import MB, Upload, too_large
from mining.reading.formats.frames import NOT_DAMAGE, SplitCells
from mining.reading.options import ReadOptions
from mining.text.words import listed

ALL_SHEETS = "all sheets"
WORKBOOK = re.compile(rb"(?s)PK\x03\x04|\xd0\xcf\x11\xe0|.{0,3}\s*<.{0,1000}?:office:spreadsheet")

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_SAMPLE_ROWS = 40
_NO_SALES = r"(?i)return|refund|credit|cancel|void|retour|devol|storno|copy|kopie|backup|clean|raw|退"


class _Merged(NamedTuple):
    """The first and last row of a cell that spans several."""

    column: int
    top: int
    bottom: int


def from_workbook(file: Upload, options: ReadOptions) -> tuple[dict[str, SplitCells], list[str]]:
    """The chosen sheet, or those that hold sales, by name; and the names of all sheets."""
    with _refusing_damage(file.name):
        book = _Binary(file) if file.data.startswith((b"PK", b"\xd0")) else _Xml(file, options)
        names = book.names
        if options.sheet not in (None, ALL_SHEETS, *names):
            message = f"{file.name} has no sheet called {options.sheet!r}, only {listed(names)}."
            raise InputError(message, "sheet", names)
        chosen = [options.sheet] if options.sheet in names else names
        if len(chosen) > 1:
            samples = {name: SplitCells(name, book.head(name)).sample() for name in names}
            chosen = _likeliest(file.name, samples, options.sheet == ALL_SHEETS)
        if not chosen:
            raise InputError(f"{file.name} has no sheets.")
        sheets = {name: _marked_if_rounded(_unmerged(*book.whole(name))) for name in chosen}
    return {name: SplitCells(f"Sheet {name} of {file.name}", cells) for name, cells in sheets.items()}, names


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except NOT_DAMAGE:
        raise
    except BaseException:
        causes = "It is damaged, has a password, or is another kind of document."
        raise InputError(f"{name} cannot be read as a workbook. {causes}") from None


class _Binary:
    """xlsx, xlsb, xls and ods."""

    def __init__(self, file: Upload) -> None:
        import fastexcel

        self.data, self.book = file.data, fastexcel.read_excel(file.data)
        self.names = self.book.sheet_names

    def head(self, name: str) -> pl.DataFrame:
        sheet = self.book.load_sheet(name, header_row=None, skip_rows=0, n_rows=_SAMPLE_ROWS, dtypes="string")
        return sheet.to_polars().cast(pl.String)

    def whole(self, name: str) -> tuple[pl.DataFrame, list[_Merged]]:
        sheet = self.book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        cells = sheet.to_polars().cast(pl.String)
        if not any(column.has_nulls() for column in cells) or not self._may_have_merged_cells():
            return cells, []
        from python_calamine import CalamineWorkbook

        book = CalamineWorkbook.from_filelike(io.BytesIO(self.data))
        left = sheet.selected_columns[0].absolute_index
        ranges = book.get_sheet_by_name(name, load_merged_cells=True).merged_cell_ranges or []
        return cells, [_Merged(column - left, top, bottom) for (top, column), (bottom, _) in ranges]

    def _may_have_merged_cells(self) -> bool:
        """Finding them reads the sheet again, which a look at the end of its XML mostly saves."""
        if not self.data.startswith(b"PK"):
            return True
        archive = zipfile.ZipFile(io.BytesIO(self.data))
        parts = (archive.read(part) for part in archive.namelist() if "worksheets/" in part)
        ranges = (
            re.findall(rb'ref="[A-Z]+(\d+):[A-Z]+(\d+)"', xml.partition(b"mergeCells")[2]) for xml in parts
        )
        return any(top != bottom for found in ranges for top, bottom in found)


class _Xml:
    """Excel 2003's XML, which many tills still save as .xls."""

    def __init__(self, file: Upload, options: ReadOptions) -> None:
        if b"<!ENTITY" in file.data:
            raise ValueError("No spreadsheet declares entities.")
        self.name, self.options = file.name, options
        sheets = ElementTree.fromstring(file.data.lstrip()).iter(f"{_SS}Worksheet")
        self.sheets = {sheet.get(f"{_SS}Name", "Sheet"): sheet for sheet in sheets}
        self.names = list(self.sheets)

    def head(self, name: str) -> pl.DataFrame:
        return self.whole(name)[0].head(_SAMPLE_ROWS)

    def whole(self, name: str) -> tuple[pl.DataFrame, list[_Merged]]:
        columns: dict[int, dict[int, str]] = {}
        merged, line = [], -1
        for row in self.sheets[name].iter(f"{_SS}Row"):
            line, at = int(row.get(f"{_SS}Index", line + 2)) - 1, -1
            for cell in row.findall(f"{_SS}Cell"):
                at = int(cell.get(f"{_SS}Index", at + 2)) - 1
                if (data := cell.find(f"{_SS}Data")) is not None:
                    text = "".join(data.itertext())
                    # A time of day stands on the day before the first that Excel knows.
                    columns.setdefault(at, {})[line] = re.sub(r"^1899-12-3[01]T", "", text)
                merged.append(_Merged(at, line, line + int(cell.get(f"{_SS}MergeDown", 0))))
                at += int(cell.get(f"{_SS}MergeAcross", 0))
        width = max(columns, default=-1) + 1
        if width > 1 << 14 or (line + 1) * width * 16 > self.options.max_unpacked_mb * MB:
            raise too_large(self.name, self.options)
        blank = pl.repeat(None, line + 1, dtype=pl.String, eager=True)
        filled = {at: blank.clone().scatter(list(own), list(own.values())) for at, own in columns.items()}
        return pl.DataFrame({str(at): filled.get(at, blank) for at in range(width)}), merged


def _unmerged(cells: pl.DataFrame, merged: Iterable[_Merged]) -> pl.DataFrame:
    """A merged cell's value holds for each of its rows that says something of its own."""
    spans = [span for span in merged if span.top < span.bottom and 0 <= span.column < cells.width]
    if not spans:
        return cells
    used = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_list()
    sources = {span.column: list(range(len(cells))) for span in spans}
    for column, top, bottom in spans:
        for row in range(top + 1, min(bottom + 1, len(cells))):
            sources[column][row] = top if used[row] else row
    return cells.with_columns(cells.to_series(column).gather(rows) for column, rows in sources.items())


def _marked_if_rounded(cells: pl.DataFrame) -> pl.DataFrame:
    """A number in a spreadsheet has 15 digits. Longer ids are shown as the rounded figures that they are."""
    for column in cells:
        texts = column.filter(column.str.len_bytes() > 15)
        long = texts.filter(texts.str.contains(r"^[1-9][0-9]{15,40}$")).unique().to_list()
        short = [f"{float(number):.14E}" for number in long]
        # Ids that were kept as text have digits that no floating-point number holds.
        if long and all(
            int(number) == int(float(number)) > 2**53 or not number[15:].strip("0") for number in long
        ):
            cells = cells.with_columns(column.replace(long, short))
    return cells


def _likeliest(book: str, samples: Mapping[str, list[list[str]]], all_sheets: bool) -> list[str]:
    """Sheets with the same columns are periods or stores, unless one may be a copy or hold returns."""
    scores = {name: _promise(rows) for name, rows in samples.items()}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) == 1 or not scores[best[0]]:
        return best[:1]
    headers = [_header(samples[name]) for name in best]
    alike = bool(headers[0]) and len(set(headers)) == 1
    last_rows = [tuple(samples[name][-1]) for name in best]
    copies = any(sum(list(row) in samples[name] for name in best) > 1 for row in last_rows if any(row))
    if all_sheets or (alike and not copies and not any(re.search(_NO_SALES, name) for name in best)):
        return best
    question = f"Which sheet of {book} holds the baskets: {listed(best, 'or')}?"
    raise InputError(question, "sheet", [*best, ALL_SHEETS] if alike else best)


def _header(rows: list[list[str]]) -> frozenset[str]:
    """The names in the first of the widest rows at the top."""
    row = max(rows[:10], key=lambda row: sum(map(bool, row)), default=[])
    return frozenset(cell.strip().casefold() for cell in row if cell)


def _promise(rows: list[list[str]]) -> int:
    def names(*roles: str) -> bool:
        cells = (cell for row in rows[:10] if sum(map(bool, row)) > 1 for cell in row[:100])
        return any(
            vocabulary.rank(cell, role) is not None and not vocabulary.is_vague(cell, role)
            for cell in cells
            for role in roles
        )

    if names("basket", "customer") and names("item", "code", "categories"):
        return 3
    return 2 if sum(sum(map(bool, row)) > 1 for row in rows) > 2 else int(any(map(any, rows)))
