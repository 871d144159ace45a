"""The basketlens engine: from a transaction file to itemsets, rules and findings."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# A name is imported on first use, so that a command pays only for the parts that it runs.
_HOMES = {
    "Baskets": "baskets",
    "Cancelled": "core.job",
    "FindingOptions": "analysis.findings.options",
    "InputError": "errors",
    "Itemsets": "itemsets",
    "Job": "core.job",
    "ReadOptions": "reading",
    "Recommender": "analysis.recommendation.recommender",
    "Rules": "rules",
    "Slice": "slices",
    "Thresholds": "thresholds",
    "TooManyPatterns": "errors",
    "assess": "analysis.findings.assessment",
    "companions": "analysis.findings.companions",
    "compare": "analysis.comparison.across",
    "compare_slices": "analysis.comparison.changes",
    "evaluate": "analysis.recommendation.evaluation",
    "hot_spots": "analysis.comparison.hot_spots",
    "loosened": "proposals",
    "mine_itemsets": "itemsets",
    "mine_rules": "rules",
    "rarely_together": "analysis.findings.substitutes",
    "read_baskets": "reading",
    "shortlist": "analysis.findings.shortlist",
    "starting_thresholds": "proposals",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mining' has no attribute {name!r}")
    return getattr(import_module(f"mining.{_HOMES[name]}"), name)
