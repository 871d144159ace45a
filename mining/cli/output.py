"""Where a command's result goes, and in which format."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from typer import Option

from mining.analysis.definition import Analysis
from mining.cli.flags import made_by
from mining.cli.terminal import note, print_table, say
from mining.core.files import AnyPath, whole_file
from mining.errors import InputError
from mining.export import tables
from mining.study import Study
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
        self, table: pl.DataFrame, study: Study, analysis: Analysis, total: int, inputs: list[AnyPath]
    ) -> None:
        """Give a table that is the top of an analysis's `total` rows."""
        catalog, cut = study.assortment.catalog, total > len(table)
        held = top_of(len(table), max(total, len(table)), analysis.noun)
        if self.path:
            with whole_file(self.path, inputs) as file:
                tables.dump(table, self.format, file, catalog)
            note(f"Wrote {counted(len(table), 'row')} to {self.path}{f' ({held})' if cut else ''}.")
            return
        if self.format == "table":
            print_table(table, analysis.units)
        elif sys.stdout.isatty():
            say(tables.to_bytes(table, self.format, catalog).decode("utf-8-sig").rstrip("\n"))
        else:
            tables.dump(table, self.format, sys.stdout.buffer, catalog, piped=True)
            sys.stdout.flush()
        note(f"{held.capitalize()}.{' --top gives more.' if cut else ''}")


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
