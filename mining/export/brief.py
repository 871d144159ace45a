"""The report's first page: a few plain facts, and what to do."""

from dataclasses import dataclass

from mining.analysis.moves import advice
from mining.analysis.moves.advice import Advice
from mining.analysis.moves.highlights import worded
from mining.analysis.overview.totals import Headline, headlines
from mining.study import Study

# No more than this fits one printed page.
MOST_MOVES, _MOST_FACTS = 5, 4


@dataclass(frozen=True)
class Brief:
    """A fact is a share and the words after it. The `total` is of the `moves` and any `more` that do not fit.

    With no moves there is no total, and `footing` says why.
    """

    headlines: list[Headline]
    facts: list[tuple[str, str]]
    heading: str
    moves: list[Advice]
    more: list[Advice]
    total: Advice | None
    footing: str


def brief_of(study: Study) -> Brief:
    moves = study.result("moves")
    each = advice.advice(moves)
    return Brief(
        study.of_baskets(headlines),
        worded(study.result("highlights"))[:_MOST_FACTS],
        advice.heading(moves),
        each[:MOST_MOVES],
        each[MOST_MOVES:],
        advice.total(moves) if each else None,
        advice.footing(moves) if each else advice.NO_MOVES,
    )
