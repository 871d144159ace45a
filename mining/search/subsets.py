"""What a list of itemsets can tell without its baskets, and what it must bring along to do so."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.algorithms import algorithm_for
from mining.core.job import Job
from mining.core.rows import Rows
from mining.errors import InputError
from mining.search.lookup import Index, unextended
from mining.search.ordering import arrange
from mining.search.results import Itemsets
from mining.thresholds import Thresholds

MOST_SUBSETS = 1_000_000
_IDS_AT_ONCE = 1 << 24


def in_order(rows: Rows, counts: NDArray, item_counts: NDArray, job: Job) -> tuple[Rows, NDArray]:
    """Distinct itemsets and their counts, in the order that mining gives them."""
    ranking = np.argsort(-item_counts, kind="stable").astype(np.int32)
    ranks = np.argsort(ranking).astype(np.int32)
    return arrange(Rows(rows.starts, rows.ids.copy()), counts, ranks, ranking, np.int32, job)


def holds_subsets(thresholds: Thresholds, kind: str = "frequent") -> bool:
    """Whether a result has every subset of its itemsets."""
    return (
        kind == "frequent"
        and thresholds.min_length == 1
        and not (thresholds.contains or thresholds.min_value)
    )


def missing_subsets(rows: Rows, items: int, job: Job) -> Rows | None:
    """The subsets that are not among `rows`, or None if there are too many to keep."""
    sizes, missing = rows.sizes, [Rows.from_lists([])]
    listed = Index.of(rows, np.ones(len(rows), np.int64), items, job)
    for size in range(int(sizes.max(initial=0)), 1, -1):
        level = np.concatenate([rows.take(np.flatnonzero(sizes == size)).ids, missing[-1].ids])
        others = np.nonzero(~np.eye(size, dtype=np.bool_))[1]
        level, found = np.sort(level.reshape(-1, size)), np.empty((0, size - 1), np.int32)
        for part in np.array_split(level, level.size * size // _IDS_AT_ONCE + 1):
            job.report("Listing subsets")
            smaller = part[:, others].reshape(-1, size - 1)
            smaller = np.concatenate([found, smaller[listed.find(_rows(smaller)) == 0]])
            found = pl.DataFrame(smaller, orient="row").unique(maintain_order=True).to_numpy()
            if len(found) + sum(map(len, missing)) > MOST_SUBSETS:
                return None
        missing.append(_rows(found))
    return Rows.joined(missing)


def condensed(found: Itemsets, thresholds: Thresholds, kind: str, job: Job) -> Itemsets:
    """What mining a `kind` with tighter thresholds would give."""
    algorithm_for("auto", kind)
    if kind == found.kind:
        return found.filter(thresholds)
    if found.kind != "frequent":
        raise InputError(f"Only {found.kind} itemsets were mined, so no other kind can be listed.", "kind")
    scope = found.scope
    if scope.exclude or scope.max_length == thresholds.max_length == found.packed.sizes.max(initial=0):
        raise InputError(
            f"Whether an itemset is {kind} depends on larger ones that were left out when these were mined. "
            "Mine again with no maximum length and no excluded items.",
            "kind",
        )
    frequent = found.take(found.counts >= thresholds.least_count(found.n))
    kept = unextended(frequent.rows, frequent.counts, len(found.item_counts), kind == "closed", job)
    return replace(frequent.take(kept).filter(thresholds), kind=kind)


def _rows(matrix: NDArray) -> Rows:
    return Rows.from_sizes(np.full(len(matrix), matrix.shape[1]), matrix.ravel())
