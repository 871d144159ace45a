"""The findings that involve an item or category, cross a level or fit a search."""

import difflib

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.findings import kinship
from mining.analysis.findings.evidence import MEMBERS
from mining.analysis.findings.options import FindingOptions, texts_of
from mining.baskets import UNCATEGORISED, Baskets
from mining.errors import InputError
from mining.text.words import listed, shortened

Mask = NDArray[np.bool_]


def check(baskets: Baskets, options: FindingOptions) -> None:
    """Raise an `InputError` for a choice that these baskets cannot meet, before any slow work."""
    asked_for(baskets.catalog, options)
    if options.across:
        check_level(baskets, options.across, "across")


def check_level(baskets: Baskets, level: str, option: str) -> None:
    """Raise an `InputError` unless the value of this `option` is one of the baskets' category levels."""
    baskets.require("levels")
    if level not in baskets.levels:
        message = f"{option} takes a category level: {listed(baskets.levels, 'or')}."
        raise InputError(f"{message} There is none called {shortened(level, 80)!r}.", option, baskets.levels)


def narrowed(catalog: pl.DataFrame, rows: pl.DataFrame, options: FindingOptions) -> pl.Series:
    """Which rows of evidence meet `involving`, `search` and `across`."""
    shown = pl.repeat(True, len(rows), eager=True)
    for items in asked_for(catalog, options):
        shown &= _any_member(rows, items)
    if options.across:
        unknown = (texts_of(catalog, options.across).fill_null(UNCATEGORISED) == UNCATEGORISED).to_numpy()
        shown &= ~kinship.same_category(catalog, options.across, rows) & ~_any_member(rows, unknown)
    return shown


def asked_for(catalog: pl.DataFrame, options: FindingOptions) -> list[Mask]:
    """Sets of items, of each of which a finding must hold one: those involved, and those with each word."""
    sets = []
    if options.involving:
        sets.append(np.any([_called(catalog, name) for name in options.involving], axis=0))
    if words := options.search.lower().split():
        texts = [texts_of(catalog, column).str.to_lowercase() for column in catalog.columns]
        for word in dict.fromkeys(words):
            sets.append(_any_column([text.str.contains(word, literal=True) for text in texts]))
    return sets


def _called(catalog: pl.DataFrame, name: str) -> Mask:
    """The items that have this name or code, or stand under a category of this name."""
    columns = [texts_of(catalog, column) for column in catalog.columns]
    if not (found := _any_column([column == name for column in columns])).any():
        known = {one.casefold(): one for column in columns for one in column.drop_nulls().unique()}
        near = [repr(known[one]) for one in difflib.get_close_matches(name.casefold(), known, 3, 0.8)]
        advice = f" Did you mean {listed(near, 'or')}?" if near else ""
        raise InputError(f"There is no item or category called {shortened(name, 80)!r}.{advice}", "involving")
    return found


def _any_column(matches: list[pl.Series]) -> Mask:
    return np.any([one.fill_null(False).to_numpy() for one in matches], axis=0)


def _any_member(rows: pl.DataFrame, items: Mask) -> pl.Series:
    first, second, third = (pl.Series(items).gather(rows[member]).fill_null(False) for member in MEMBERS)
    return first | second | third
