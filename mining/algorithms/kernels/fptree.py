"""The FP-tree: baskets that begin with the same items share a path, and the nodes of each item are linked.

A tree is a run of rows in an array of nodes. It is grown from a `Base` of weighted paths, which are the
baskets for the first tree, and for every later one the paths that lead to one item of an earlier tree.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.problem import Ints, Layout, Problem
from mining.algorithms.kernels.tasks import batches
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job

# The columns of a node. NONE is the root as a parent, the end of a chain as a link, and a dropped item.
PARENT, ITEM, WEIGHT, LINK = range(4)
NONE = -1


class Base(NamedTuple):
    """Path `p` is `items[starts[p]:starts[p + 1]]`, from the leaf up, and stands for `weights[p]` baskets.

    `tally` counts the baskets of each item, and `marks` has a bit for each item that it has met.
    """

    starts: NDArray[np.int64]
    items: NDArray[np.int32]
    weights: NDArray[np.int32]
    tally: NDArray[np.int32]
    marks: NDArray[np.int64]

    @classmethod
    def for_problem(cls, problem: Problem) -> "Base":
        paths, items = problem.n + 1, len(problem.ids)
        return cls(
            np.zeros(paths, np.int64),
            np.empty(len(problem.rows.ids), np.int32),
            np.empty(paths, np.int32),
            np.zeros(items, np.int32),
            np.zeros(items // 64 + 1, np.int64),
        )


def plant(problem: Problem, job: Job) -> tuple[Ints, Ints]:
    """The tree of all baskets: its nodes, and the first node of each item.

    Baskets with different first items share no node, so threads grow those branches side by side.
    """
    rows, layout = problem.rows, problem.layout
    sizes = rows.sizes
    lines = np.bincount(rows.ids[rows.starts[:-1][sizes > 0]], sizes[sizes > 0], len(problem.ids))
    offsets = np.concatenate([[0], lines.cumsum()]).astype(np.int64)
    nodes, heads = np.empty((offsets[-1], 4), np.int32), np.full(len(problem.ids), NONE, np.int32)

    def grow(branches: tuple[int, int]) -> tuple[int, int]:
        start, end = offsets[branches[0]], offsets[branches[1]]
        table = np.full(table_size.py_func(end - start), NONE, np.int32)
        return start, _add_baskets(layout, *branches, nodes, start, table, job.stop)

    for start, end in job.map("Growing the FP-tree", grow, batches(4 * lines)):
        link(nodes, start, end, heads)
    return nodes, heads


@helper
def table_size(lines: int) -> int:
    """The length of a hash table for the nodes that so many lines can make."""
    size = 8
    while size < 2 * lines:
        size *= 2
    return size


@helper
def step(nodes: Ints, top: int, table: Ints, parent: int, item: int, weight: int) -> Any:
    """Add weight to the parent's child for an item, and return it. A new child takes the row `top`."""
    mask = len(table) - 1
    slot = (parent * 0x2545F4914F6CDD1D + item * 0x5851F42D4C957F2D) >> 32 & mask
    while table[slot] != NONE:
        row = np.uint32(table[slot])
        if nodes[row, PARENT] == parent and nodes[row, ITEM] == item:
            nodes[row, WEIGHT] += weight
            return np.int64(row)
        slot = slot + 1 & mask
    table[slot] = top
    row = np.uint32(top)
    nodes[row, PARENT], nodes[row, ITEM], nodes[row, WEIGHT] = parent, item, weight
    return top


@bare
def link(nodes: Ints, start: int, end: int, heads: Ints) -> None:
    """Chain each of the nodes to the others of its item."""
    for node in range(start, end):
        item = np.uint32(nodes[node, ITEM])
        nodes[node, LINK] = heads[item]
        heads[item] = node


@bare
def _add_baskets(
    layout: Layout, first: int, last: int, nodes: Ints, top: int, table: Ints, stop: Ints
) -> int:
    """Add the baskets that begin with an item from `first` up to `last`. Returns the first unused row."""
    starts, items, firsts, occurrences, ahead = layout
    for at in range(firsts[first], firsts[last]):
        if ahead[at] == 0 and not stopped(stop):
            basket, node = occurrences[at], np.int64(NONE)
            for line in range(starts[basket], starts[basket + 1]):
                node = step(nodes, top, table, node, items[np.uint64(line)], np.int32(1))
                top += node == top
    return top


@helper
def note(base: Base, item: int, weight: int) -> None:
    base.tally[item] += weight
    base.marks[item >> 6] |= 1 << (item & 63)


@helper
def project(nodes: Ints, node: int, base: Base) -> int:
    """Fill the base with the paths above a chain of nodes, and count the paths."""
    starts, items, weights, _, _ = base
    paths = lines = 0
    while node != NONE:
        weight, above = nodes[np.uint32(node), WEIGHT], nodes[np.uint32(node), PARENT]
        node = nodes[np.uint32(node), LINK]
        while above != NONE:
            item = np.uint32(nodes[np.uint32(above), ITEM])
            items[np.uint64(lines)] = item
            lines += 1
            note(base, item, weight)
            above = nodes[np.uint32(above), PARENT]
        weights[paths], starts[paths + 1] = weight, lines
        paths += 1
    return paths


@helper
def add_paths(base: Base, paths: int, numbers: Ints, nodes: Ints, top: int, table: Ints) -> int:
    """Grow a tree of the base's items under their new `numbers`, from the row `top`. Returns its end."""
    starts, items, weights, _, _ = base
    table[:] = NONE
    for path in range(paths):
        node = np.int64(NONE)
        for line in range(starts[path + 1] - 1, starts[path] - 1, -1):
            item = numbers[np.uint32(items[np.uint64(line)])]
            if item != NONE:
                node = step(nodes, top, table, node, item, weights[path])
                top += node == top
    return top
