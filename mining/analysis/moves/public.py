"""Moves from Python, without a study."""

from collections.abc import Sequence
from typing import Any

from mining.analysis.arguments import job_for
from mining.analysis.charges import ChargeOptions
from mining.analysis.findings.analyses import OneFindingOptions
from mining.analysis.findings.options import FindingOptions
from mining.analysis.moves.options import Move, MoveOptions
from mining.analysis.moves.planning import planned
from mining.analysis.moves.worth import Moves
from mining.analysis.scope import Basics, Scope
from mining.baskets import Baskets
from mining.core.cache import Cache
from mining.core.job import Job
from mining.core.options import options
from mining.library.datasets import Dataset


@options
class _Choices(Basics):
    moves: MoveOptions = MoveOptions()
    findings: FindingOptions = FindingOptions()
    finding: OneFindingOptions = OneFindingOptions()
    charges: ChargeOptions = ChargeOptions()


def moves(
    baskets: Baskets,
    wanted: Sequence[Move | tuple[Any, str] | str] | Move | str = (),
    *,
    what_if: float | None = None,
    scale: float = 1,
    top: int = 5,
    include_charges: bool = False,
    job: Job | None = None,
) -> Moves:
    """What it is worth to sell an add-on to more of the `baskets` that hold an anchor.

    `wanted` lists moves, each a `Move`, a pair (anchor, add-on) or text such as "pasta -> sauce". With none,
    the `top` are proposed from the findings. `include_charges` and `job` are as in `shortlist`.

    The assumption is a move's own points, or else `what_if`, or else what the better half of the stores,
    months, weeks or weekdays already reach. If none differ beyond chance, the move is priced at one point.
    `scale` multiplies every estimate, as from a panel to its chain. The result's `together` is the total,
    which counts no basket twice.

    Columns: `anchor`, `add_on`, `anchor_count`, `count` (with both), `missing_count`, `confidence`, `points`,
    `basis` (store, month, week, weekday, chosen or none), the estimates `extra_baskets` for the data's `days`
    and `yearly_baskets` (null under 12 weeks), `add_on_share` (of its sales, or else of its baskets),
    `confirmed`, `same_trip` and `same_people` (as in findings), `start`. With prices: `extra_sales`,
    `yearly_sales`. With costs: `extra_margin`, `yearly_margin`.

    >>> import mining
    >>> baskets = mining.Baskets.from_lists([["pasta", "sauce"], ["pasta"], ["tea", "milk"]] * 100)
    >>> found = mining.moves(baskets, [("pasta", "sauce")], what_if=5)
    >>> found.to_polars().select("missing_count", "extra_baskets").rows()
    [(100, 10.0)]
    """
    job = job_for(baskets, job)
    choices = _Choices(
        moves=MoveOptions(move=wanted, scale=scale, top=top),  # type: ignore[arg-type]
        findings=FindingOptions(what_if=what_if),
        charges=ChargeOptions(include_charges=include_charges),
    )
    return planned(Scope(Dataset.of(baskets), choices, job, Cache()))
