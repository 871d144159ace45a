"""Ways of writing that mean something other than they seem to: a tick of any kind, `Table[Column]`, prose."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from mining.errors import InputError
from mining.reading import patterns, vocabulary
from mining.reading.options import MANY_COLUMNS, ONE_COLUMN, ReadOptions
from mining.reading.table import Table, distinct_names

_TICK = "x"
_QUALIFIED = re.compile(r"'?([^\[\]']*)'?\[([^\[\]]+)\]")
_SENTENCE = re.compile(r"(?:[^\W\d]+[,;:]? ){3}[^\W\d]{2,}[.!?](?:\s|$)|[^\W\d]{8}[。！？]")


def sample_with_plain_ticks(rows: list[list[str]]) -> list[list[str]]:
    """The first rows with "x" for the one mark, if there is one, that stands against blanks."""
    tally = Counter(cell.strip() for row in rows[:200] for cell in row if cell.strip())
    if not tally:
        return rows
    mark = tally.most_common(1)[0][0]
    start = next(at for at, row in enumerate(rows) if mark in map(str.strip, row))
    body = [[cell.strip() for cell in row] for row in rows[start : start + 200]]
    columns = [{row[at] for row in body if at < len(row)} for at in range(min(max(map(len, body)), 300))]
    if not start or _mark(columns) != mark or all(row.count(mark) < 2 for row in body):
        return rows
    return [[_TICK if cell.strip() == mark else cell for cell in row] for row in rows]


def with_plain_ticks(table: Table) -> Table:
    columns = table.columns[:300]
    cells = [{cell or "" for cell in column.values[:3]} for column in columns]
    if not table.dialect.get("header") or table.declared or not (mark := _mark(cells)):
        return table
    ticked = [replace(c, spellings=c.values.replace(mark, _TICK)) for c in table.columns]
    return replace(table, columns=[column.respelled(column.spellings) for column in ticked])


def _mark(columns: Sequence[Collection[str]]) -> str | None:
    """What all columns but a few hold where they are not blank, unless it is a tick or a figure already."""
    held = [{*cells} - {""} for cells in columns]
    marks = Counter(cell for cells in held if len(cells) == 1 for cell in cells)
    if len(marks) != 1 or not any("" in cells for cells in columns):
        return None
    [(mark, ticked)] = marks.items()
    if ticked < max(2, 0.6 * sum(map(bool, held))) or re.search(patterns.TICK, mark):
        return None
    return None if re.search(patterns.NULL, mark) else mark


def with_plain_names(table: Table, options: ReadOptions) -> Table:
    """Power BI calls each column `Table[Column]`. A name that the user states stays as it is."""
    parts = [found for name in table.names if (found := _QUALIFIED.fullmatch(name))]
    if len(parts) < max(len(table.columns), 2):
        return table
    stated = {name for role in (*ONE_COLUMN, *MANY_COLUMNS) for name in options.columns(role)}
    several, bare = len({found[1] for found in parts} - {""}) > 1, Counter(found[2] for found in parts)

    def plain(found: re.Match[str]) -> str:
        both = f"{found[1]} {found[2]}"
        if found[0] in stated:
            return found[0]
        return both if several and (bare[found[2]] > 1 or vocabulary.is_known(both)) else found[2]

    names = distinct_names(map(plain, parts))
    return replace(table, columns=[replace(c, name=n) for c, n in zip(table.columns, names, strict=True)])


def check_not_prose(name: str, data: bytes, options: ReadOptions) -> None:
    """A letter or a readme has sentences, no even columns, and no items that come again."""
    if options.layout or options.separator or options.item:
        return
    lines = [line.strip() for line in data[: 1 << 13].decode(errors="ignore").splitlines() if line.strip()]
    sentences = _SENTENCE.findall(" ".join(lines))
    if not sentences or 6 * len(sentences) < len(lines):
        return
    for mark in ",;\t|":
        counts = Counter(re.sub('"[^"]*"', "", line).removesuffix(mark).count(mark) for line in lines)
        [(usual, even)] = counts.most_common(1)
        if (usual and even >= max(0.8 * len(lines), 2)) or _is_header(lines[0].split(mark)):
            return
    cells = [cell.strip() for line in lines for cell in re.split("[,;\t|]", line) if cell.strip()]
    if len(set(cells)) > 0.85 * len(cells):
        example = next((line for line in lines if _SENTENCE.search(line)), lines[0])
        message = (
            f"{name} reads like prose, not like sales: {example[:80]!r}. Is each line a basket after all?"
        )
        raise InputError(message, "layout", ["basket-per-line"])


def _is_header(cells: list[str]) -> bool:
    return sum(map(vocabulary.is_known, cells[:100])) > 1
