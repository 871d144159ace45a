"""FP-Bonsai: FP-Growth that keeps its trees small by a minimum length or value.

Bonchi and Goethals, "FP-Bonsai: the art of growing and pruning small FP-trees" (2004). A basket that is too
short or too cheap as a whole holds no itemset that qualifies, so it can go. That makes some items infrequent,
which makes more baskets too short. Both cuts are repeated before each conditional tree is grown, until
neither finds anything. The counts of the itemsets that qualify stay exact.
"""

from mining.algorithms.kernels.fptree import Base
from mining.algorithms.kernels.problem import Ints, Limits
from mining.core.compiling import helper


@helper
def prune(base: Base, paths: int, ids: Ints, length: int, value: int, limits: Limits) -> int:
    """Cut a base down for an itemset of the given length and value. Returns how many paths are left.

    `ids` leads from the base's item numbers to the problem's.
    """
    starts, items, weights, tally, _ = base
    while True:
        kept = lines = start = 0
        for path in range(paths):
            first, end, worth = lines, starts[path + 1], value
            for line in range(start, end):
                if tally[items[line]] >= limits.min_count:
                    items[lines] = items[line]
                    worth += limits.values[ids[items[line]]]
                    lines += 1
            start = end
            if length + lines - first >= limits.min_length and worth >= limits.min_value:
                weights[kept], starts[kept + 1] = weights[path], lines
                kept += 1
            else:
                for line in range(first, lines):
                    tally[items[line]] -= weights[path]
                lines = first
        if kept == paths:
            return paths
        paths = kept
