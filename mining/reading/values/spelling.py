"""Which spellings are one name."""

import numpy as np
import polars as pl

from mining.reading.column import Column, first_rows
from mining.reading.ledger import Merge


def name_key(names: pl.Series) -> pl.Series:
    """Equal for names that differ only in letter case, outer or repeated spaces, or Unicode form."""
    if not names.str.contains("[^!-~]").any():  # Codes mostly are this plain.
        return names.str.to_lowercase()
    folded = names.str.normalize("NFKC").str.to_lowercase()
    folded = folded.str.replace_many(["ß", "ς", "\u200b", "\ufeff", "\u00ad"], ["ss", "σ", "", "", ""])
    return folded.str.replace_all(r"\s+", " ").str.strip_chars()


def commonest_spellings(spellings: pl.Series, counts: pl.Series, firsts: pl.Series) -> pl.Series:
    """For each spelling, the name that it stands under: the commonest with its key, then the first seen."""
    names = spellings.str.strip_chars().replace("", None)
    tally = pl.DataFrame({"name": names, "key": name_key(names), "count": counts, "first": firsts})
    tally = tally.with_columns(pl.sum("count").over("name"), pl.min("first").over("name"))
    best = pl.col("name").sort_by("count", "first", descending=[True, False]).first().over("key")
    return tally.select(best).to_series()


def one_spelling(column: Column, lines: np.ndarray | None = None) -> pl.Series:
    """The name that each of a column's spellings stands under. A row may stand for several `lines`."""
    if name_key(column.values).drop_nulls().n_unique() == column.distinct:
        return column.values
    firsts = first_rows(column.codes, len(column.spellings))
    counts = column.counts if lines is None else np.bincount(column.codes, lines, len(column.spellings))
    return commonest_spellings(column.spellings, pl.Series(counts), pl.Series(firsts))


def list_merges(spellings: pl.Series, names: pl.Series) -> tuple[Merge, ...]:
    """The names that stand for more than one spelling."""
    pairs = pl.DataFrame({"name": names, "spelling": spellings}).drop_nulls().unique()
    others = pairs.filter(pl.len().over("name") > 1, pl.col("name") != pl.col("spelling"))
    grouped = others.group_by("name").agg(pl.col("spelling").sort()).sort("name")
    return tuple(Merge(name, tuple(spelled)) for name, spelled in grouped.iter_rows())


def level_name(column: str) -> str:
    """What a column is called as a category level, clear of the names that a catalog keeps for itself."""
    return f"{column} (category)" if column in ("item", "code", "key") else column
