"""The tests by which CHARM tells that an itemset has a superset as frequent, or frequent enough.

A witness is an item that a node may not add. The common ones have bit sets on the stack. The faint ones,
which few of the root's baskets hold, are looked for in the baskets themselves.
"""

from typing import NamedTuple

import numpy as np

from mining.algorithms.kernels.instructions import intersect, lowest_bit
from mining.algorithms.kernels.problem import Ints, Layout
from mining.algorithms.kernels.projection import Scratch, Stack
from mining.core.compiling import helper


class Root(NamedTuple):
    """The item that a branch starts from. `faint` is the highest count of a witness that has no bit set."""

    item: int
    total: int
    words: int
    faint: int
    maximal: bool


@helper
def witnessed(
    stack: Stack, first: int, middle: int, own: int, spare: int, words: int, min_count: int
) -> bool:
    """Whether a witness is frequent in the baskets at `own`."""
    for slot in range(first, middle):
        if (
            own < 0
            or intersect(
                stack.bits, spare * words, stack.bits, own * words, stack.places[slot] * words, words
            )
            >= min_count
        ):
            return True
    return False


@helper
def faintly_witnessed(
    root: Root, own: int, count: int, needed: int, layout: Layout, scratch: Scratch, bits: Ints
) -> bool:
    """Whether `needed` of the `count` baskets at `own` share an item that is rarer than the root.

    Bit sets for all such items could outgrow the data, so this reads the baskets until the answer is certain.
    """
    if root.faint < needed or own < 0:
        return root.faint >= needed
    seen, best, word, rest = 0, 0, -1, 0
    while best < needed <= best + count:
        while rest == 0:
            word += 1
            rest = bits[own * root.words + word]
        at = layout.firsts[root.item] + 64 * word + lowest_bit(rest)
        basket = layout.occurrences[at]
        for line in range(layout.starts[basket] + layout.ahead[at] + 1, layout.starts[basket + 1]):
            item = np.uint32(layout.items[np.uint64(line)])
            scratch.lines[np.uint64(seen)] = item
            scratch.tally[item] += 1
            best = max(best, scratch.tally[item])
            seen += 1
        rest &= rest - 1
        count -= 1
    for line in range(seen):
        scratch.tally[np.uint32(scratch.lines[line])] = 0
    return best >= needed
