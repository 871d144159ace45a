"""Who comes back, for what and when."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
