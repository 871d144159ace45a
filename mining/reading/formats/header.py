"""From a file's first rows: which are titles, and which is the header, if any."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import prod

from mining.errors import InputError
from mining.reading import patterns, vocabulary
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadOptions

_TOP = 30  # How far down a header is looked for.

Row = list[str]  # Cells without outer spaces, up to the last that is not blank.


def find_header(rows: list[Row], options: ReadOptions, padded: bool) -> tuple[int, bool]:
    """The number of rows to skip, and whether the next is a header."""
    if options.skip_rows is not None:
        first = next((at for at in range(options.skip_rows, len(rows)) if rows[at]), len(rows))
        places = [first][: len(rows) - first]
    else:
        first = next((at for at, row in enumerate(rows) if not _is_title(row)), 0)
        first = _below_headline(rows, first)
        places = [
            at
            for at in range(min(first + _TOP, len(rows)))
            if rows[at] and (at >= first or len(rows[at]) > 1)
        ]
    if options.header is False or not places:
        return first, False
    stated = {
        vocabulary.squash(name) for role in (*ONE_COLUMN, *MANY_COLUMNS) for name in options.columns(role)
    }
    if padded and _heads_padded(rows[first], [row for row in rows[first + 1 :] if row]):
        return first, True
    named = {at: _known_names(rows[at], rows[at + 1 :], stated, at == first) for at in places}
    if any(named.values()):
        return max(named, key=named.__getitem__), True
    if rows[first + 1 : first + 2] == [rows[first]] and not options.header and not options.layout:
        return first, False  # Sorted baskets come twice in a row, and a header does not.
    for at in places[:10]:
        above = max((sum(map(bool, row)) for row in rows[first:at]), default=0)
        if (
            at >= first
            and above < min(len(rows[at]), 3)
            and _heads_figures(rows[at], rows[at + 1 :], at == first)
        ):
            return at, True
    if options.header or options.layout in ("one-hot", "attributes"):
        return first, True
    listed = options.layout in ("basket-per-line", "vertical")
    return first, not listed and _stands_apart(rows[first], [row for row in rows[first + 1 :] if row])


def _below_headline(rows: list[Row], first: int) -> int:
    """Where the rows start, if a few words that never come again stand alone above them."""
    words, below = rows[first : first + 1], [at for at in range(first + 1, len(rows)) if rows[at]]
    if not below or len(words[0]) != 1 or " " not in (line := words[0][0]) or vocabulary.is_known(line):
        return first
    if any(line in rows[at] for at in below) or all(len(rows[at]) == 1 for at in below):
        return first
    set_off = below[0] > first + 1 and below[-1] - below[0] == len(below) - 1
    return below[0] if re.search(patterns.HEADLINE, line) or (set_off and len(below) > 2) else first


def holds_units(names: Row, row: Row, below: list[Row]) -> bool:
    """Whether the row under a one-hot table's names has only words, such as "pcs" and "kg", for ticks."""
    body = [other for other in below[:200] if other]
    if not row or len(body) < 2 or len(names) < len(row) or sum(map(bool, names)) < sum(map(bool, row)):
        return False
    if share(row, patterns.NUMBER, patterns.YES) or share(row[:1], patterns.CODE):
        return False
    if any(vocabulary.rank(name, role) is not None for name in names[1:50] for role in ("item", "code")):
        return False
    columns = [cells_at(body, at) for at in range(min(len(names), 300))]
    ticked = [at for at, cells in enumerate(columns) if not cells or share(cells, patterns.TICK) == 1]
    if len(ticked) < max(len(columns) - 2, 2) or not any(
        share(columns[at], patterns.NO, r"^\D") for at in ticked
    ):
        return False
    words = [row[at] for at in ticked if at < len(row) and row[at]]
    return bool(re.fullmatch(patterns.UNITS, row[0]) or (words and share(words, patterns.NO) < 1))


