"""CHARM: closed and maximal itemsets, without listing the frequent ones.

Zaki and Hsiao, "CHARM: an efficient algorithm for closed itemset mining" (2002). Candidates are tried rarest
first, and one that all of the path's baskets hold joins the path at once. In place of CHARM's table of the
itemsets found so far, a node keeps its witnesses: the frequent items that it may no longer add. If all of its
baskets hold one, nothing under it is closed. Branches so share nothing, and run side by side.

A maximal itemset has no candidate and no witness. A node looks ahead, as in Bayardo's Max-Miner (1998), by
taking on as many candidates as stay frequent together. Any other maximal itemset under the node holds one of
the rest, so only those start a branch.
"""

from dataclasses import replace

import numpy as np

from mining.algorithms.kernels.instructions import intersect, words_for
from mining.algorithms.kernels.output import FULL, Out, Patterns, collect, emit
from mining.algorithms.kernels.problem import Ints, Layout, Problem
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
from mining.algorithms.kernels.witnesses import Root, faintly_witnessed, witnessed
from mining.core.compiling import bare, helper, stopped
from mining.core.job import Job

# The columns of `Stack.levels`. The entries before _NEXT are witnesses, and the others are candidates,
# of which those before _STOP start a branch.
_FIRST, _NEXT, _STOP, _END, _LENGTH, _FREE = range(6)
_DENSE_SHARE = 16


def mine_closed(problem: Problem, job: Job) -> Patterns:
    return replace(_mine(problem, job, maximal=False), technique="CHARM on bit sets")


def mine_maximal(problem: Problem, job: Job) -> Patterns:
    return replace(_mine(problem, job, maximal=True), technique="CHARM on bit sets, looking ahead")


def _mine(problem: Problem, job: Job, maximal: bool) -> Patterns:
    items = len(problem.ids)
    dense = problem.counts.mean() * _DENSE_SHARE >= problem.n or dense_items(problem) == items
    source = occurrences_of(problem, items if dense else 0)

    def search(first: int, last: int, scratch: Scratch, stack: Stack, out: Out) -> None:
        _search(source, problem.barred, maximal, first, last, scratch, stack, np.empty(items, np.int32), out)

    # Rare items have few witnesses and short bit sets, so a result past the budget shows soonest under them.
    # The common ones then come last, in tasks small enough to keep all threads busy to the end.
    return collect(problem, job, searcher(source, search), item_batches(problem, per_thread=10)[::-1])


@bare
def _search(
    source: Occurrences,
    barred: Ints,
    maximal: bool,
    first: int,
    last: int,
    scratch: Scratch,
    stack: Stack,
    path: Ints,
    out: Out,
) -> None:
    """Under each item, rarer and barred items are witnesses from the start."""
    items, counts, places, _, _ = stack
    everything, min_count, pairs = len(source.counts), out.limits.min_count, scratch.pairs
    for item in range(first, last):
        if barred[item]:
            continue
        count, size, faint, tabled = source.counts[item], 0, 0, False
        words = source.words if source.dense else words_for(count)
        if source.dense:
            if not has_room(stack, everything, words):
                out.state[FULL] = 1
                return
            size = meet_dense(source, item, everything, min_count, stack)
        else:
            lines = gather(source.layout, item, np.bool_(True), scratch)
            for slot in range(elect(scratch, lines, everything, min_count, stack)):
                if items[slot] > item and counts[slot] * _DENSE_SHARE < count:
                    faint = max(faint, counts[slot])
                elif items[slot] != item:
                    items[size], counts[size] = items[slot], counts[slot]
                    size += 1
            if not has_room(stack, size, words):
                out.state[FULL] = 1
                return
            lines = keep_stacked(scratch, lines, size, stack)
            mark_baskets(scratch, lines, size, words, stack.bits)
            tabled = pairs_pay(size, words, lines, count, len(pairs))
            if tabled:
                count_pairs(scratch, lines, size, pairs)
        witnesses = 0
        for slot in range(size):
            places[slot] = slot
            if items[slot] > item or barred[items[slot]]:
                _swap(stack, slot, witnesses)
                witnesses += 1
        root = Root(item, count, words, faint, maximal)
        if not _descend(
            root, witnesses, size, source.layout, scratch, stack, pairs[: len(pairs) * tabled], path, out
        ):
            return


