"""What kinds of customers buy more and less of."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
