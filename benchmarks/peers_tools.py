"""How each tool is called. A function builds the tool's own input and returns the call to time.

The call returns the tool's full result table, with item names.
"""

from collections.abc import Callable, Sized
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

Call = Callable[[], Sized]


class Task(NamedTuple):
    """`goal` is a kind of itemset, "rules" with one consequent, or "splits" for rules with any."""

    goal: str
    folder: Path
    count: int
    confidence: float

    @property
    def names(self) -> list[str]:
        return np.load(self.folder / "names.npy").tolist()

    @property
    def matrix(self) -> csr_array:
        starts, ids = (np.fromfile(self.folder / part, np.int32) for part in ("starts", "ids"))
        return csr_array((np.ones(len(ids), bool), ids, starts), (len(starts) - 1, len(self.names)))

    @property
    def lists(self) -> list[list[str]]:
        matrix = self.matrix
        named = np.array(self.names, object)[matrix.indices].tolist()
        return [named[start:end] for start, end in pairwise(matrix.indptr.tolist())]

    @property
    def loose_confidence(self) -> float:
        """Just under the threshold, so that no peer loses a rule that sits on it to rounding."""
        return self.confidence - 1e-9


def basketlens(task: Task, algorithm: str, source: str = "Baskets") -> Call:
    import polars as pl

    import mining
    from mining.core.rows import Rows

    def mine(baskets: Any) -> Sized:
        settings = {"algorithm": algorithm, "min_count": task.count, "min_confidence": task.confidence}
        if task.goal in ("rules", "splits"):
            most = 1 if task.goal == "rules" else None
            return mining.mine_rules(baskets, max_consequent=most, **settings).to_polars()
        return mining.mine_itemsets(baskets, kind=task.goal, **settings).to_polars()

    mine(mining.Baskets.from_lists([["a", "b"]] * task.count))  # Loads the kernels.
    if source == "lists":
        lists = task.lists
        return lambda: mine(mining.Baskets.from_lists(lists))
    matrix, catalog = task.matrix, pl.DataFrame({"item": task.names})
    rows = Rows(matrix.indptr.astype(np.int64), matrix.indices)
    # New objects for each run, so that nothing that an earlier run cached on them is used again.
    return lambda: mine(mining.Baskets(Rows(rows.starts, rows.ids), catalog))


def pyfim(task: Task, algorithm: str) -> Call:
    import fim

    settings: dict[str, Any] = {"target": task.goal[0] if task.goal != "frequent" else "s"}
    if task.goal == "rules":
        settings |= {"conf": 100 * task.loose_confidence, "zmin": 2, "mode": "o", "report": "ascl"}
    lists = task.lists
    return lambda: getattr(fim, algorithm)(lists, supp=-task.count, **settings)


def rusket(task: Task, algorithm: str, source: str = "sparse") -> Call:
    import rusket

    table = task.matrix if source == "sparse" else task.matrix.toarray().view(np.uint8)
    n, names = table.shape[0], task.names

    def mine() -> Sized:
        found = rusket.mine(table, (task.count - 0.5) / n, method=algorithm, column_names=names)
        if task.goal != "splits":
            return found
        measures = ["support", "confidence", "lift", "leverage", "conviction"]
        return rusket.association_rules(
            found, n, min_threshold=task.loose_confidence, return_metrics=measures
        )

    return mine


def mlxtend(task: Task, algorithm: str) -> Call:
    import pandas as pd
    from mlxtend import frequent_patterns

    frame = pd.DataFrame.sparse.from_spmatrix(task.matrix, columns=task.names)
    support = (task.count - 0.5) / len(frame)
    return lambda: getattr(frequent_patterns, algorithm)(frame, support, use_colnames=True)


def variants(tool: str, task: Task) -> list[tuple[str, ...]]:
    """The ways in which a tool can do a task, likeliest winner first. The fastest one stands for the tool."""
    dense = len(task.names) < 200
    ways: dict[str, list[tuple[str, ...]]] = {}
    if task.goal != "splits":
        ways["PyFIM"] = [("fpgrowth",), ("eclat",)]
        ways["arules"] = [("apriori",)] if task.goal == "rules" else [("eclat",), ("apriori",)]
    if task.goal == "closed":
        ways["rusket"] = [("lcm",), *[("lcm", "dense")] * dense]
    if task.goal in ("frequent", "splits"):
        ways["rusket"] = [("fpgrowth",), ("eclat",), *[("fpgrowth", "dense"), ("negfin",), ("fin",)] * dense]
    if task.goal == "frequent":
        ways["mlxtend"] = [("fpgrowth",)]
    return ways.get(tool, [])
