"""Whether a promotion or a move worked."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
