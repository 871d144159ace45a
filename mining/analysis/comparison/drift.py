"""Whether the share that a pin is about has moved since it was pinned, by more than chance.

The baskets of that day may be gone, so a pin keeps its counts and what customers and days make them worth.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.intervals import differ_p
from mining.analysis.chance.levels import FALSE_DRIFT
from mining.analysis.chance.units import units_of
from mining.analysis.comparison.sides import Sides
from mining.analysis.figures import Share
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.rows import Rows
from mining.measures import Floats
from mining.text.words import counted, listed, percent


def share_in(baskets: Baskets, left: Sequence[str], right: Sequence[str], job: Job) -> Share:
    """Of the baskets with `left`, which may be nothing, those that hold `right`."""
    antecedent, consequent = (Rows.from_lists([baskets.ids_of(side).tolist()]) for side in (left, right))
    sides = Sides(antecedent, consequent, baskets.dtype)
    together = np.zeros(len(baskets), np.int32)
    among, _, count = (int(counts[0, 0]) for counts in sides.count(baskets, together, 1, job))
    widening = 1.0
    if among and (units := units_of(baskets)):
        widening = Clumping.of_groups(sides.moments(baskets, units, together, 1, job))[0].widening.item()
    times = baskets.info["time"].drop_nulls() if baskets.has("time") else pl.Series([])
    period = (times.min(), times.max()) if len(times) else None
    return Share(tuple(left), tuple(right), count, among, widening, len(baskets), period)  # type: ignore[arg-type]


def drift(baskets: Baskets, then: Share, job: Job) -> tuple[bool, str]:
    """Whether the share differs in the baskets that are new since `then`, and that in words."""
    old = _same_baskets(baskets, then)
    again = share_in(baskets.keep(old), then.left, then.right, job)
    grown = (again.count, again.among) == (then.count, then.among) and again.baskets
    now = share_in(baskets.keep(~old) if grown else baskets, then.left, then.right, job)
    if not now.among or not then.among:
        return False, ""
    differs = bool(differ_p(*_worth(now), *_worth(then))[0] <= FALSE_DRIFT)
    rose = now.count * then.among > then.count * now.among
    verdict = (
        f"That is a {'rise' if rose else 'fall'} beyond chance."
        if differs
        else "Chance could explain the gap."
    )
    subject = f"Of baskets with {listed(then.left)}" if then.left else "Of all baskets"
    where = f"in the {counted(now.baskets, 'basket')} added since" if grown else "now"
    return (
        differs,
        f"{subject}, {_words(then)} held {listed(then.right)} then, and {_words(now)} {where}. {verdict}",
    )


def _same_baskets(baskets: Baskets, then: Share) -> NDArray[np.bool_]:
    """Those that were counted then, if they are still there. With no times, added ones come last."""
    if then.period and baskets.has("time"):
        return baskets.info["time"].is_between(*then.period).fill_null(True).to_numpy()
    return np.arange(len(baskets)) < then.baskets


def _worth(share: Share) -> tuple[Floats, Floats]:
    """Its two counts, as so many independent baskets."""
    return np.round([share.count / share.widening]), np.round([share.among / share.widening])


def _words(share: Share) -> str:
    return f"{percent(share.count / share.among, 3)} ({share.count:,} of {share.among:,})"
