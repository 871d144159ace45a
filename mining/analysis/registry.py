"""Every analysis. Of those that share a command, the first is what it gives with no flags."""

from typing import Any

from mining.analysis.bundles import analyses as bundles
from mining.analysis.charges import ChargeOptions
from mining.analysis.comparison import analyses as comparison
from mining.analysis.definition import Analysis
from mining.analysis.effects import analyses as effects
from mining.analysis.exploration import analyses as exploration
from mining.analysis.findings import analyses as findings
from mining.analysis.missions import analyses as missions
from mining.analysis.moves import analyses as moves
from mining.analysis.overview import analyses as overview
from mining.analysis.recommendation import analyses as recommendation
from mining.analysis.repeating import analyses as repeating
from mining.analysis.runtime import analyses as runtime
from mining.analysis.scorecards import analyses as scorecards
from mining.analysis.segments import analyses as segments
from mining.errors import InputError

ANALYSES: dict[str, Analysis] = {
    analysis.name: analysis
    for package in (
        findings,
        bundles,
        moves,
        overview,
        scorecards,
        exploration,
        comparison,
        effects,
        segments,
        repeating,
        missions,
        recommendation,
        runtime,
    )
    for analysis in package.ANALYSES
}


def analysis_named(name: str) -> Analysis:
    if name not in ANALYSES:
        raise InputError(f"There is no analysis called {name!r}. There are: {', '.join(ANALYSES)}.")
    return ANALYSES[name]


def sections() -> dict[str, Any]:
    """The `@options` class of each analysis that has choices of its own, and of those that several share."""
    own = {name: analysis.options for name, analysis in ANALYSES.items() if analysis.options}
    return own | {"charges": ChargeOptions, "feed": recommendation.FeedOptions}
