"""The commands that give an account of a whole study: `summary` and `report`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import polars as pl
from typer import Option

from mining.analysis.moves.options import MoveOptions
from mining.analysis.overview.totals import headlines
from mining.analysis.registry import ANALYSES
from mining.cli.analyses import flags_of
from mining.cli.invocation import Data, Given
from mining.cli.output import Destination, Top
from mining.cli.terminal import note, print_table, printable, say
from mining.core.files import whole_file
from mining.core.options import settings_of
from mining.errors import InputError
from mining.export.facts import account


def summary(call: Data, output: Destination, top: Top = None) -> None:
    """Say how a file is read, account for its lines, and list its items."""
    with call.working(output.path) as job:
        study = call.study(job)
        baskets, items = study.baskets, study.table("items")
    if output.format == "json":
        figures = replace(study.opened, baskets=baskets).summary()
        figures |= {"top_items": items.head(top)["item", "count"].to_dicts()} if top else {}
        text = json.dumps(figures, ensure_ascii=False, indent=2)
        if output.path is None:
            say(text)
            return
        with whole_file(output.path, call.inputs) as file:
            file.write(f"{printable(text)}\n".encode())
        return
    if output.format == "table":
        totals = [(headline.label, headline.value) for headline in headlines(baskets)]
        for heading, rows in {"Totals": totals, **account(study.opened)}.items():
            print_table(pl.DataFrame(rows, {heading: str, "": str}, orient="row"))
            say("")
        top = top or 10
    output.write(items.head(top or len(items)), study, ANALYSES["items"], len(items), call.inputs)


def report(
    call: Data,
    typed: Annotated[dict[str, Given], flags_of("findings", "thresholds", "charges")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="PATH", help="The .html or .pptx file to write.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The report's title.")] = None,
    notes: Annotated[str | None, Option(metavar="TEXT", help="The report's opening words.")] = None,
    scale: Annotated[str | None, Option(metavar="X", help=settings_of(MoveOptions)["scale"].help)] = None,
) -> None:
    """Write a report for a meeting, as one HTML file or as PowerPoint slides.

    It opens with a brief of one page, and shows the pins in --settings, or else the top findings.
    """
    from mining.export.report import compose

    if output is None or output.suffix.lower() not in (".html", ".htm", ".pptx"):
        raise InputError("Name the report's file with --output, such as -o report.html or -o report.pptx.")
    moves = {} if scale is None else {"scale": scale}
    call.choose(**typed, moves=moves, title=title, notes=notes, pins=None, rules={}, network={})
    with call.working(output) as job:
        composed = compose(call.study(job))
    slides = output.suffix.lower() == ".pptx"
    content = composed.to_pptx() if slides else composed.to_html().encode(errors="replace")
    with whole_file(output, call.inputs) as file:
        file.write(content)
    note(f"Wrote {output}.")
