"""How each item performs."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
