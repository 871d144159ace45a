"""Brute force: count every combination of the frequent items, whatever became of its subsets.

This is the definition of a frequent itemset, carried out. It shows what the other algorithms save.
"""

from math import comb

import numpy as np

from mining.algorithms.kernels.instructions import aligned_words, intersect, words_for
from mining.algorithms.kernels.output import Out, Patterns, collect, emit
from mining.algorithms.kernels.problem import Ints, Problem
from mining.core.compiling import bare, stopped
from mining.core.job import Job
from mining.errors import InputError

# A step is one combination against 64 baskets. This many take a few seconds.
_MOST_STEPS = 10**10
_STEPS_PER_COMBINATION = 64


def mine(problem: Problem, job: Job) -> Patterns:
    items, words = len(problem.ids), words_for.py_func(problem.n)
    longest = min(problem.limits.max_length, int(problem.rows.sizes.max(initial=1)))
    _refuse_if_endless(items, longest, words)
    bits = problem.bit_sets(items if longest > 1 else 0)

    def search(root: int, out: Out) -> None:
        # The baskets of each prefix of the combination follow those of the items.
        table = aligned_words(len(bits) + longest * words)
        table[: len(bits)] = bits
        _combine(root, problem.counts[root], table, len(bits), words, np.empty(longest, np.int32), out)

    return collect(problem, job, search, range(items))


def _refuse_if_endless(items: int, longest: int, words: int) -> None:
    steps = 0
    for length in range(2, longest + 1):
        steps += comb(items, length) * (words + _STEPS_PER_COMBINATION)
        if steps > _MOST_STEPS:
            raise InputError(
                f"{items:,} frequent items have too many combinations for brute force. Raise the minimum "
                f"support, set the maximum length to {length - 1}, or choose another algorithm.",
                "algorithm",
            )


@bare
def _combine(root: int, count: int, bits: Ints, prefixes: int, words: int, path: Ints, out: Out) -> None:
    """Count each combination of `root` with lower items, in the order of an odometer."""
    path[0], length = root, 1
    while not stopped(out.stop):
        if count >= out.limits.min_count and not emit(out, path, length, count):
            return
        if length < len(path) and path[length - 1] > 0:
            path[length] = 0
            length += 1
        else:
            while length > 1 and path[length - 1] + 1 == path[length - 2]:
                length -= 1
            if length == 1:
                return
            path[length - 1] += 1
        here = prefixes + (length - 1) * words
        before = root * words if length == 2 else here - words
        count = intersect(bits, here, bits, before, path[length - 1] * words, words)