@helper
def _descend(
    root: Root,
    middle: int,
    top: int,
    layout: Layout,
    scratch: Scratch,
    stack: Stack,
    pairs: Ints,
    path: Ints,
    out: Out,
) -> bool:
    """Each round settles a node with the witnesses `first:middle` and the candidates `middle:top`.

    `own` is the place of its bit set, or -1 for the root's. False means: stop.
    """
    items, counts, places, bits, levels = stack
    words, min_count = root.words, out.limits.min_count
    depth, first, length, count, own, end = 0, 0, 1, root.total, -1, top
    path[0] = root.item
    alive = True
    for slot in range(middle):
        alive &= counts[slot] < count
    while True:
        if not has_room(stack, 2 * end - first + 2, words):
            out.state[FULL] = 1
            return False
        if alive:
            length, top = _absorb(stack, middle, top, count, path, length)
            alive = _within_reach(path[:length], items[middle:top], out)
        stop = top
        if alive and root.maximal:
            stop, own, count = _look_ahead(stack, middle, top, own, count, end, words, min_count)
            if not (
                witnessed(stack, first, middle, own, end + 2, words, min_count)
                or faintly_witnessed(root, own, count, min_count, layout, scratch, bits)
            ):
                for slot in range(stop, top):
                    path[length + slot - stop] = items[slot]
                if not emit(out, path, length + top - stop, count):
                    return False
        elif alive:
            alive = not faintly_witnessed(root, own, count, count, layout, scratch, bits)
            if alive and not emit(out, path, length, count):
                return False
        if alive and length < out.limits.max_length:
            depth += 1
            levels[depth, _FIRST], levels[depth, _NEXT], levels[depth, _END] = first, middle, top
            levels[depth, _STOP], levels[depth, _LENGTH], levels[depth, _FREE] = stop, length, end
        while depth and levels[depth, _NEXT] == levels[depth, _STOP]:
            depth -= 1
        if depth == 0 or stopped(out.stop):
            return depth == 0
        at = levels[depth, _NEXT]
        levels[depth, _NEXT] += 1
        own, count, length = places[at], counts[at], levels[depth, _LENGTH] + 1
        path[length - 1] = items[at]
        first = middle = top = levels[depth, _FREE]
        alive, tabled = True, depth == 1 and len(pairs) > 0
        for other in range(levels[depth, _FIRST], levels[depth, _END]):
            place = places[np.uint64(other)]
            if other == at:
                middle = top
                continue
            if tabled:
                high = own if own > place else place
                if pairs[np.uint64((high * (high - 1) >> 1) + own + place - high)] < min_count:
                    continue
            shared = intersect(bits, top * words, bits, own * words, place * words, words)
            if shared >= min_count:
                if shared == count and other < at:
                    _swap(stack, other, levels[depth, _FIRST])  # It is likely to end the next branch too.
                    alive = False
                    break
                items[top], counts[top], places[top] = items[other], shared, top
                top += 1
        end = top


@helper
def _swap(stack: Stack, a: int, b: int) -> None:
    items, counts, places, _, _ = stack
    items[a], items[b] = items[b], items[a]
    counts[a], counts[b] = counts[b], counts[a]
    places[a], places[b] = places[b], places[a]


@helper
def _absorb(stack: Stack, middle: int, top: int, count: int, path: Ints, length: int) -> tuple[int, int]:
    """Sort the candidates, rarest first, and move to the path those in all of its baskets."""
    gap = top - middle
    while gap > 1:  # Shell's sort, as a root can have thousands of candidates.
        gap = gap // 3 if gap > 8 else 1
        for slot in range(middle + gap, top):
            while slot >= middle + gap and stack.counts[slot - gap] > stack.counts[slot]:
                _swap(stack, slot, slot - gap)
                slot -= gap
    while top > middle and stack.counts[top - 1] == count:
        top -= 1
        path[length] = stack.items[top]
        length += 1
    return length, top


@helper
def _look_ahead(
    stack: Stack, middle: int, top: int, own: int, count: int, spare: int, words: int, min_count: int
) -> tuple[int, int, int]:
    """Take on each candidate that leaves the path frequent, commonest first, and move it behind the rest.

    Returns where the taken ones begin, and the place and count of the baskets that hold them all.
    """
    if top == middle:
        return top, own, count
    bits, stop = stack.bits, top - 1
    own, count = stack.places[stop], stack.counts[stop]
    for slot in range(top - 2, middle - 1, -1):
        trial = spare + (own == spare)
        shared = intersect(bits, trial * words, bits, own * words, stack.places[slot] * words, words)
        if shared >= min_count:
            own, count, stop = trial, shared, stop - 1
            for at in range(slot, stop):
                _swap(stack, at, at + 1)
    return stop, own, count


@helper
def _within_reach(path: Ints, candidates: Ints, out: Out) -> bool:
    limits, value = out.limits, 0
    if limits.min_value:
        for item in path:
            value += limits.values[item]
        for item in candidates:
            value += limits.values[item]
    return limits.min_length - len(candidates) <= len(path) <= limits.max_length and value >= limits.min_value
