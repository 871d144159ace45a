"""What to do about a finding, and what that is worth."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
