"""Rule generation: splitting each itemset into an antecedent and a consequent.

Agrawal and Srikant, "Fast algorithms for mining association rules" (1994). Moving one more item to the right
never raises confidence, so a consequent grows only while its rule is confident enough.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.algorithms.kernels.instructions import prefetch
from mining.algorithms.kernels.output import FULL, ITEMS, PATTERNS, ROOM, USED, Out, Written, run_tasks
from mining.algorithms.kernels.problem import Ints
from mining.algorithms.kernels.tasks import batches, spread
from mining.core.compiling import bare, stopped
from mining.core.job import Job
from mining.core.rows import Rows
from mining.search.constraints import NO_MAX_LENGTH, Constraints, Mask
from mining.search.lookup import Counter, Index, fingerprint, slot_of
from mining.thresholds import Thresholds

# A record is (itemset's row, antecedent's count, consequent's count, an item on the right). Each further item
# on the right has a record whose row is _MORE. A count of 0 asks for a side that the index lacks, and such
# questions are tallied under ITEMS, apart from the budget.
_MORE = -1
_MOST_QUESTIONS = 1 << 18
_ROWS_IN_A_TASK = 1 << 15
# Lift is tested exactly afterwards. Here its products may be rounded, so it is tested a shade too mildly.
_LIFT_MARGIN = 1 - 2.0**-50


class Splits(NamedTuple):
    """For each rule, its itemset's row, the counts of its sides and of both, and its consequent."""

    origins: NDArray[np.int32]
    antecedent: NDArray[np.int64]
    consequent: NDArray[np.int64]
    both: NDArray[np.int64]
    consequents: Rows


class _Itemsets(NamedTuple):
    starts: Ints
    ids: Ints
    counts: Ints
    chosen: Mask
    item_counts: Ints


class _Bounds(NamedTuple):
    n: float
    confidence: float
    lift: float
    most_right: int
    left: Mask
    right: Mask


