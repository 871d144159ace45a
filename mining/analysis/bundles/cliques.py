"""Sets of items in which every two are closely tied, and which many baskets hold whole.

The largest cliques of a graph can take exponential time to find. So each is grown from one tie, always by the
item whose weakest tie to the set is strongest, and the largest of those are taken first.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import polars as pl

from mining.analysis.chance.levels import LEAST_COUNT
from mining.analysis.chance.model import Chance
from mining.core.job import Job

LEAST_PIECES = 3
# Two pieces are together in this share of the baskets with either, and all in this share of those with any.
_LEAST_JACCARD, _LEAST_WHOLE = 0.3, 0.1
# Items that are in most baskets overlap that much with next to no link.
_LEAST_LIFT = 1.25

_Ties = dict[int, dict[int, float]]


def families(chance: Chance, held: pl.DataFrame, job: Job) -> list[list[int]]:
    """The item ids of each family, from the evidence on pairs that hold up. No item is in two."""
    count, either = pl.col("count"), pl.col("lead_count") + chance.counts[held["attached"].to_numpy()]
    pairs = held.with_columns(jaccard=count / (either - count)).filter(
        pl.col("jaccard") >= _LEAST_JACCARD,
        count >= _LEAST_LIFT * pl.col("expected"),
        ~pl.col("same_people").fill_null(False),
    )
    seeds = pairs.sort(-pl.col("jaccard"), "lead", "attached").select("lead", "attached", "jaccard").rows()
    found: list[list[int]] = []
    taken: set[int] = set()
    # What a larger family leaves of a smaller one is tried again in the next round.
    while candidates := job.run("Looking for bundles", lambda: list(_candidates(chance, seeds, taken))):
        for pieces, _ in sorted(candidates, key=lambda one: (-len(one[0]), -one[1])):
            if taken.isdisjoint(pieces):
                taken.update(pieces)
                found.append(sorted(pieces))
    return found


def _candidates(
    chance: Chance, seeds: list[tuple[int, int, float]], taken: set[int]
) -> Iterator[tuple[list[int], int]]:
    """Sets of items that are not yet `taken`, each with the number of baskets that hold it whole."""
    seeds = [seed for seed in seeds if taken.isdisjoint(seed[:2])]
    ties: _Ties = defaultdict(dict)
    for one, other, jaccard in seeds:
        ties[one][other] = ties[other][one] = jaccard
    covered: set[frozenset[int]] = set()
    for one, other, _ in seeds:
        if frozenset((one, other)) not in covered and ties[one].keys() & ties[other].keys():
            pieces, whole = _grown(chance, ties, one, other)
            if len(pieces) >= LEAST_PIECES:
                covered.update(map(frozenset, combinations(pieces, 2)))
                yield pieces, whole


def _grown(chance: Chance, ties: _Ties, one: int, other: int) -> tuple[list[int], int]:
    pieces, whole = [one, other], chance.holding(one, other)
    some = np.union1d(chance.holding(one), chance.holding(other))
    weakest = _tied_to(ties[one], ties[other])
    while weakest:
        best = max(weakest, key=lambda item: (weakest[item], -item))
        holders = chance.holding(best)
        still, wider = np.intersect1d(whole, holders, assume_unique=True), np.union1d(some, holders)
        if len(still) < max(LEAST_COUNT, _LEAST_WHOLE * len(wider)):
            break
        pieces, whole, some, weakest = [*pieces, best], still, wider, _tied_to(weakest, ties[best])
    return pieces, len(whole)


def _tied_to(these: dict[int, float], those: dict[int, float]) -> dict[int, float]:
    """The items that are tied to both sides, each with the weaker of its two ties."""
    return {item: min(these[item], those[item]) for item in these.keys() & those.keys()}
