"""The basketlens engine: from a transaction file to itemsets, rules and findings."""

import ast
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# These imports are the one list of public names. Editors and type checkers follow them. At run time they are
# only read, and a name is imported on first use, so that a command pays only for the parts that it runs.
if TYPE_CHECKING:
    from mining.analysis.bundles.families import bundles as bundles
    from mining.analysis.comparison.across import compare as compare
    from mining.analysis.comparison.changes import compare_slices as compare_slices
    from mining.analysis.comparison.hot_spots import hot_spots as hot_spots
    from mining.analysis.effects.estimate import effect as effect
    from mining.analysis.exploration.best import best_rules as best_rules
    from mining.analysis.findings.assessment import assess as assess
    from mining.analysis.findings.companions import companions as companions
    from mining.analysis.findings.options import FindingOptions as FindingOptions
    from mining.analysis.findings.shortlist import shortlist as shortlist
    from mining.analysis.findings.substitutes import rarely_together as rarely_together
    from mining.analysis.missions.trips import trips as trips
    from mining.analysis.missions.trips import with_trips as with_trips
    from mining.analysis.moves.options import Move as Move
    from mining.analysis.moves.public import moves as moves
    from mining.analysis.recommendation.evaluation import evaluate as evaluate
    from mining.analysis.recommendation.recommender import Recommender as Recommender
    from mining.analysis.repeating.first_orders import first_orders as first_orders
    from mining.analysis.repeating.lists import customer_list as customer_list
    from mining.analysis.repeating.repeats import repeats as repeats
    from mining.analysis.scorecards.scorecard import scorecard as scorecard
    from mining.analysis.segments.columns import with_segments as with_segments
    from mining.analysis.segments.sizes import segments as segments
    from mining.analysis.segments.tastes import tastes as tastes
    from mining.baskets import Baskets as Baskets
    from mining.core.job import Cancelled as Cancelled
    from mining.core.job import Job as Job
    from mining.errors import InputError as InputError
    from mining.errors import TooManyPatterns as TooManyPatterns
    from mining.itemsets import Itemsets as Itemsets
    from mining.itemsets import mine_itemsets as mine_itemsets
    from mining.proposals import loosened as loosened
    from mining.proposals import starting_thresholds as starting_thresholds
    from mining.reading import ReadOptions as ReadOptions
    from mining.reading import read_baskets as read_baskets
    from mining.rules import Rules as Rules
    from mining.rules import mine_rules as mine_rules
    from mining.settings import Pin as Pin
    from mining.settings import Settings as Settings
    from mining.slices import Slice as Slice
    from mining.study import Study as Study
    from mining.thresholds import Thresholds as Thresholds
else:
    _HOMES = {
        alias.name: node.module
        for node in ast.walk(ast.parse(__spec__.loader.get_source(__name__)))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("mining.")
        for alias in node.names
    }
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mining' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
