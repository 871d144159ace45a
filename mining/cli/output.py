"""Where a command's result goes, and in which format."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from typer import Option

from mining.cli.flags import made_by
from mining.cli.study import Study
from mining.cli.terminal import note, print_table, say
from mining.core.files import whole_file
from mining.errors import InputError
from mining.export import tables
from mining.text.words import counted, top_of

_SCREEN_ROWS = 40


@dataclass(frozen=True)
class Output:
    format: str
    path: Path | None

    def rows(self, top: int | None, total: int) -> int:
        """How many of a ranked result's rows to give. Only a table on a screen stops short unasked."""
        return min(top or (_SCREEN_ROWS if self.format == "table" and sys.stdout.isatty() else total), total)

    def write(
        self, study: Study, table: pl.DataFrame, noun: str, total: int = 0, brief: Sequence[str] = ()
    ) -> None:
        """Give a table that is the top of `total` rows. People get the `brief` columns, and programs all."""
        catalog, held = study.item_catalog, top_of(len(table), max(total, len(table)), noun)
        if self.path:
            with whole_file(self.path, study.inputs) as file:
                tables.dump(table, self.format, file, catalog)
            note(f"Wrote {counted(len(table), 'row')} to {self.path}{f' ({held})' * (total > len(table))}.")
            return
        if self.format == "table":
            print_table(table.select(name for name in brief if name in table.columns) if brief else table)
        elif sys.stdout.isatty():
            say(tables.to_bytes(table, self.format, catalog).decode("utf-8-sig").rstrip("\n"))
        else:
            tables.dump(table, self.format, sys.stdout.buffer, catalog, piped=True)
            sys.stdout.flush()
        note(f"{held.capitalize()}.{' --top gives more.' * (total > len(table))}")


def _choose_output(
    format: Annotated[
        Literal["table", "csv", "json"] | None, Option(help="What to print. [default: table]")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="Write a .csv, .xlsx, .parquet or .json file instead."),
    ] = None,
) -> Output:
    if output is None:
        return Output(format or "table", None)
    if format in (None, "table"):
        return Output(tables.format_of(output), output)
    if output.suffix.lower()[1:] in tables.FORMATS.keys() - {format}:
        raise InputError(f"--format {format} does not match the name {output}. Leave out --format.")
    return Output(format, output)


Destination = Annotated[Output, made_by(_choose_output)]
Top = Annotated[int | None, Option(metavar="N", min=1, help="Give only the first N.")]
