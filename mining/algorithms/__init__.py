"""The registry of algorithms.

An algorithm is a function `(problem: Problem, job: Job) -> Patterns` that lists the frequent itemsets of
its input through `kernels/output.py`. Item constraints, the closed and maximal kinds, the order of the
result and the threshold to suggest past the budget are the work of `mining.search`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from mining.errors import InputError

KINDS = ("frequent", "closed", "maximal")


@dataclass(frozen=True)
class Algorithm:
    """Functions are named as `module.function`, and imported on first use.

    `direct` has those that find closed or maximal itemsets without listing the frequent ones.
    """

    frequent: str | None
    explanation: str
    direct: Mapping[str, str] = field(default_factory=dict)

    @property
    def kinds(self) -> tuple[str, ...]:
        return KINDS if self.frequent else tuple(self.direct)

    def miner(self, kind: str) -> Callable[..., Any]:
        module, function = str(self.direct.get(kind, self.frequent)).split(".")
        return getattr(import_module(f"{__name__}.{module}"), function)


_CONDENSED = {"closed": "charm.mine_closed", "maximal": "charm.mine_maximal"}

ALGORITHMS = {
    "auto": Algorithm(
        "eclat.mine_adaptively",
        "ECLAT that chooses for each item how to count: in bit sets over all baskets, in bit sets over that "
        "item's baskets, or first in a table of pairs. Closed and maximal itemsets are found directly.",
        _CONDENSED,
    ),
    "eclat": Algorithm(
        "eclat.mine",
        "Keeps for each item the set of baskets that hold it, one bit a basket. An itemset grows by "
        "intersecting those sets, depth first.",
    ),
    "declat": Algorithm(
        "declat.mine",
        "ECLAT that keeps only the baskets that an itemset loses when it grows. Those differences are short "
        "where most baskets look alike.",
    ),
    "fpgrowth": Algorithm(
        "fpgrowth.mine",
        "Packs the baskets into a tree in which those that begin alike share a path. It mines a smaller tree "
        "for each item in turn, and never guesses at candidates.",
    ),
    "fp-bonsai": Algorithm(
        "fpgrowth.mine_bonsai",
        "FP-Growth that drops baskets too short or too cheap to matter, then the items that this makes rare, "
        "again and again. It gains only under a minimum length or value.",
    ),
    "apriori": Algorithm(
        "apriori.mine",
        "Finds the frequent items, then pairs, then triples, with one pass over the baskets for each length. "
        "A candidate is counted only if all of its subsets were frequent.",
    ),
    "apriori-dp": Algorithm(
        "apriori_dp.mine",
        "Apriori that counts all items and pairs in one pass, into a table. That spares it the longest "
        "list of candidates, which matters most with a wide range of items.",
    ),
    "apriori-tid": Algorithm(
        "apriori_tid.mine",
        "Apriori in which each frequent itemset carries the list of its baskets. It is extended only by "
        "items found in those baskets, which is quick while the lists are short.",
    ),
    "charm": Algorithm(
        None,
        "Merges items that always occur together, and drops a branch whose baskets all share an item that it "
        "has passed over. It finds closed or maximal itemsets without listing the frequent ones.",
        _CONDENSED,
    ),
    "brute-force": Algorithm(
        "brute_force.mine",
        "Counts every combination of the frequent items, with no shortcut. It is a yardstick for small data, "
        "and refuses anything larger.",
    ),
    "mlxtend-apriori": Algorithm(
        "reference.mine_apriori",
        "Apriori from mlxtend, the library that most Python tutorials use. It shares no mining code with "
        "basketlens, so it serves as a second opinion.",
    ),
    "mlxtend-fpgrowth": Algorithm(
        "reference.mine_fpgrowth",
        "FP-Growth from mlxtend, written in plain Python. It is a second opinion, and shows how much the "
        "same idea gains from being compiled.",
    ),
}


def usual_kind(name: str) -> str:
    """The kind of itemset that an algorithm lists when none is asked for."""
    return ALGORITHMS[name].kinds[0] if name in ALGORITHMS else KINDS[0]


def algorithm_for(name: str, kind: str) -> Algorithm:
    """The registry's entry, if it can list that kind of itemset."""
    if name not in ALGORITHMS:
        message = f"There is no algorithm called {name!r}. Choose from {', '.join(ALGORITHMS)}."
        raise InputError(message, "algorithm", list(ALGORITHMS))
    if kind not in KINDS:
        raise InputError(f"There is no kind called {kind!r}. Choose from {', '.join(KINDS)}.", "kind", KINDS)
    if kind not in (kinds := ALGORITHMS[name].kinds):
        message = (
            f"{name} lists only {' or '.join(kinds)} itemsets. Choose such a kind, or another algorithm."
        )
        raise InputError(message, "kind", kinds)
    return ALGORITHMS[name]
