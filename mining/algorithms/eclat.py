"""ECLAT: an itemset's baskets are the intersection of those of two of its subsets.

Zaki, Parthasarathy, Ogihara and Li, "New algorithms for fast discovery of association rules" (1997). The
search starts at each item and adds more frequent ones, depth first, with a bit set of baskets for each
candidate. A candidate that all of the path's baskets hold is not searched (see `trail.py`).
"""

import numpy as np

from mining.algorithms.kernels.instructions import intersect, words_for
from mining.algorithms.kernels.output import FULL, ITEMS, PATTERNS, ROOM, USED, Out, run_tasks
from mining.algorithms.kernels.problem import Ints, Problem
from mining.algorithms.kernels.projection import (
    Occurrences,
    Scratch,
    Stack,
    count_pairs,
    dense_items,
    elect,
    gather,
    has_room,
    item_batches,
    keep_stacked,
    mark_baskets,
    meet_dense,
    occurrences_of,
    pairs_pay,
    searcher,
)
from mining.algorithms.kernels.trail import REPEAT, UNLISTED, Trails
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job
from mining.text.words import listed

# The columns of `Stack.levels`: where a level's candidates are, and what was known when it began.
_FIRST, _NEXT, _COUNT, _VALUE, _PATTERNS, _ITEMS, _USED, _FREE = range(8)


def mine(problem: Problem, job: Job) -> Trails:
    """Count by intersection alone."""
    return _mine(problem, job, tabling=False)


def mine_adaptively(problem: Problem, job: Job) -> Trails:
    """Where an item's baskets are sparse, first count their pairs, and intersect only the frequent ones."""
    return _mine(problem, job, tabling=True)


def _mine(problem: Problem, job: Job, tabling: bool) -> Trails:
    source = occurrences_of(problem, dense_items(problem))
    tables: list[int] = []

    def search(first: int, last: int, scratch: Scratch, stack: Stack, out: Out) -> None:
        pairs = scratch.pairs if tabling else scratch.pairs[:0]
        tables.append(_search(source, first, last, scratch, stack, pairs, out))

    parts = run_tasks(problem.limits, job, searcher(source, search), item_batches(problem))
    used = {
        "bit sets over all baskets": source.dense,
        "bit sets over each item's own baskets": source.dense < len(problem.ids),
        "tables of pairs": any(tables),
    }
    return Trails(parts, f"ECLAT with {listed(name for name in used if used[name])}")


@bare
def _search(
    source: Occurrences, first: int, last: int, scratch: Scratch, stack: Stack, pairs: Ints, out: Out
) -> int:
    """Search under each item from `first` up to `last`. Returns how many of them used a table of pairs."""
    limits, tables = out.limits, 0
    for item in range(first, last):
        count, size, tabled = source.counts[item], 0, False
        words = source.words if item < source.dense else words_for(count)
        if not has_room(stack, item, words if item < source.dense else 0):
            out.state[FULL] = 1
            break
        if limits.max_length == 1:
            pass
        elif item < source.dense:
            size = meet_dense(source, item, item, limits.min_count, stack)
        else:
            lines = gather(source.layout, item, np.bool_(False), scratch)
            size = elect(scratch, lines, item, limits.min_count, stack)
            if not has_room(stack, size, words):
                out.state[FULL] = 1
                break
            if size > 1 and limits.max_length > 2:
                lines = keep_stacked(scratch, lines, size, stack)
                mark_baskets(scratch, lines, size, words, stack.bits)
                tabled = pairs_pay(size, words, lines, count, len(pairs))
                if tabled:
                    count_pairs(scratch, lines, size, pairs)
                    tables += 1
        if not _descend(item, count, size, words, stack, pairs[: len(pairs) * tabled], out):
            break
    return tables


@helper
def _descend(root: int, total: int, size: int, words: int, stack: Stack, pairs: Ints, out: Out) -> bool:
    """Write the trail under `root`, whose `size` candidates are on the stack. False means: stop.

    Each round takes a node whose candidates are `stack[first:top]`, writes it, and moves on to the next.
    """
    items, counts, _, bits, levels = stack
    buffer, state, stop, (min_count, min_length, max_length, min_value, values) = out
    used, patterns, written = state[USED], state[PATTERNS], state[ITEMS]
    depth, item, count, value, first, top = 0, root, total, values[root], 0, size
    while True:
        if used + 3 > len(buffer) or not has_room(stack, 2 * top - first, words):
            state[FULL] = 1
            return False
        wanted = depth + 1 >= min_length and value >= min_value
        if wanted or _within_reach(items[first:top], depth + 1, value, out):
            depth += 1
            level = levels[depth]
            level[_FIRST], level[_NEXT], level[_COUNT], level[_VALUE] = first, first, count, value
            level[_PATTERNS], level[_ITEMS], level[_USED] = patterns, written, used
            # Copies can stand in for a search only where no limit tells them from their originals.
            level[_FREE] = wanted and depth + top - first <= max_length
            buffer[used], buffer[used + 1], buffer[used + 2] = depth - 1, item, count if wanted else UNLISTED
            used += 3
            patterns += wanted
            written += wanted * depth
        else:
            top = first

        while depth and patterns <= state[ROOM]:
            level = levels[depth]
            at = level[_NEXT]
            level[_NEXT] += 1
            if at == top:
                if patterns == level[_PATTERNS]:
                    used = level[_USED]
                top = level[_FIRST]
                depth -= 1
            elif level[_FREE] and counts[at] == level[_COUNT]:
                if used + 3 > len(buffer):
                    state[FULL] = 1
                    return False
                buffer[used], buffer[used + 1], buffer[used + 2] = depth, items[at], REPEAT
                used += 3
                written += written - level[_ITEMS] + patterns - level[_PATTERNS]
                patterns += patterns - level[_PATTERNS]
            else:
                break
        if depth == 0 or patterns > state[ROOM] or stopped(stop):
            state[USED], state[PATTERNS], state[ITEMS] = used, patterns, written
            return patterns <= state[ROOM] and not stopped(stop)

        level = levels[depth]
        at = level[_NEXT] - 1
        item, count, first = items[at], counts[at], top
        value = level[_VALUE] + values[item]
        perfect = level[_COUNT] if level[_FREE] else -1
        tabled, row = depth == 1 and len(pairs) > 0, at * (at - 1) >> 1
        for other in range(level[_FIRST], at if depth + 1 < max_length else 0):
            if tabled and pairs[np.uint64(row + other)] < min_count:
                continue
            shared = count
            if counts[np.uint64(other)] != perfect:
                shared = intersect(bits, top * words, bits, at * words, other * words, words)
            if shared >= min_count:
                items[np.uint64(top)] = items[np.uint64(other)]
                counts[np.uint64(top)] = shared
                top += 1


@helper
def _within_reach(candidates: Ints, length: int, value: int, out: Out) -> bool:
    """Whether the path, with all of its candidates, would be long and valuable enough."""
    for place in range(len(candidates)):
        value += out.limits.values[candidates[place]]
    return length + len(candidates) >= out.limits.min_length and value >= out.limits.min_value
