"""What people see of a command: tables, notes and progress. Users' text is never markup or a control code."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import polars as pl
from rich.cells import cell_len

from mining.text.tables import Unit, cells

# Control codes, and the marks that turn the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_COLUMN = 60
_BATCH_ROWS = 10_000


def printable(text: str) -> str:
    """The text with whatever a terminal would obey spelled out, as JSON spells it."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str) -> None:
    """Print a result."""
    sys.stdout.buffer.write(f"{printable(text)}\n".encode())
    sys.stdout.flush()


def note(text: str) -> None:
    """Print a remark, away from the results."""
    print(printable(text), file=sys.stderr)


def print_table(table: pl.DataFrame, units: Mapping[str, Unit] | None = None) -> None:
    """Aligned columns, as wide as the first rows need, so that a long table starts at once."""
    widths: list[int] = []
    for batch in list(table.iter_slices(_BATCH_ROWS)) or [table]:
        columns = [list(map(_cell, cells(column, (units or {}).get(column.name)))) for column in batch]
        if not widths:
            columns = [[_cell(name), *texts] for name, texts in zip(table.columns, columns, strict=True)]
            widths = [min(max(map(cell_len, texts)), _WIDEST_COLUMN) for texts in columns]
        padded = map(_pad, columns, widths, [dtype.is_numeric() for dtype in table.dtypes])
        say("\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True)))


def _cell(value: object) -> str:
    return printable(str(value)).replace("\n", " ")


def _pad(texts: list[str], width: int, right: bool) -> list[str]:
    if right:
        return [cell.rjust(width) for cell in texts]
    return [cell + " " * (width - cell_len(cell)) for cell in texts]


@contextmanager
def progress() -> Iterator[Callable[[str, float], None] | None]:
    """A `Job.on_progress` that draws a passing bar, if someone is there to watch it."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, share: bar.update(task, description=_cell(stage), completed=min(share, 0.99))
