"""Saved itemsets as the input of `itemsets` and `rules`, and as the output of `itemsets`."""

from pathlib import Path
from typing import TYPE_CHECKING

from mining.cli.flags import flag
from mining.cli.study import Study
from mining.cli.terminal import note
from mining.errors import InputError
from mining.text.words import counted

if TYPE_CHECKING:
    from mining.itemsets import Itemsets
    from mining.saved.opened import Origin, Saved
    from mining.thresholds import Thresholds


def open_saved(study: Study) -> "Saved | None":
    """The study's file, if it holds saved itemsets."""
    from mining import saved

    if len(study.files) > 1 or not saved.is_saved(study.files[0]):
        return None
    opened = saved.load(study.files[0], study.job)
    settings, origin = study.settings, opened.origin
    typed = [name for part in ("reading", "slice", "level") for name in study.typed[part]]
    if typed := typed + ["catalog"] * bool(study.catalog):
        raise InputError(f"{saved.NO_RECEIPTS} So {flag(typed[0])} cannot be applied.")
    if study.saved and (settings.slice, settings.level) != (origin.slice, origin.level):
        raise InputError(f"{saved.NO_RECEIPTS} So the slice and level in {study.saved} cannot be applied.")
    note(f"Opened {opened.sentence}")
    study.item_catalog = opened.catalog
    return opened


def thresholds_for(opened: "Saved", study: Study) -> "Thresholds":
    """Flags change the thresholds that were mined, unless a settings file has its own."""
    chosen = study.settings.thresholds if study.saved else None
    return chosen or opened.thresholds.changed(**study.typed["thresholds"])


def write_saved(found: "Itemsets", path: Path, origin: "Origin", study: Study) -> None:
    from mining.saved import save

    save(found, path, origin, catalog=study.item_catalog, inputs=study.inputs)
    note(f"Wrote {counted(len(found), 'row')} to {path}. The dashboard and `basketlens rules` can open it.")
