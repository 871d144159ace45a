"""What every command shares: the input files, and the study that the settings file and the flags make."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mining.algorithms import ALGORITHMS
from mining.cli.flags import flag, given, made_by
from mining.cli.terminal import note, progress
from mining.core.files import AnyPath, check_target, whole_file
from mining.core.job import BUDGET, Job
from mining.errors import InputError
from mining.fitting import fit
from mining.library.datasets import Dataset
from mining.reading import Query, Reading, ReadOptions
from mining.settings import MOST_BYTES, Settings
from mining.slices import Slice
from mining.study import Study
from mining.text.words import counted, listed

Given = dict[str, Any]

# Reading has a setting of the same name.
_SLICE_FLAGS = {"attributes": "where"}


@dataclass
class Invocation:
    """`typed` holds the flags that the user gave, for each part of the settings that the command uses."""

    files: list[str]
    tables: dict[str, Path]
    settings_file: Path | None
    save_to: Path | None
    budget: int
    saved: Settings
    query: Query | None = None
    typed: dict[str, Given] = field(default_factory=dict)

    def choose(self, **parts: Any) -> None:
        """Note flags: a dict for a part that has settings, or else its value, which is None if not given."""
        for part, value in parts.items():
            self.typed[part] = value if isinstance(value, dict) else {} if value is None else {part: value}
        self.over(self.saved)  # A mistake is told before any work is done.

    def over(self, settings: Settings) -> Settings:
        """Some settings with the flags applied."""
        return settings.changed(
            **{part: typed.get(part, typed) for part, typed in self.typed.items() if typed}
        )

    @property
    def inputs(self) -> list[AnyPath]:
        return [path for path in (*self.files, *self.tables.values(), self.settings_file) if path]

    @contextmanager
    def working(self, output: Path | None) -> Iterator[Job]:
        """Check where files will go, show progress during the block, and save the settings if it succeeds."""
        data: list[AnyPath] = [*self.files, *self.tables.values()]
        target = check_target(output, self.inputs) if output else None
        if self.save_to and check_target(self.save_to, data) == target:
            raise InputError("--output and --save-settings name the same file.")
        with progress() as on_progress:
            yield Job(self.budget, on_progress)
        if self.save_to:
            with whole_file(self.save_to, data) as file:
                file.write(self.over(self.saved).to_json().encode())

    def study(self, job: Job) -> Study:
        """The files under the settings, with a word on what was read."""
        source = self.query or (self.files if self.files[1:] else self.files[0])
        dataset = Dataset.of(source, name=self.query.name if self.query else "", **self.tables)
        study = Study(dataset, self.over(self.saved), job=job)
        if not isinstance(reading := study.opened, Reading):
            return self._of_saved_itemsets(study)
        note("\n".join([reading.sentence, *reading.notes]))
        if self.settings_file:
            study = study.under(self._fitted(study))
        if (slice := study.settings.slice) != Slice():
            note(f"Slice: {slice.label}, {study.n:,} of {counted(len(study.whole), 'basket')}.")
        return study

    def _fitted(self, study: Study) -> Settings:
        """Nobody watches a scheduled job, so a serious misfit stops it. Flags stand as they were typed."""
        fitted, misfits = fit(study.settings, study)
        for part, setting, _, message, serious in misfits:
            names = setting.split(", ")
            if part not in self.typed or self.typed[part].keys() >= set(names):
                continue
            if serious:
                remedy = f" Override it with {listed(flag(_SLICE_FLAGS.get(name, name)) for name in names)}."
                raise InputError(
                    f"{self.settings_file} no longer fits. {message}{'' if setting == 'slice' else remedy}"
                )
            note(f"No longer fits: {message}")
        return self.over(fitted)

    def _of_saved_itemsets(self, study: Study) -> Study:
        """Flags change the thresholds that were mined, unless a settings file has its own."""
        from mining.saved import NO_RECEIPTS

        opened, saved = study.opened, self.saved
        typed = [name for part in ("reading", "slice", "level") for name in self.typed[part]]
        if asked := [*typed, *self.tables]:
            raise InputError(f"{NO_RECEIPTS} So {flag(asked[0])} cannot be applied.")
        if self.settings_file and (saved.slice, saved.level) != (opened.origin.slice, opened.origin.level):
            raise InputError(
                f"{NO_RECEIPTS} So the slice and level in {self.settings_file} cannot be applied."
            )
        note(f"Opened {opened.sentence}")
        return study.under(self.over(replace(saved, thresholds=saved.thresholds or opened.thresholds)))


def _of_database(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel="Database")


def _database(
    query: Annotated[str | None, _of_database("SQL", "One statement that gives the lines.")] = None,
    table: Annotated[str | None, _of_database("NAME", "Or a table or view to read whole.")] = None,
    timeout: Annotated[float, _of_database("X", "Most seconds to wait.")] = Query.timeout,
    max_rows: Annotated[int, _of_database("N", "Most rows to take.")] = Query.max_rows,
) -> Given:
    return {"query": query, "table": table, "timeout": timeout, "max_rows": max_rows}


def _invocation(
    files: Annotated[
        list[str],
        Argument(metavar="FILE", help="Files or a folder, - for standard input, or a database's URL."),
    ],
    reading: Annotated[
        Given, given(ReadOptions, "Reading (what is not given is detected)", {"max_upload_mb"})
    ],
    slice: Annotated[Given, given(Slice, "Slice", (), **_SLICE_FLAGS)],
    database: Annotated[Given, made_by(_database)],
    catalog: Annotated[
        Path | None, Option(metavar="PATH", help="File of product names and categories.")
    ] = None,
    customers: Annotated[
        Path | None, Option(metavar="PATH", help="File with a row per customer, whose columns become slices.")
    ] = None,
    promotions: Annotated[
        Path | None, Option(metavar="PATH", help="File of promotions, each with its product and days.")
    ] = None,
    level: Annotated[str | None, Option(metavar="TEXT", help="Count a category level, not products.")] = None,
    algorithm: Annotated[
        str | None, Option(metavar="NAME", help=f"One of: {', '.join(ALGORITHMS)}. [default: auto]")
    ] = None,
    budget: Annotated[int, Option(metavar="N", min=1, help="Most itemsets or rules to hold.")] = BUDGET,
    settings: Annotated[
        Path | None, Option(metavar="PATH", help="Saved settings. Flags override them.")
    ] = None,
    save_settings: Annotated[
        Path | None, Option(metavar="PATH", help="Save the settings of this run.")
    ] = None,
) -> Invocation:
    paths = {"catalog": catalog, "customers": customers, "promotions": promotions}
    tables = {kind: path for kind, path in paths.items() if path}
    call = Invocation(
        files, tables, settings, save_settings, budget, _load(settings) if settings else Settings()
    )
    if database["query"] or database["table"]:
        if files[1:]:
            raise InputError("Give one database, and no other file.")
        call.query = Query(files[0], **database)
    call.choose(reading=reading, level=level, algorithm=algorithm)
    try:
        call.choose(slice=slice)
    except InputError as error:
        raise InputError(str(error), _SLICE_FLAGS.get(str(error.option), error.option)) from None
    return call


def _load(path: Path) -> Settings:
    try:
        with path.open("rb") as file:
            return Settings.from_json(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(f"--settings {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"--settings {path}: {error}") from None


Data = Annotated[Invocation, made_by(_invocation)]
