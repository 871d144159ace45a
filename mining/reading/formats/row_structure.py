"""From a file's first rows: where the data starts, and whether its rows are columns or lists of items."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

from mining.errors import InputError
from mining.reading import patterns, vocabulary
from mining.reading.formats.header import (
    Row,
    are_apart,
    cells_at,
    find_header,
    has_orange_header,
    holds_units,
    is_figures,
    share,
)
from mining.reading.options import ReadOptions

SAMPLE_ROWS = 1000

_ENOUGH = 8  # Fewer rows than this can be alike by chance.


@dataclass(frozen=True)
class RowStructure:
    skip: int
    header: bool
    start: int  # The first row of data.
    names: Sequence[str]  # Of all columns or, where rows are ragged, of the fields that lead them.
    ragged: bool
    padding: str = ""  # A word such as NaN that fills ragged rows up.


def find_structure(
    name: str, sample: Iterable[Row], options: ReadOptions, spaced: bool = False
) -> RowStructure:
    """`spaced` says that spaces part the cells, as in FIMI files, where even rows do not make a table."""
    raw = [[cell.strip(" \t\n\xa0") for cell in row] for row in sample]
    padding = _padding(raw)
    rows = [_trimmed(row, padding or "") for row in raw]
    skip, header, start = _find_start(rows, options, padded=padding is not None)
    body = [row for row in rows[start:] if row and not re.search(patterns.REMARK, row[0])]
    if not body:
        raise InputError(
            f"{name} has a header, but no rows below it." if header else f"{name} has no rows of data."
        )
    names = rows[skip] if header else [""] * max(map(len, body))
    if options.layout == "vertical":
        lead: int | None = 1
    elif not header:
        lead = None if _is_table(body, options, spaced) else _leading_fields(body, options, spaced)
    elif padding is not None and not options.layout and not options.item and _holds_lists(names, body):
        lead = _leading_fields(body, options, spaced)
    else:
        lead = _items_run_on(names, body, options)
    if lead is not None:
        return RowStructure(skip, header, start, [*names, *[""] * lead][:lead], True, padding or "")
    if header and _has_row_names(names, body):
        names = ["", *names]
    return RowStructure(skip, header, start, names, False)


def _find_start(rows: list[Row], options: ReadOptions, padded: bool) -> tuple[int, bool, int]:
    """The rows to skip, whether a header follows, and the first row of data, which is below any units."""
    if options.skip_rows in (None, 0) and options.header is not False and has_orange_header(rows):
        return 0, True, 3
    for at in range(1, min(len(rows), 5)):
        if holds_units(rows[at - 1], rows[at], rows[at + 1 :]):
            found = find_header([*rows[:at], *rows[at + 1 :]], options, padded)
            if found == (at - 1, True):
                return at - 1, True, at + 1
    skip, header = find_header(rows, options, padded)
    return skip, header, skip + header


def _trimmed(row: Row, padding: str = "") -> Row:
    end = len(row)
    while end and row[end - 1] in ("", padding):
        end -= 1
    return row[:end]


def _padding(rows: list[Row]) -> str | None:
    """What fills rows of many lengths up to one width, if anything: blanks, or a word for nothing."""
    rows = [row for row in rows if sum(map(bool, row))]
    if len(set(map(len, rows[len(rows) // 10 :]))) != 1:
        return None
    for word in ("NaN", "nan", "NA", "None", "NULL"):
        if any(row[-2:] == [word, word] for row in rows):
            trimmed = [_trimmed(row, word) for row in rows]
            # A table's last columns may be missing too, but its columns share no words.
            words = [[cell if cell[:1].isalpha() else "" for cell in row] for row in trimmed]
            return word if not any(word in row for row in trimmed) and not are_apart(words) else None
    for filler in ("0", "-", "?", "N/A", "null"):
        if _fills_up(filler, rows[1:]):
            return filler
    return "" if any(row[-2:] == ["", ""] for row in rows) else None


def _fills_up(filler: str, rows: list[Row]) -> bool:
    """Whether it only ever follows names, which stand in any column. A table's zeros follow figures."""
    trimmed = [_trimmed(row, filler) for row in rows]
    if len(set(map(len, trimmed))) < 2 or not any(row[-1] == filler for row in rows):
        return False
    names = [cell for row in trimmed[:100] for cell in row[1:]]
    if any(filler in row for row in trimmed) or share(names, patterns.NUMBER, patterns.FLAG, "^$") > 0.05:
        return False
    return bool(names) and not are_apart(trimmed)


