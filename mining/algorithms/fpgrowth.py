"""FP-Growth: mine a prefix tree of the baskets, and generate no candidates.

Han, Pei and Yin, "Mining frequent patterns without candidate generation" (2000). The paths above an item's
nodes are the baskets that hold it. Their frequent items make a smaller, conditional tree, which is mined in
the same way. An item that lies on all of those paths is kept out of the tree (see `trail.py`).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.bonsai import prune
from mining.algorithms.kernels.fptree import NONE, Base, add_paths, link, note, plant, project, table_size
from mining.algorithms.kernels.instructions import lowest_bit
from mining.algorithms.kernels.output import FULL, ITEMS, PATTERNS, ROOM, USED, Out, run_tasks, take_spare
from mining.algorithms.kernels.problem import Ints, Problem
from mining.algorithms.kernels.projection import item_batches
from mining.algorithms.kernels.trail import REPEAT, UNLISTED, Trails
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job

# The columns of `Forest.levels`. A tree's header entries run from FIRST to END, and NEXT is the one to mine.
_FIRST, _NEXT, _END, _TOP, _VALUE, _PATTERNS, _ITEMS = range(7)
_PERFECT = -2  # In place of a first node: the item is on every path, and was kept out of the tree.


class Forest(NamedTuple):
    """The conditional trees along the search's path, and their header entries: `ids`, `counts` and `heads`.

    A tree numbers its items by their entries. `numbers` and `origins` lead from the tree above to the newest
    one and back.
    """

    nodes: NDArray[np.int32]
    ids: NDArray[np.int32]
    counts: NDArray[np.int32]
    heads: NDArray[np.int32]
    levels: NDArray[np.int64]
    numbers: NDArray[np.int32]
    origins: NDArray[np.int32]
    table: NDArray[np.int32]


def mine(problem: Problem, job: Job) -> Trails:
    return _mine(problem, job, bonsai=False)


def mine_bonsai(problem: Problem, job: Job) -> Trails:
    """With the pruning of `bonsai.py`."""
    return _mine(problem, job, bonsai=True)


def _mine(problem: Problem, job: Job, bonsai: bool) -> Trails:
    nodes, heads = plant(problem, job)
    spares: dict[int, list[tuple[Forest, Base]]] = {}

    def search(task: tuple[int, int], out: Out) -> None:
        size = len(out.buffer)  # Grows when a task reports that it is full.
        memory = take_spare(spares.setdefault(size, []), lambda: _allocate(problem, heads, size))
        _search(nodes, *task, *memory, bonsai, out)
        spares[size].append(memory)

    return Trails(run_tasks(problem.limits, job, search, item_batches(problem)))


def _allocate(problem: Problem, first_heads: Ints, spare: int) -> tuple[Forest, Base]:
    # Pages that are never touched cost nothing, so these are generous.
    items, lines = len(problem.ids), len(problem.rows.ids)
    ids, counts, heads = np.empty((3, 2 * items + spare // 64), np.int32)
    ids[:items], counts[:items], heads[:items] = np.arange(items), problem.counts, first_heads
    nodes, levels = np.empty((lines + spare // 4, 4), np.int32), np.zeros((items + 2, 7), np.int64)
    numbers, origins = np.empty((2, items), np.int32)
    table = np.empty(table_size.py_func(lines), np.int32)
    return Forest(nodes, ids, counts, heads, levels, numbers, origins, table), Base.for_problem(problem)


@bare
def _search(trunk: Ints, first: int, last: int, forest: Forest, base: Base, bonsai: bool, out: Out) -> None:
    """Mine the items from `first` up to `last` of the tree of all baskets, which is level 0."""
    levels, state, depth = forest.levels, out.state, np.int64(0)
    levels[0, _NEXT], levels[0, _END] = first, len(forest.numbers)
    while levels[0, _NEXT] < last or depth:
        level = levels[depth]
        at = level[_NEXT]
        level[_NEXT] += 1
        if state[USED] + 3 > len(out.buffer):
            state[FULL] = 1
        elif at == level[_END]:
            depth -= 1
        elif forest.heads[at] == _PERFECT:
            copies = state[PATTERNS] - level[_PATTERNS]
            _write(
                out, depth, forest.ids[at], np.int32(REPEAT), copies, state[ITEMS] - level[_ITEMS] + copies
            )
        else:
            _visit(trunk if depth == 0 else forest.nodes, depth, at, forest, base, bonsai, out)
            depth += 1
        if state[FULL] or state[PATTERNS] > state[ROOM] or stopped(out.stop):
            return


@helper
def _visit(nodes: Ints, depth: int, at: int, forest: Forest, base: Base, bonsai: bool, out: Out) -> None:
    """Add the header entry `at` to the path, list that, and grow its conditional tree as the next level."""
    limits, above, level = out.limits, forest.levels[depth], forest.levels[depth + 1]
    item, count, length = forest.ids[at], forest.counts[at], depth + 1
    level[_VALUE], level[_TOP] = above[_VALUE] + limits.values[item], above[_TOP]
    level[_FIRST] = level[_NEXT] = level[_END] = above[_END]
    level[_PATTERNS], level[_ITEMS] = out.state[PATTERNS], out.state[ITEMS]
    listed = length >= limits.min_length and level[_VALUE] >= limits.min_value
    _drop_dead_ends(out, depth)
    _write(out, depth, item, count if listed else np.int32(UNLISTED), np.int64(listed), listed * length)

    ids = forest.ids[above[_FIRST] : at]
    if len(ids) == 0 or length == limits.max_length:
        return
    if level[_END] + len(ids) > len(forest.ids):
        out.state[FULL] = 1
        return
    paths = project(nodes, forest.heads[at], base)
    if bonsai and not listed:
        paths = prune(base, paths, ids, length, level[_VALUE], limits)
    for number in range(len(ids) if depth else 0):
        if forest.heads[above[_FIRST] + number] == _PERFECT:
            note(base, number, count)
    size = _elect(base, ids, limits.min_count, level, forest)
    # Copies can stand in for a search only where no limit tells them from their originals.
    if listed and length + size <= limits.max_length:
        size -= _set_aside(count, level, forest)
    if size > 1 and length + 1 < limits.max_length:
        _grow(base, paths, level, forest, out)


@helper
def _elect(base: Base, ids: Ints, min_count: int, level: Ints, forest: Forest) -> int:
    """Give the base's frequent items header entries and new numbers, clear its tally, and count them."""
    tally, marks, first, size = base.tally, base.marks, level[_FIRST], 0
    for word in range((len(ids) + 63) >> 6):
        while marks[word]:
            item = 64 * word + lowest_bit(marks[word])
            marks[word] &= marks[word] - 1
            at, frequent = first + size, tally[item] >= min_count
            forest.ids[at], forest.counts[at], forest.heads[at] = ids[item], tally[item], NONE
            forest.numbers[item], forest.origins[size] = size if frequent else NONE, item
            tally[item] = 0
            size += frequent
    level[_END] = first + size
    return size


