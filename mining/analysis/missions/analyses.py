"""The kinds of trip that baskets belong to."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []

FEWEST_BASKETS = 200  # With fewer, no kind of trip could be seen to recur in two halves.