def _holds_lists(names: Row, body: list[Row]) -> bool:
    """Whether the columns under a header hold items all the same: any in each, or each its own name."""
    if all(cell in ("", name) for row in body for cell, name in zip(row, names, strict=False)):
        return True
    if any(map(vocabulary.is_known, names[1:])) or share(body[0][1:] + body[-1][1:], patterns.FLAG) > 0.5:
        return False
    packed = sum(all(row) and len(set(row)) == len(row) for row in body) >= 0.9 * len(body)
    return packed and len(set(map(len, body))) > 2 and not are_apart([row[1:] for row in body])


def _is_times(cells: Sequence[str]) -> bool:
    return share(cells[:100], patterns.DATE, patterns.CLOCK, patterns.EPOCH) >= 0.9


def _items_run_on(names: Row, body: list[Row], options: ReadOptions) -> int | None:
    """Under a header such as `id,items`, rows may go on past the last name. If so, where the items start."""
    longer = sum(len(row) > len(names) for row in body)
    places = [at for at, name in enumerate(names) if vocabulary.is_numbered(name)]
    lead = places[0] if places and places[-1] == len(names) - 1 else len(names) - 1
    if options.layout:
        return lead if options.layout == "basket-per-line" and longer else None
    if not longer or _has_row_names(names, body):
        return None
    if lead and not places and vocabulary.rank(names[-1], "item") is None:
        return None
    single = len({tuple(row[:lead]) for row in body}) == len(body) and longer >= 0.2 * len(body)
    return lead if places or not lead or vocabulary.is_plural(names[-1]) or single else None


def _has_row_names(names: Row, body: list[Row]) -> bool:
    """R writes each row's number, with no name above it."""
    counted = [row[0] for row in body] == [str(n) for n in range(1, len(body) + 1)]
    plural = vocabulary.is_plural(names[-1]) or vocabulary.is_numbered(names[-1])
    return counted and len(body) > 2 and not plural and all(len(row) == len(names) + 1 for row in body)


def _is_table(body: list[Row], options: ReadOptions, spaced: bool) -> bool:
    """Whether rows without a header have a meaning for each column, rather than being lists of items."""
    if options.layout or _positions(options, "item"):
        return options.layout != "basket-per-line"
    width, even = Counter(map(len, body)).most_common(1)[0]
    if even < 0.8 * len(body) or max(map(len, body)) > width + 1:
        return False
    columns = [cells_at(body, at) for at in range(width)]
    if share(columns[-1], patterns.LIST) > 0.5:
        return True
    if width > 1 and len(body) > 2:
        if all({*cells} <= {"0", "1"} for cells in columns):
            return True
        if width > 3 and sum(len(set(row)) < len(row) for row in body) > max(len(body) / 2, _ENOUGH):
            return True  # A basket seldom names an item twice; coded attributes often share a value.
        if not (spaced and width > 3) and _are_lines(body, columns, spaced):
            return True
    numbered = [share(cells, r"^[1-9]\d*$", patterns.ROUNDED) for cells in columns]
    if width == 2 and numbered[0] == 1 and numbered[1] < 0.5 and len(set(columns[0])) < len(body):
        return True
    in_cells = share(columns[-1], r"[,;|]|^\d+( \d+)+$") > 0 and max(map(len, body)) == width
    return in_cells and _leading_fields(body, options, spaced) == width - 1


def _are_lines(body: list[Row], columns: list[Row], spaced: bool) -> bool:
    """Whether even rows have ids that repeat, or figures after their words, as lines of receipts do."""
    figures = [is_figures(cells) for cells in columns]
    ids = [cells for cells in columns if share(cells, patterns.CODE) > 0.95 and not _is_times(cells)]
    if all(figures) or len(ids) == len(columns):
        return _starts_with_ids(body, spaced)
    grouped = any(map(_repeats, ids)) and all(len(set(cells)) < len(cells) for cells in ids)
    if grouped or any(figures[figures.index(False) :]):
        return are_apart([list(compress(row, (not figure for figure in figures))) for row in body])
    varied = len(set(map(tuple, body))) > max(len(body) / 2, _ENOUGH)
    if len(columns) == 2 and varied and are_apart(body) and _repeats(columns[0]):
        raise _pairs_or_lines(body)
    return False


def _repeats(cells: Row) -> bool:
    return 1 < len(set(cells)) < len(cells)


