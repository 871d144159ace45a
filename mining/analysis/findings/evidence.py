"""The table that every search for findings fills: a row for each pair or triple, with its test.

| Column | Meaning |
|---|---|
| `lead`, `also`, `attached` | item ids: baskets with `lead` (and `also`, in a triple) take `attached` |
| `count`, `lead_count` | baskets with all of the items, and with the leading ones |
| `expected`, `variance`, `dispersion`, `p_value` | what chance gives, and the test |
| `confirmed` | whether it holds up |
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from mining.analysis.chance import levels, significance
from mining.analysis.chance.model import Chance, Expected
from mining.analysis.chance.regulars import by_customer
from mining.analysis.charges import Charges
from mining.core.job import Job
from mining.core.sparse import Ints
from mining.measures import Floats

MEMBERS = ["lead", "also", "attached"]
# After the G-test: the excess times the log of its ratio, so that a finding must be both big and strong.
INTEREST = (pl.col("count") - pl.col("expected")) * (pl.col("count") / pl.col("expected")).log()
_TASK_ROWS = 100_000


def rarer_first(chance: Chance, first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Mirror rules are one finding. The rarer item leads, since it says more about the basket."""
    swap = chance.counts[first] > chance.counts[second]
    return np.where(swap, second, first), np.where(swap, first, second)


def weigh(
    chance: Chance,
    lead: Ints,
    attached: Ints,
    counts: Ints,
    expected: Expected | None = None,
    test: Callable[[Ints, Expected], Floats] = significance.excess_p,
) -> pl.DataFrame:
    """The evidence on some pairs, as yet unconfirmed."""
    expected = expected or chance.expect_items(lead, attached, counts)
    return pl.DataFrame(
        {
            "lead": lead.astype(np.int32),
            "also": pl.repeat(None, len(lead), dtype=pl.Int32, eager=True),
            "attached": attached.astype(np.int32),
            "count": counts.astype(np.int64),
            "lead_count": chance.counts[lead],
            "expected": expected.mean,
            "variance": expected.variance,
            "dispersion": significance.dispersion(chance, lead, attached, counts),
            "p_value": test(counts, expected),
            "confirmed": np.zeros(len(lead), np.bool_),
        }
    )


def passes(cutoff: float | pl.Expr) -> pl.Expr:
    """Whether a row's excess is beyond chance."""
    return (pl.col("p_value") <= cutoff) & (pl.col("count") >= levels.LEAST_COUNT)


def confirm(chance: Chance, pairs: pl.DataFrame, cutoff: float) -> pl.DataFrame:
    """Mark the pairs that are beyond chance and do not rest on a handful of customers.

    Their `dispersion` grows where the same customers come back for them, since those baskets say less.
    """
    confirmed = pairs.select(passes(cutoff)).to_series().to_numpy().copy()
    lead, attached, *expected = columns(pairs.filter(confirmed), "lead", "attached", "expected", "variance")
    widely, effect = by_customer(chance, lead, attached, Expected(*expected), cutoff)
    dispersion = pairs["dispersion"].to_numpy().copy()
    dispersion[confirmed] *= effect
    confirmed[confirmed] = widely
    return pairs.with_columns(confirmed=confirmed, dispersion=dispersion)


def without(pairs: pl.DataFrame, charges: Charges) -> pl.DataFrame:
    """The pairs that hold none of the charges."""
    lead, attached = columns(pairs, "lead", "attached")
    return pairs.filter(~(charges.mask[lead] | charges.mask[attached]))


def columns(table: pl.DataFrame, *names: str) -> list[np.ndarray]:
    return [table[name].to_numpy() for name in names]


def in_parts(
    job: Job, stage: str, rows: int, work: Callable[[slice], pl.DataFrame], most: int = _TASK_ROWS
) -> pl.DataFrame:
    """Do `work` on runs of at `most` so many rows side by side, and join the results."""
    size = min(most, rows // job.threads + 1)
    return pl.concat(
        job.map(stage, work, [slice(start, start + size) for start in range(0, rows or 1, size)])
    )
