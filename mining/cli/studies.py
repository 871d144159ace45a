"""The operator's view of the library: list, export, hand over and delete what people have kept."""

import re
import sys
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
import typer
from typer import Argument, Option

from mining.cli.hosting import OWNER, Hosting
from mining.cli.terminal import note, print_table, say
from mining.errors import InputError
from mining.library.library import Library
from mining.library.shelves import Folder
from mining.library.studies import free_name
from mining.reading.attached import ATTACHABLE

_COLUMNS = {
    "id": str,
    "kind": str,
    "owner": str,
    "name": str,
    "data": str,
    "bytes": int,
    "last_used": date,
    "shared": bool,
}


def studies(
    action: Annotated[
        Literal["list", "export", "hand-over", "delete"], Argument(help="What to do.")
    ] = "list",
    what: Annotated[str, Argument(help="The id of a study or a dataset, or an owner, as listed.")] = "",
    to: Annotated[str, Option(metavar="OWNER", help="Who gets it: an email address, or an owner.")] = "",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="PATH", help="A new folder to export to.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Delete without asking.")] = False,
    format: Annotated[Literal["table", "json"], Option(help="How to list.")] = "table",
    home: Annotated[Path | None, Option(metavar="PATH", help="The library's folder, as for serve.")] = None,
) -> None:
    """List, export, hand over or delete the dashboard's kept datasets and studies."""
    library = Library.at((Hosting(home=home) if home else Hosting.from_environment()).folder)
    everything = _listing(library)
    rows = everything.filter(pl.any_horizontal(pl.col("id", "owner", "data") == what)) if what else everything
    if what and rows.is_empty():
        raise InputError(f"No study, dataset or owner is called {what!r}. `basketlens studies` lists them.")
    if action == "list":
        say(rows.write_json()) if format == "json" else print_table(rows)
        return
    if not what or what not in {*rows["id"], *rows["owner"]}:
        raise InputError(f"Say what to {action}: an id or an owner, as `basketlens studies` lists them.")
    owner = rows["owner"][0]
    if action == "export":
        _export(library, rows, output)
    elif action == "hand-over":
        library.hand_over(owner, _receiver(to, set(everything["owner"])), None if what == owner else what)
        note(f"Handed over to {to}. Any links that shared it no longer work.")
    else:
        _confirm(rows, yes)
        library.forget(owner) if what == owner else library.delete(owner, what)
        note("Deleted.")


def _listing(library: Library) -> pl.DataFrame:
    rows: list[tuple[object, ...]] = []
    for kept in library.datasets():
        kind, size = (
            "table" if kept.is_table else "dataset",
            sum(one.size for one in library.files(kept.key)),
        )
        rows.append(
            (kept.key, kind, kept.owner, kept.name, kept.key, size, date.fromtimestamp(kept.used), False)
        )
    for one in library.studies.all():
        size, used = len(one.settings.encode()), date.fromtimestamp(one.used)
        rows.append((one.id, "study", one.owner, one.name, one.data, size, used, one.link is not None))
    return pl.DataFrame(rows, _COLUMNS, orient="row").sort("owner", "data", "kind", "name")


def _export(library: Library, rows: pl.DataFrame, output: Path | None) -> None:
    """A folder for each dataset: its files as they were uploaded, and a settings file for each study."""
    if output is None or output.exists():
        raise InputError("Name a folder that does not exist yet with --output.")
    owner, folders = rows["owner"][0], set[str]()
    Folder(output)
    for (key,), its in rows.filter(pl.col("kind") != "table").group_by("data", maintain_order=True):
        kept = library.get(owner, key)
        folders.add(name := free_name(_file_name(kept.name if kept else key), folders))
        studies = [study for study in library.studies.of(owner, key) if study.id in its["id"]]
        used = [study.attached for study in studies] + ([kept.attached] if kept else [])
        tables = {kind: sorted({one[kind] for one in used if kind in one}) for kind in ATTACHABLE}
        _write(output / name, [(f"{study.name}.json", study.settings.encode()) for study in studies])
        for part, keys in ("data", [key]), *tables.items():
            if files := [library.content(file) for one in keys for file in library.files(one)]:
                _write(output / name / part, list(files))
    note(f"Exported to {output}.")


def _write(path: Path, files: list[tuple[str, bytes]]) -> None:
    folder = Folder(path)
    for wanted, content in files:
        name, turn = _file_name(wanted), 1
        while (path / name).exists():
            turn += 1
            name = f"{turn} {_file_name(wanted)}"
        with folder.create(name) as file:
            file.write(content)


def _file_name(name: str) -> str:
    """People choose these names, so none may lead to another folder."""
    return re.sub(r"[^\w .()+,-]", "_", name)[-60:].strip(". ") or "_"


def _receiver(to: str, owners: set[str]) -> str:
    if "@" not in to and to != OWNER and to not in owners and not re.fullmatch("browser-[0-9a-f]{24}", to):
        raise InputError(f"Give --to an email address, {OWNER!r}, or the name on a browser's Library page.")
    return to.strip().lower()


def _confirm(rows: pl.DataFrame, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError("Deleting cannot be undone. Pass --yes if that is what you want.")
    print_table(rows)
    typer.confirm("Delete these for good?", abort=True)
