"""Findings that surprise nobody: two items of one category, or two variants of one product."""

from collections.abc import Callable
from itertools import combinations

import polars as pl

from mining.analysis.findings.evidence import MEMBERS
from mining.baskets import UNCATEGORISED

_SIZE = r"\b\d[\d.,]*\s?(?:x\s?\d[\d.,]*\s?)?(?:[mcd]?l|[mk]?g|[cm]m|oz|lbs?|ct|pk|pack|pcs?)\b"
_VARIETY = (
    r"\b(?:black|blue|brown|gold|green|gr[ae]y|ivory|orange|pink|purple|red|silver|white|yellow"
    r"|small|medium|large|mini|x*[sl]|m)\b"
)
_FILLER = r"\b(?:and|of|the|with|in|for|set|pack)\b"
_FEW_NAMES, _FEW_SHARE = 4, 0.01


def same_category(catalog: pl.DataFrame, level: str, findings: pl.DataFrame) -> pl.Series:
    """Which rows of evidence have two items that share a category at `level`."""
    categories = catalog[level].alias("category").cast(pl.String).replace(UNCATEGORISED, None).rank("dense")
    return _any_two(findings, lambda one, other: categories.gather(one) == categories.gather(other))


def variants(catalog: pl.DataFrame, findings: pl.DataFrame) -> pl.Series:
    """Which rows of evidence have two items that look like one product in two sizes, colours or designs.

    Their names are equal but for size and colour, or share two words that make up half of the shorter name;
    or their codes differ only in the letters after a number.
    """
    codes = catalog.get_column("code", default=pl.repeat(None, len(catalog), eager=True)).cast(pl.String)
    stems = codes.str.extract(r"^(\d{4,})[A-Za-z]{0,2}$").rank("dense")
    numbered = _words(catalog)

    def alike(one: pl.Series, other: pl.Series) -> pl.Series:
        these, those = numbered.gather(one), numbered.gather(other)
        shared = these.list.set_intersection(those).list.len()
        equal = (shared > 0) & (shared == these.list.len()) & (shared == those.list.len())
        similar = (shared >= 2) & ((2 * shared >= these.list.len()) | (2 * shared >= those.list.len()))
        return equal | similar | (stems.gather(one) == stems.gather(other))

    return _any_two(findings, alike)


def namesakes(catalog: pl.DataFrame, pairs: pl.DataFrame) -> pl.Series:
    """Which pairs have all the words of one name in the other, apart from sizes and colours.

    One of those words must be in few names, unlike "frozen" or "organic".
    """
    words = _words(catalog)
    uses = words.explode().drop_nulls().alias("word").value_counts()
    telling = uses.filter(pl.col("count") <= max(_FEW_NAMES, _FEW_SHARE * len(catalog)))["word"].implode()
    these, those = words.gather(pairs["lead"]), words.gather(pairs["attached"])
    shared = these.list.set_intersection(those)
    inside = (shared.list.len() == these.list.len()) | (shared.list.len() == those.list.len())
    return inside & shared.list.eval(pl.element().is_in(telling)).list.any()


def _words(catalog: pl.DataFrame) -> pl.Series:
    """The words of each name that say what it is, as numbers, which compare several times faster."""
    plain = catalog["item"].str.to_lowercase().str.replace_all(f"{_SIZE}|{_FILLER}", " ")
    words = plain.str.replace_all(_VARIETY, " ").str.extract_all(r"[\w=']+").list.unique()
    vocabulary = pl.Enum(words.explode().drop_nulls().unique())
    return words.cast(pl.List(vocabulary)).to_physical()


def _any_two(findings: pl.DataFrame, related: Callable[[pl.Series, pl.Series], pl.Series]) -> pl.Series:
    first, second, third = (related(*two).fill_null(False) for two in combinations(findings[MEMBERS], 2))
    return first | second | third
