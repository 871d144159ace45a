"""dECLAT: an itemset keeps its diffset, the baskets that it loses against its prefix.

Zaki and Gouda, "Fast vertical mining using diffsets" (2003). As there for sparse data, pairs keep plain lists
of baskets t, and longer itemsets switch: d(PXY) = t(PX) - t(PY) at first, and d(PY) - d(PX) from then on.
The count of PXY is that of PX less the length of its diffset.
"""

import numpy as np

from mining.algorithms.kernels.output import FULL, Out, Patterns, collect, emit
from mining.algorithms.kernels.problem import Ints, Problem
from mining.algorithms.kernels.projection import (
    Occurrences,
    Scratch,
    Stack,
    elect,
    gather,
    item_batches,
    keep_stacked,
    occurrences_of,
    searcher,
)
from mining.core.compiling import bare, helper
from mining.core.job import Job

_FIRST, _NEXT, _END = range(3)  # The columns of `Stack.levels`: where a level's candidates are.


def mine(problem: Problem, job: Job) -> Patterns:
    source = occurrences_of(problem, dense=0)

    def search(first: int, last: int, scratch: Scratch, stack: Stack, out: Out) -> None:
        path, held = np.empty(last + 1, np.int32), np.zeros(source.counts[first], np.bool_)
        _search(source, first, last, scratch, stack, stack.bits.view(np.int32), path, held, out)

    return collect(problem, job, searcher(source, search), item_batches(problem))


@bare
def _search(
    source: Occurrences,
    first: int,
    last: int,
    scratch: Scratch,
    stack: Stack,
    lists: Ints,
    path: Ints,
    held: Ints,
    out: Out,
) -> None:
    """Candidate `c` has the list `lists[places[c]:places[c + 1]]`."""
    places = stack.places
    for item in range(first, last):
        path[0] = item
        lines = gather(source.layout, item, np.bool_(False), scratch)
        size = elect(scratch, lines, item, out.limits.min_count, stack)
        lines = keep_stacked(scratch, lines, size, stack)
        if lines > len(lists):
            out.state[FULL] = 1
            return
        places[0] = places[1] = 0
        for slot in range(size):
            places[slot + 2] = places[slot + 1] + stack.counts[slot]
        for line in range(lines):
            lists[places[scratch.lines[line] + 1]] = scratch.owners[line]
            places[scratch.lines[line] + 1] += 1
        if not (emit(out, path, 1, source.counts[item]) and _descend(size, stack, lists, path, held, out)):
            return


@helper
def _descend(size: int, stack: Stack, lists: Ints, path: Ints, held: Ints, out: Out) -> bool:
    """List everything under `path[0]`, whose `size` candidates are on the stack. False means: stop."""
    items, counts, places, _, levels = stack
    depth = 1
    levels[1, _FIRST], levels[1, _NEXT], levels[1, _END] = 0, 0, size
    while depth:
        first, at, top = levels[depth, _FIRST], levels[depth, _NEXT], levels[depth, _END]
        if at == top:
            depth -= 1
            continue
        levels[depth, _NEXT] += 1
        path[depth] = items[at]
        if not emit(out, path, depth + 1, counts[at]):
            return False
        own = lists[places[at] : places[at + 1]]
        _hold(own, held, np.bool_(True))
        for other in range(first, at if depth + 1 < out.limits.max_length else 0):
            theirs = lists[places[other] : places[other + 1]]
            if top + 2 > len(items) or places[top] + len(own) + len(theirs) >= len(lists):
                out.state[FULL] = 1
                return False
            lost = _sift(theirs, held, np.bool_(False), lists[places[top] :])
            if depth == 1:  # That was the other difference, but it tells whether this one is needed.
                lost += len(own) - len(theirs)
                if counts[at] - lost >= out.limits.min_count:
                    _hold(theirs, held, np.bool_(False))
                    _sift(own, held, np.bool_(True), lists[places[top] :])
                    _hold(own, held, np.bool_(True))
            if counts[at] - lost >= out.limits.min_count:
                items[top], counts[top], places[top + 1] = items[other], counts[at] - lost, places[top] + lost
                top += 1
        _hold(own, held, np.bool_(False))
        depth += 1
        levels[depth, _FIRST] = levels[depth, _NEXT] = levels[depth - 1, _END]
        levels[depth, _END] = top
    return True


@helper
def _hold(baskets: Ints, held: Ints, value: bool) -> None:
    for basket in baskets:
        held[np.uint32(basket)] = value


@helper
def _sift(baskets: Ints, held: Ints, value: bool, target: Ints) -> int:
    """Copy the baskets whose entry in `held` is `value`, and count them."""
    size = 0
    for basket in baskets:
        target[np.uint64(size)] = basket
        size += held[np.uint32(basket)] == value
    return size