def has_orange_header(rows: list[Row]) -> bool:
    """Orange writes a row of names, one of types, and one of flags that are mostly blank."""
    if len(rows) < 4 or not len(rows[0]) == len(set(rows[0])) == len(rows[1]) >= len(rows[2]):
        return False
    types = [cell for cell in rows[1] if re.fullmatch("[dcs]|discrete|continuous|string|time|basket", cell)]
    # A basket of items called c, d and s would not name one twice.
    plain = len(set(types)) < len(types) or any(len(cell) > 1 for cell in types)
    flags = all(re.fullmatch(r"(?:(?:class|meta|ignore|weight|[cmiw]|\w+=\S*) ?)*", cell) for cell in rows[2])
    return plain and flags and all(cell in types or cell == "t" or " " in cell for cell in rows[1])


def _known_names(row: Row, below: list[Row], stated: set[str], is_first: bool) -> int:
    """How many of the row's cells are known column names; 0 unless that is enough to make it the header."""
    cells = [cell for cell in row if cell]
    words = [cell for cell in cells[:200] if not cell[0].isdigit()]
    known = [cell for cell in words if vocabulary.is_known(cell) or vocabulary.squash(cell) in stated]
    series = _series(cells)
    if not known and not series:
        return 0
    body = [other for other in below if other and other != row]
    stems = {re.sub(r"\d+", "", cell) for cell in series} - {""}
    if stems and (not (is_first or body) or any(re.sub(r"\d+", "", row[0]) in stems for row in body[:20])):
        return 0  # The items themselves are called item1, item2 and so on.
    if is_first and not body:
        return len(known) if 2 * len(known) >= len(cells) else 0
    # In a list of baskets, an item may be called "card" or "V8". Unlike a header's names, it comes again.
    again = {cell for other in body for cell in other} if len(known) < 3 else set()
    hits = len([cell for cell in {*known, *series} if cell not in again])
    if cells == series and (cells[0].isdigit() or 2 * max(map(len, body), default=0) < len(cells)):
        return 0  # A basket of items 0, 1, 2, as FIMI files may start, or of far more items than the others.
    widths = sorted(map(len, body)) or [0]
    even = widths[len(widths) // 10] == widths[-1] == len(row) and again.isdisjoint(cells)
    covers = len(row) >= widths[len(widths) // 2] - 1 or vocabulary.rank(row[-1], "item") is not None
    enough = hits > 1 or (is_first and hits == 1 and (len(cells) == 1 or (len(cells) == 2 and even)))
    return hits if enough and covers and (hits > 2 or 2 * hits >= len(cells)) else 0


def _heads_padded(row: Row, body: list[Row]) -> bool:
    """Whether a row that spans padded rows is unlike them: it counts the columns, or has only new names."""
    cells = [cell for cell in row if cell]
    if len(cells) < 3 or not body or max(map(len, body)) > len(row):
        return False
    if _series(cells) == cells:
        return True
    if all(cell in ("", name) for other in body for cell, name in zip(other, row, strict=False)):
        return len(body) > 8 and any("" in other for other in body)  # Each item's name is its tick.
    tally = Counter(cell for other in body for cell in other if cell)
    unseen = (list(tally.values()).count(1) + 1) / (tally.total() + 1)
    spanned = max(map(len, body)) == len(row) == len(cells)
    return spanned and len(body) > 20 and not any(map(tally.get, cells)) and unseen ** len(cells) < 1e-4


def _series(cells: Row) -> Row:
    """The cells such as Item 1, Item 2, Item 3, if they count up from 0 or 1."""
    numbered = [cell for cell in cells if cell[-1].isdecimal() and vocabulary.is_numbered(cell)]
    numbers = [int(re.findall(r"\d{1,9}", cell)[-1]) for cell in numbered]
    counts_up = len(numbers) > 1 and numbers[0] < 2 and all(b == a + 1 for a, b in pairwise(numbers))
    return numbered if counts_up and (not numbered[0].isdigit() or len(numbered) == len(cells) > 2) else []


def _heads_figures(row: Row, below: list[Row], is_first: bool) -> bool:
    """Whether the row has words where the rows below it have numbers, dates or ticks."""
    body = [other for other in below[:200] if other and other != row]
    if not body or sum(len(other) > len(row) + 1 for other in body) > len(body) // 20:
        return False
    columns = [(cell, cells) for at, cell in enumerate(row[:300]) if cell and (cells := cells_at(body, at))]
    if all(cell in "xX✓✔" for other in body for cell in other) and len(row) > 1:
        return not share(row, patterns.FLAG)
    # Items called F, X and Y look like ticks too, but no table ticks with all of these.
    letters = {
        c.lower() for _, cells in columns if _is_flags(cells) for c in cells if re.fullmatch("[A-Za-z]", c)
    }
    if not any(letters <= set(pair) for pair in ("x", "yn", "tf", "jn")) and len(body) < 20:
        return False
    ticked = [cell for cell, cells in columns if _is_flags(cells) and cell not in cells]
    if (
        len(ticked) >= max(len(columns) - 1, 2)
        and (is_first or len(body) > 2)
        and share(ticked, patterns.FLAG) < 1
    ):
        return True
    typed = [(cell, cells) for cell, cells in columns if is_figures(cells) or _is_yes_and_no(cells)]
    worded = [
        cell for cell, cells in typed if not share([cell], patterns.NUMBER, patterns.DATE, patterns.CLOCK)
    ]
    if (
        not worded
        or len(worded) < 0.8 * len(typed)
        or {*row} & {cell for other in body for cell in other} - {""}
    ):
        return False
    if share(worded, patterns.FLAG) == 1 or (not is_first and len(body) < 3):
        return False
    return len(typed) == len(columns) > 1 or any(len(c) > min(len(set(c)), 2) for _, c in typed)


def _stands_apart(row: Row, body: list[Row]) -> bool:
    """Whether a row of plain words is too unlike an even table below it to be one of its rows."""
    even = sum(len(other) == len(row) for other in body) >= 0.8 * len(body)
    if len(row) < 2 or not even or len(set(map(tuple, body))) < 3:
        return False
    if {*row} & {cell for other in body for cell in other} - {""} or share(
        row, patterns.NUMBER, patterns.DATE
    ):
        return False
    # A new row's value is unseen about as often as a column's values occur just once (Good-Turing).
    tallies = [Counter(cells_at(body, at)) for at in range(len(row))]
    chance = prod((list(tally.values()).count(1) + 1) / (len(body) + 1) for tally in tallies)
    if chance < 0.002 or (chance < 0.05 and are_apart(body)):
        return True
    if chance < 0.3 and are_apart(body):
        raise InputError(
            f"Are {', '.join(row)[:80]} the names of columns, or items?", "header", [True, False]
        )
    return False


def _is_flags(cells: Sequence[str]) -> bool:
    return share(cells[:100], patterns.FLAG) >= 0.95


def _is_yes_and_no(cells: Sequence[str]) -> bool:
    """One letter throughout, such as f, may as well be an item."""
    return _is_flags(cells) and (len(set(cells)) > 1 or len(cells[0]) > 1)


def _is_title(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    if not cells or re.match(r"sep=|#$|%$|% ", cells[0]) or re.search(patterns.REMARK, cells[0]):
        return True
    return len(cells) <= 2 and bool(re.search(patterns.TITLE + "|:$", cells[0]))


def cells_at(rows: Sequence[Row], at: int) -> Row:
    return [row[at] for row in rows if at < len(row) and row[at]]


def share(cells: Sequence[str], *either: str) -> float:
    """The share of cells that match one of these regular expressions."""
    searches = [re.compile(pattern).search for pattern in either]
    return sum(any(search(cell) for search in searches) for cell in cells) / max(len(cells), 1)


def is_figures(cells: Sequence[str]) -> bool:
    return share(cells[:100], patterns.NUMBER, patterns.DATE, patterns.CLOCK) >= 0.9


def are_apart(body: list[Row]) -> bool:
    """Whether no value stands in two columns."""
    places = {(cell, at) for row in body for at, cell in enumerate(row) if cell}
    return len(places) == len({cell for cell, _ in places})