@helper
def _set_aside(count: int, level: Ints, forest: Forest) -> int:
    """Keep the items that all `count` baskets hold out of the tree, and count them."""
    perfect = 0
    for at in range(level[_FIRST], level[_END]):
        if forest.counts[at] == count:
            forest.heads[at], forest.numbers[forest.origins[at - level[_FIRST]]] = _PERFECT, NONE
            perfect += 1
    return perfect


@helper
def _grow(base: Base, paths: int, level: Ints, forest: Forest, out: Out) -> None:
    start, lines = level[_TOP], base.starts[paths]
    if start + lines > len(forest.nodes):
        out.state[FULL] = 1
        return
    level[_TOP] = add_paths(
        base, paths, forest.numbers, forest.nodes, start, forest.table[: table_size(lines)]
    )
    link(forest.nodes, start, level[_TOP], forest.heads[level[_FIRST] :])


@helper
def _drop_dead_ends(out: Out, depth: int) -> None:
    """Take back the unlisted records under which nothing was listed."""
    buffer, state = out.buffer, out.state
    while state[USED] and buffer[state[USED] - 1] == UNLISTED and buffer[state[USED] - 3] >= depth:
        state[USED] -= 3


@helper
def _write(out: Out, depth: int, item: int, count: int, patterns: int, items: int) -> None:
    """Add a record to the trail, which stands for so many patterns with so many items in all."""
    buffer, state = out.buffer, out.state
    used = state[USED]
    buffer[used], buffer[used + 1], buffer[used + 2] = depth, item, count
    state[USED] += 3
    state[PATTERNS] += patterns
    state[ITEMS] += items
