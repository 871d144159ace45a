"""What every command shares: the input files, the settings as flags change them, and where results go."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from typer import Argument, Option

from mining.baskets import Baskets
from mining.cli.flags import flag, given, made_by
from mining.cli.terminal import note, progress
from mining.core.files import AnyPath, check_target, whole_file
from mining.core.job import Job
from mining.errors import InputError
from mining.reading import Reading, ReadOptions, read
from mining.settings import MOST_BYTES, Settings
from mining.slices import Slice
from mining.text.words import counted, listed
from mining.thresholds import Thresholds

Given = dict[str, Any]

# Reading has a setting of the same name.
_SLICE_FLAGS = {"attributes": "where"}


@dataclass
class Study:
    """`typed` holds the flags that the user gave, for each part of the settings that the command uses."""

    files: list[str]
    catalog: Path | None
    saved: Path | None
    save_to: Path | None
    settings: Settings
    typed: dict[str, Given] = field(default_factory=dict)
    job: Job = field(default_factory=Job)

    def choose(self, **parts: Any) -> None:
        """Put flags over the saved settings: a dict for a part that has settings, or else its value."""
        for part, value in parts.items():
            self.typed[part] = value if isinstance(value, dict) else {} if value is None else {part: value}
            if not self.typed[part]:
                continue
            if part == "thresholds":
                value = (self.settings.thresholds or Thresholds()).changed(**value)
            elif isinstance(value, dict):
                value = replace(getattr(self.settings, part), **value)
            self.settings = replace(self.settings, **{part: value})

    @property
    def inputs(self) -> list[AnyPath]:
        return [path for path in (*self.files, self.catalog, self.saved) if path]

    @contextmanager
    def working(self, output: Path | None, budget: int | None = None) -> Iterator[Job]:
        """Check where files will go, show progress during the block, and save the settings if it succeeds."""
        data = [path for path in (*self.files, self.catalog) if path]
        target = check_target(output, self.inputs) if output else None
        if self.save_to and check_target(self.save_to, data) == target:
            raise InputError("--output and --save-settings name the same file.")
        with progress() as on_progress:
            self.job = Job(budget or self.job.budget, on_progress)
            yield self.job
        if self.save_to:
            with whole_file(self.save_to, data) as file:
                file.write(self.settings.to_json().encode())

    @cached_property
    def reading(self) -> Reading:
        from mining.saved import NO_RECEIPTS, is_saved

        if any(map(is_saved, self.files)):
            raise InputError(f"{NO_RECEIPTS} Give it alone to `itemsets` or `rules`.")
        source = self.files if len(self.files) > 1 else self.files[0]
        reading = read(source, self.settings.reading, self.job, catalog=self.catalog)
        note("\n".join([reading.sentence, *reading.notes]))
        return reading

    @cached_property
    def fitted(self) -> Settings:
        """The settings for this data. Nobody watches a scheduled job, so a serious misfit stops it."""
        if not self.saved:
            return self.settings
        from mining.fitting import fit

        fitted, misfits = fit(self.settings, self.reading.baskets)
        for part, setting, _, message, serious in misfits:
            if part not in self.typed:
                continue
            option = _SLICE_FLAGS.get(setting, setting)
            if setting in self.typed[part]:
                raise InputError(message, option)
            if serious:
                remedy = "" if setting == "slice" else f" Override it with {flag(option)}."
                raise InputError(f"{self.saved} no longer fits. {message}{remedy}")
            note(f"No longer fits: {message}")
        return fitted

    @cached_property
    def baskets(self) -> Baskets:
        """The baskets in the slice, at the chosen level."""
        whole, settings = self.reading.baskets, self.fitted
        baskets = whole.where(settings.slice)
        if settings.slice != Slice():
            if not len(baskets):
                raise InputError(settings.slice.why_empty(whole))
            note(f"Slice: {settings.slice.label}, {len(baskets):,} of {counted(len(whole), 'basket')}.")
        return baskets.roll_up(settings.level)

    @cached_property
    def item_catalog(self) -> pl.DataFrame:
        """The codes that exports put beside names."""
        return self.baskets.catalog

    @property
    def name(self) -> str:
        """The data's name, without the folders, which are nobody else's business."""
        return listed(Path(file).name for file in self.files)

    @property
    def thresholds(self) -> Thresholds:
        """As the Python interface has them by default, but as the dashboard does for a file that it saved."""
        if self.fitted.thresholds or not self.saved:
            return self.fitted.thresholds or Thresholds()
        from mining.proposals import starting_thresholds

        return starting_thresholds(self.baskets, self.job)


def _open_study(
    files: Annotated[list[str], Argument(metavar="FILE", help="One file, or several with the same columns.")],
    reading: Annotated[
        Given, given(ReadOptions, "Reading (what is not given is detected)", {"max_upload_mb"})
    ],
    slice: Annotated[Given, given(Slice, "Slice", (), **_SLICE_FLAGS)],
    catalog: Annotated[
        Path | None, Option(metavar="PATH", help="File of product names and categories.")
    ] = None,
    level: Annotated[str | None, Option(metavar="TEXT", help="Count a category level, not products.")] = None,
    settings: Annotated[
        Path | None, Option(metavar="PATH", help="Saved settings. Flags override them.")
    ] = None,
    save_settings: Annotated[
        Path | None, Option(metavar="PATH", help="Save the settings of this run.")
    ] = None,
) -> Study:
    study = Study(files, catalog, settings, save_settings, _load(settings) if settings else Settings())
    study.choose(reading=reading, level=level)
    try:
        study.choose(slice=slice)
    except InputError as error:
        raise InputError(str(error), _SLICE_FLAGS.get(str(error.option), error.option)) from None
    return study


def _load(path: Path) -> Settings:
    try:
        with path.open("rb") as file:
            return Settings.from_json(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(f"--settings {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"--settings {path}: {error}") from None


Data = Annotated[Study, made_by(_open_study)]