def split(
    rows: Rows, counts: Ints, counter: Counter, thresholds: Thresholds, constraints: Constraints, job: Job
) -> Splits:
    """The splits that pass, in the order of the itemsets. Raises `Overflow` past the budget."""
    chosen, sizes = constraints.admit(rows, counts), rows.sizes
    most_right = min(thresholds.max_consequent or NO_MAX_LENGTH, int(sizes.max(initial=0)))
    lift = thresholds.min_lift * _LIFT_MARGIN
    bounds = _Bounds(
        float(counter.n),
        float(thresholds.min_confidence),
        lift,
        most_right,
        constraints.left,
        constraints.right,
    )
    itemsets = _Itemsets(rows.starts, rows.ids, counts, chosen, counter.item_counts)
    job.report("Making rules")
    tasks = batches(sizes * (5 * most_right), most=4 * job.threads + len(rows) // _ROWS_IN_A_TASK)

    def attempt(index: Index) -> tuple[Splits, bool]:
        def search(task: tuple[int, int], out: Out) -> None:
            _split(itemsets, *task, index, bounds, np.empty(most_right + 1, np.int64), out)

        parts = run_tasks(constraints.limits, job, search, tasks, "Making rules")
        return _read(parts, counts, job), not any(part.items for part in parts)

    # Constraints, and the closed and maximal kinds, leave out subsets. Those are counted as they turn up.
    while True:
        found, complete = attempt(counter.index(job))
        if complete:
            return found
        lefts, rights = np.flatnonzero(found.antecedent == 0), np.flatnonzero(found.consequent == 0)
        missing = without(rows, found.origins[lefts], found.consequents.take(lefts))
        counter = counter.knowing(Rows.joined([missing, found.consequents.take(rights)]), job)


def without(rows: Rows, origins: Ints, dropped: Rows, dtype: Any = np.int32) -> Rows:
    """The rows numbered `origins`, each without the items of a row of `dropped`, which are in its order."""
    starts = np.empty(len(origins) + 1, np.int64)
    starts[0] = 0
    np.cumsum(rows.sizes.take(origins, out=starts[1:], mode="wrap"), out=starts[1:])
    starts -= dropped.starts
    ids = np.empty(starts[-1], dtype)

    def fill(first: int, last: int) -> None:
        kept = ids[starts[first] : starts[last]]
        _without(rows.starts, rows.ids, origins[first:last], dropped.starts[first:], dropped.ids, kept)

    spread(Job(), "Listing rules", fill, starts)
    return Rows(starts, ids)


def _read(parts: list[Written], counts: Ints, job: Job) -> Splits:
    rules = np.cumsum([0, *(part.patterns + part.items for part in parts)])
    offsets = np.cumsum([0, *(len(part.records) // 4 for part in parts)])
    block = np.empty((4, rules[-1] + 1), np.int64)  # One large block gets huge pages sooner.
    (left, right, both), starts = block[:3, :-1], block[3]
    origins, items = np.split(np.empty(rules[-1] + offsets[-1], np.int32), [rules[-1]])
    starts[-1] = len(items)

    def fill(first: int, last: int) -> None:
        for part in range(first, last):
            records, own = parts[part].records.reshape(-1, 4), slice(rules[part], rules[part + 1])
            items[offsets[part] : offsets[part + 1]] = records[:, 3]
            heads = np.flatnonzero(records[:, 0] != _MORE)
            if len(heads) < len(records):
                records = records.take(heads, axis=0)
            starts[own] = offsets[part] + heads
            origins[own], left[own], right[own] = records.T[:3]
            both[own] = counts.take(origins[own])

    spread(job, "Making rules", fill, offsets)
    return Splits(origins, left, right, both, Rows(starts, items))


@bare
def _split(
    itemsets: _Itemsets, first: int, last: int, index: Index, bounds: _Bounds, picks: Ints, out: Out
) -> None:
    """`picks[:size]` are the entries on the right so far, and `at` is the one that is tried next.

    `stranded` counts the items on the left that are not allowed there.
    """
    starts, ids, counts, chosen, item_counts = itemsets
    keys, slots = index
    buffer, state = out.buffer, out.state
    for row in range(first, last):
        begin, end, both = starts[row], starts[row + 1], counts[row]
        if not chosen[row]:
            continue
        whole_place, whole_tag = fingerprint(keys, ids, begin, end)
        stranded = 0
        for at in range(begin, end):
            stranded += not bounds.left[np.uint32(ids[at])]
            prefetch(slots, 2 * ((whole_place - keys[np.uint32(ids[at]), 0]) & (len(slots) - 1)))
        size, at, place, tag = 0, begin, 0, 0
        while at < end or size:
            if at < end and size < bounds.most_right and size + 1 < end - begin:
                item = np.uint32(ids[np.uint64(at)])
                picks[size] = at
                size, place, tag = size + 1, place + keys[item, 0], tag + keys[item, 1]
                stranded -= not bounds.left[item]
                at = end
                if not bounds.right[item]:
                    continue
                left = slots[np.uint64(slot_of(slots, whole_place - place, whole_tag - tag)), 1]
                if left and both / left < bounds.confidence:
                    continue
                right = item_counts[item] if size == 1 else slots[np.uint64(slot_of(slots, place, tag)), 1]
                known = left > 0 and right > 0
                if not known or (stranded == 0 and both * bounds.n >= bounds.lift * left * right):
                    used = state[USED]
                    if used + 4 * size > len(buffer):
                        state[FULL] = 1
                        return
                    for pick in range(size):
                        buffer[used], buffer[used + 1], buffer[used + 2] = _MORE if pick else row, left, right
                        buffer[used + 3] = ids[picks[pick]]
                        used += 4
                    state[USED] = used
                    state[PATTERNS if known else ITEMS] += 1
                if state[PATTERNS] > state[ROOM] or state[ITEMS] > _MOST_QUESTIONS or stopped(out.stop):
                    return
                if left:
                    at = picks[size - 1] + 1
            elif size:
                size -= 1
                item = np.uint32(ids[np.uint64(picks[size])])
                place, tag = place - keys[item, 0], tag - keys[item, 1]
                stranded += not bounds.left[item]
                # Later consequents would leave this item on the left.
                at = picks[size] + 1 if bounds.left[item] else end
            else:
                break


@bare
def _without(starts: Ints, ids: Ints, origins: Ints, cuts: Ints, dropped: Ints, kept: Ints) -> None:
    size = 0
    for row in range(len(origins)):
        cut, last, origin = cuts[row], cuts[row + 1] - 1, origins[row]
        unwanted = dropped[np.uint64(cut)]
        for at in range(starts[np.uint32(origin)], starts[np.uint32(origin + 1)]):
            item = ids[np.uint64(at)]
            if size < len(kept):
                kept[np.uint64(size)] = item
            size += item != unwanted
            if cut < last and item == unwanted:
                cut += 1
                unwanted = dropped[np.uint64(cut)]
