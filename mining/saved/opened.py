"""Itemsets that were mined earlier or elsewhere, and the questions that they can still answer."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Unpack

import polars as pl

from mining.core.docstrings import lists_parameters
from mining.core.job import Job
from mining.core.options import option, options
from mining.errors import InputError
from mining.itemsets import Itemsets
from mining.reading import ReadOptions
from mining.rules import Rules
from mining.search.subsets import condensed
from mining.slices import Slice
from mining.text.words import counted, listed, percent
from mining.thresholds import ThresholdKeywords, Thresholds, chosen_thresholds

NO_RECEIPTS = "This file holds saved itemsets, not the receipts that they were mined from."


@options
class Origin:
    """Where saved itemsets came from."""

    source: str = option("", "The name of the data.")
    engine: str = option("local", "What mined it: local or spark.")
    reading: ReadOptions = option(ReadOptions(), "How the data was read.")
    level: str | None = option(None, "The category level that was counted, or else products.")
    slice: Slice = option(Slice(), "Which baskets counted.")


@dataclass(frozen=True, eq=False)
class Saved:
    """An opened file. `catalog` is like that of `Baskets`, for exports."""

    found: Itemsets
    origin: Origin
    catalog: pl.DataFrame
    gives_rules: bool

    @property
    def n(self) -> int:
        """The number of baskets that were mined."""
        return self.found.n

    @property
    def nbytes(self) -> int:
        return self.found.nbytes + int(self.catalog.estimated_size())

    @property
    def thresholds(self) -> Thresholds:
        """The loosest thresholds for itemsets that the file can serve, with the usual ones for rules."""
        usual = Thresholds()
        return replace(
            self.found.thresholds, min_confidence=usual.min_confidence, max_consequent=usual.max_consequent
        )

    @cached_property
    def frequencies(self) -> pl.DataFrame:
        """Each item that occurs, frequent or not, commonest first: `item`, `count` and `support`."""
        counts = self.found.item_counts
        table = pl.DataFrame(
            {"item": self.catalog["item"], "count": counts, "support": counts / max(self.n, 1)}
        )
        return table.filter(counts > 0).sort("count", descending=True, maintain_order=True)

    @property
    def sentence(self) -> str:
        source, slice = self.origin.source, self.origin.slice
        return (
            f"{counted(len(self.found), f'saved {self.found.kind} itemset')}, mined"
            f"{' on Spark' * (self.origin.engine == 'spark')} from {counted(self.n, 'basket')}"
            f"{f' of {source}' * bool(source)}{f' ({slice.label})' * (slice != Slice())} "
            f"at a support of {self._support}."
        )

    @lists_parameters(Thresholds)
    def itemsets(
        self,
        thresholds: Thresholds | None = None,
        /,
        *,
        kind: str | None = None,
        job: Job | None = None,
        **changes: Unpack[ThresholdKeywords],
    ) -> Itemsets:
        """What `mine_itemsets` would give. Unless given, thresholds and kind are those that were mined.

        {parameters}
        """
        thresholds = chosen_thresholds(thresholds, changes, self.thresholds)
        self.check(thresholds)
        return condensed(self.found, thresholds, kind or self.found.kind, job or Job())

    @lists_parameters(Thresholds)
    def rules(
        self,
        thresholds: Thresholds | None = None,
        /,
        *,
        kind: str | None = None,
        job: Job | None = None,
        **changes: Unpack[ThresholdKeywords],
    ) -> Rules:
        """What `mine_rules` would give. Unless given, thresholds and kind are those that were mined.

        {parameters}
        """
        if not self.gives_rules:
            raise InputError(
                "Rules need the counts of these itemsets' subsets, and there were too many to save. "
                "Save all frequent itemsets instead, perhaps at a higher support."
            )
        thresholds = chosen_thresholds(thresholds, changes, self.thresholds)
        return self.itemsets(thresholds, kind=kind, job=job).rules(thresholds, job)

    def check(self, wanted: Thresholds) -> None:
        """Raise an `InputError` that names the limit, if these thresholds ask for more than was mined."""
        mined, least = self.found.thresholds, self.found.thresholds.least_count(self.n)
        support = "min_support" if wanted.min_count is None else "min_count"
        longest = mined.max_length
        passed = {
            support: wanted.least_count(self.n) < least and f"a support of {self._support}",
            "min_length": wanted.min_length < mined.min_length and f"a minimum length of {mined.min_length}",
            "max_length": longest
            and not 0 < (wanted.max_length or 0) <= longest
            and f"a maximum length of {longest}",
            "min_value": (wanted.min_value or 0) < (mined.min_value or 0)
            and f"a minimum value of {mined.min_value}",
            "contains": set(mined.contains) - set(wanted.contains)
            and f"{listed(map(repr, mined.contains))} required",
            "exclude": set(mined.exclude) - set(wanted.exclude)
            and f"{listed(map(repr, mined.exclude))} excluded",
        }
        for name, limit in passed.items():
            if limit:
                raise InputError(
                    f"These itemsets were mined with {limit}. To go past that, mine again.", name
                )

    @property
    def _support(self) -> str:
        least = self.found.thresholds.least_count(self.n)
        return f"{percent(least / max(self.n, 1))} ({counted(least, 'basket')})"
