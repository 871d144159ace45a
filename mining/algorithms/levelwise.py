"""What the level-wise algorithms share: they keep every frequent itemset, as a node of a prefix tree.

A node is a row (parent, item, count), and nodes are numbered in the order in which they are found. The single
items come first. The children of a node are found together, in the order of their items.
"""

from collections.abc import Callable, Iterator

import numpy as np

from mining.algorithms import eclat
from mining.algorithms.kernels.output import Overflow, Written
from mining.algorithms.kernels.problem import Ints, Limits, Problem
from mining.algorithms.kernels.tasks import batches
from mining.algorithms.kernels.trail import UNLISTED, Trails
from mining.core.compiling import bare
from mining.core.job import BUDGET, Job
from mining.errors import InputError

PARENT, ITEM, COUNT = range(3)


def keep_levels(problem: Problem, job: Job, search: Callable[[Job], Iterator[Ints]]) -> Trails:
    """Gather the nodes of two items or more that `search` yields. Its job's budget is the room left."""
    # Itemsets below a minimum length or value must be held too, but are not the user's to pay for.
    constrained = problem.limits.min_length > 1 or problem.limits.min_value > 0
    most, items = max(job.budget, BUDGET) if constrained else job.budget, len(problem.ids)
    inner = job.twin(budget=most - items)
    found = [np.column_stack([np.full(items, -1), np.arange(items), problem.counts]).astype(np.int32)]
    try:
        for nodes in search(inner):
            found.append(nodes)
            inner.budget -= len(nodes)
            if inner.budget < 0:
                raise Overflow
    except Overflow:
        if not constrained:
            raise
        eclat.mine_adaptively(problem, job)  # Raises Overflow if the result itself is too large.
        raise InputError(
            f"Apriori would have to hold more than {most:,} shorter itemsets on its way to these. "
            "Choose fp-bonsai or auto, which prune by the minimum length and value.",
            "algorithm",
            ["fp-bonsai", "auto"],
        ) from None
    return job.run("Listing itemsets", lambda: _as_trails(np.concatenate(found), items, problem.limits))


def _as_trails(nodes: Ints, items: int, limits: Limits) -> Trails:
    """Depth first, the tree is in the order of results, which spares sorting them."""
    records, cursors = np.empty_like(nodes), np.ones(len(nodes), np.int64)
    _lay_out(nodes, items, cursors, records)
    starts = np.append(0, cursors[:items])
    parts = []
    for first, last in batches(10 * np.diff(starts), most=16):
        part = records[starts[first] : starts[last]]
        parts.append(Written(part.ravel(), *_apply_limits(part, limits, np.zeros(items + 1, np.int64))))
    return Trails(parts)


@bare
def _lay_out(nodes: Ints, items: int, cursors: Ints, records: Ints) -> None:
    """A cursor is first the size of its node's branch, then where the next child goes, and last its end."""
    for node in range(len(nodes) - 1, items - 1, -1):
        cursors[nodes[node, PARENT]] += cursors[node]
    end = 0
    for node in range(len(nodes)):
        parent = nodes[node, PARENT]
        if node < items:
            place, depth = end, 0
            end += cursors[node]
        else:
            place, depth = cursors[parent], nodes[parent, PARENT] + 1
            cursors[parent] += cursors[node]
        cursors[node] = place + 1
        records[place, 0], records[place, 1], records[place, 2] = depth, nodes[node, ITEM], nodes[node, COUNT]
        nodes[node, PARENT] = depth  # The parent is needed no more, and the children need this.


@bare
def _apply_limits(records: Ints, limits: Limits, values: Ints) -> tuple[int, int]:
    """Unlist what is too short or too cheap. Returns how many itemsets are left, and their items in all."""
    patterns = items = 0
    for place in range(len(records)):
        length = records[place, 0] + 1
        values[length] = values[length - 1] + limits.values[records[place, 1]]
        if length >= limits.min_length and values[length] >= limits.min_value:
            patterns += 1
            items += length
        else:
            records[place, 2] = UNLISTED
    return patterns, items