def _starts_with_ids(body: list[Row], spaced: bool) -> bool:
    """Whether rows of nothing but numbers or codes are a basket's id and then an item."""
    first = cells_at(body, 0)
    runs = 1 + sum(a != b for a, b in pairwise(first))
    # Numbers may count both baskets and items, but a code such as I3 names only one kind of thing.
    shared = any(not cell.isdecimal() for cell in {*first} & {*cells_at(body, 1)})
    if shared or not _repeats(first) or len(body[0]) > 6:
        return False
    if are_apart([[re.sub(r"\d+", "0", cell) for cell in row[:2]] for row in body]):
        return True
    if len(body) < _ENOUGH and (spaced or runs != len(set(first)) or not are_apart(body)):
        return False
    sorted_sets = all(row in (sorted(row), sorted(row, key=lambda cell: cell.zfill(20))) for row in body)
    if len(body) >= _ENOUGH and runs == len(set(first)) > 2 and (are_apart(body) or not sorted_sets):
        return True
    if len(body[0]) == 2 and not spaced:
        raise _pairs_or_lines(body)
    return False


def _pairs_or_lines(body: list[Row]) -> InputError:
    seen = f"Every line has two cells, such as {', '.join(body[0])[:80]}."
    question = "Is that a basket's id and an item, or two items?"
    return InputError(f"{seen} {question}", "layout", ["item-per-line", "basket-per-line"])


def _positions(options: ReadOptions, *roles: str) -> list[int]:
    """The numbers of the columns that are stated for these roles as "column 1", "column 2" and so on."""
    names = [vocabulary.squash(name) for role in roles for name in options.columns(role)]
    return [int(found[1]) for name in names if (found := re.fullmatch(r"column(\d{1,3})", name))]


def _leading_fields(body: list[Row], options: ReadOptions, spaced: bool) -> int:
    """How many fields, such as an id and a time, stand before the items of each basket."""
    lead = max(_positions(options, "basket", "time", "store", "customer", "attributes", "ignore"), default=0)
    if options.basket == ("",):
        return lead
    for at in range(min(map(len, body[:-1] or body), default=0))[:5]:
        cells, after = cells_at(body, at), [cell for row in body for cell in row[at + 1 :]]
        # Items that are ten-digit codes look like epoch times too, but then all of them do.
        if _is_times(cells) and after and share(after[:200], patterns.EPOCH) < 0.9:
            lead = max(lead, at + 1)
    while lead < 4 and _is_field(body, lead, spaced):
        lead += 1
    rest = [row[lead:] for row in body]
    if not options.basket and not options.layout and len(body[0]) < 5 and _are_ids_and_items(rest):
        message = f"The file has no header. Which columns of {', '.join(body[0])[:80]} identify a basket?"
        raise InputError(message, "basket", [f"column {at}" for at in range(1, len(body[0]))])
    return lead


def _are_ids_and_items(rows: list[Row]) -> bool:
    """Whether each row is a number and then a word, which lists of items would hardly all be."""
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2 or len(set(map(tuple, rows))) < 2:
        return False
    return all(row[0].isdecimal() and not share(row[-1:], patterns.NUMBER, patterns.CODE) for row in rows)


def _is_field(body: list[Row], at: int, spaced: bool) -> bool:
    """Whether the cells at one position are unlike the items that follow them."""
    cells, after = cells_at(body, at), [cell for row in body for cell in row[at + 1 :] if cell]
    if len(cells) < max(0.9 * len(body), 2) or not after:
        return False
    if share(cells, patterns.CODE, patterns.TOTAL) < 0.98:
        return False
    unique = len(set(cells)) == len(cells)
    forms = {re.sub(r"\d+", "0", cell) for cell in cells}
    alike = sum(re.sub(r"\d+", "0", cell) in forms for cell in after) / len(after)
    reused = len(set(cells) & set(after)) / len(set(cells))
    if alike < 0.2 and (len(body) >= _ENOUGH or (not reused and not cells[0].startswith("00"))):
        return unique or len(body) >= _ENOUGH or bool(share(cells, patterns.ROUNDED))
    counts_up = all(
        a.isdecimal() and b.isdecimal() and int(b[-9:]) == int(a[-9:]) + 1 for a, b in pairwise(cells)
    )
    if counts_up and alike <= 0.5 and not reused and not cells[0].startswith("00"):
        return True
    items_recur = len(set(after)) < len(after) / 2
    return unique and len(body) >= (20 if spaced else _ENOUGH) and (counts_up or (not reused and items_recur))
