"""Families of items that are bought as a set."""

from mining.analysis.definition import Analysis

ANALYSES: list[Analysis] = []
