"""The kinds of trip that baskets belong to."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
