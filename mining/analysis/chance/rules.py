"""What chance would give rules, whose sides may have several items."""

from typing import Any

import numpy as np
from scipy import sparse

from mining.algorithms.kernels.instructions import lowest_bit
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.strata import Strata
from mining.baskets import Baskets
from mining.core.compiling import kernel
from mining.core.job import Job
from mining.core.rows import Rows
from mining.core.sparse import Ints
from mining.rules import Rules
from mining.search.counting import count_by_group

STAGE = "Testing rules against chance"
# Rules are taken in batches, so that the counts of their sides by group stay near this many cells.
_BATCH_CELLS = 8_000_000
# Up to this many sides are counted sooner in bit sets over all baskets than in the baskets of each one.
_FEW_SIDES, _BLOCK_WORDS = 5_000, 256


def expect_rules(baskets: Baskets, chance: Chance, rules: Rules, job: Job) -> Expected:
    """The baskets that would hold both sides of each rule, in the rules' order."""
    sides, left, right = job.run(STAGE, lambda: _distinct(rules, len(chance.counts)))
    # Rules whose antecedents have the same rarest item go together, as they are counted in the same baskets.
    order = np.lexsort([left, sides.ids[sides.starts[left]]])

    def count(sides: Rows, strata: Strata) -> sparse.csr_array:
        # Single items are tallied already, and the popular ones would be the slowest sides to count.
        single, longer = np.flatnonzero(sides.sizes == 1), np.flatnonzero(sides.sizes > 1)
        if len(longer) <= _FEW_SIDES:
            counted = _count_few(sides.take(longer), strata)
        else:
            counted = count_by_group(baskets, sides.take(longer), strata.groups, job=job)
        parts = [strata.tally[sides.take(single).ids], sparse.csr_array(counted, dtype=np.int32)]
        return sparse.vstack(parts, "csr")[np.argsort(np.append(single, longer))]

    def expect(rows: Ints) -> Expected:
        return chance.expect(sides, count, left[rows], right[rows], rules.counts.both[rows])

    batches = max(len(rules) * chance.most_groups // _BATCH_CELLS + 1, min(job.threads, len(rules) // 2000))
    figures = np.empty((2, len(rules)))
    figures[:, order] = np.hstack(job.map(STAGE, expect, np.array_split(order, batches)))
    return Expected(*figures)


def _distinct(rules: Rules, width: int) -> tuple[Rows, Ints, Ints]:
    """Each different side once, told by a random 64-bit sum, and those of each rule among them."""
    left, right = rules.antecedents, rules.consequents
    sides = Rows.from_sizes(np.append(left.sizes, right.sizes), np.append(left.ids, right.ids))
    keys = sides.total(np.random.default_rng(0).integers(2**63, size=width))
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return sides.take(firsts), places[: len(left)], places[len(left) :]


def _count_few(sides: Rows, strata: Strata) -> Ints:
    counts = np.zeros((len(sides), len(strata)), np.int32)
    items, slots = np.unique(sides.ids, return_inverse=True)
    starts, holders = (
        strata.by_item.indptr.astype(np.int64),
        strata.by_item.indices.astype(np.int32, copy=False),
    )
    groups = strata.groups.astype(np.int32)
    _count_in_blocks(starts[items], starts[items + 1], holders, sides.starts, slots, groups, counts)
    return counts


@kernel
def _count_in_blocks(
    unread: Any, ends: Any, holders: Any, starts: Any, slots: Any, groups: Any, counts: Any
) -> None:
    """An item's baskets are `holders[unread:ends]`, ascending. They become bits, a block at a time."""
    bits, common = np.empty((len(ends), _BLOCK_WORDS), np.int64), np.empty(_BLOCK_WORDS, np.int64)
    for first in range(0, len(groups), 64 * _BLOCK_WORDS):
        bits[:] = 0
        for slot in range(len(ends)):
            at = unread[slot]
            while at < ends[slot] and holders[at] < first + 64 * _BLOCK_WORDS:
                place = holders[at] - first
                bits[slot, place >> 6] |= 1 << (place & 63)
                at += 1
            unread[slot] = at
        for side in range(len(counts)):
            common[:] = -1
            for entry in range(starts[side], starts[side + 1]):
                row = bits[slots[entry]]
                for word in range(_BLOCK_WORDS):
                    common[word] &= row[word]
            for word in range(_BLOCK_WORDS):
                rest = common[word]
                while rest:
                    counts[side, groups[first + 64 * word + lowest_bit(rest)]] += 1
                    rest &= rest - 1
