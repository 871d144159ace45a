"""The slow part of moves: the baskets that miss each add-on, and how much better some groups do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl

from mining.analysis.moves.better import Lead, Pairing, leads
from mining.baskets import Baskets
from mining.core.job import Job
from mining.core.sparse import Ints, incidence

# A longer time without a sale is no part of the period: it follows a stray date, or lies between two exports.
_LONGEST_CLOSURE = 31


@dataclass(frozen=True, eq=False)
class Gap:
    """`missing` numbers the baskets with the anchor and not the add-on. `sales` are all of the add-on's."""

    missing: Ints
    sales: float | None
    lead: Lead | None


def gaps(baskets: Baskets, itemsets: Sequence[Sequence[str]], job: Job) -> list[Gap]:
    """The gap of each set of names, of which the last is the add-on."""
    wanted = ids_of_each(baskets, itemsets)
    distinct = sorted({item for ids in wanted for item in ids})
    columns = incidence(baskets.rows, len(baskets.names))[:, distinct].tocsc()
    holders = dict(zip(distinct, np.split(columns.indices, columns.indptr[1:-1]), strict=False))
    pairings = []
    for *anchor, add_on in wanted:
        held = reduce(np.intersect1d, (holders[item] for item in anchor))
        pairings.append(Pairing(anchor, add_on, held, np.isin(held, holders[add_on]), holders[add_on]))
    sales = None
    if baskets.has("amount"):
        sales = np.bincount(baskets.rows.ids, baskets.lines["amount"].fill_null(0), len(baskets.names))
    return [
        Gap(one.with_anchor[~one.taken], None if sales is None else float(sales[one.add_on]), lead)
        for one, lead in zip(pairings, leads(baskets, pairings, job), strict=True)
    ]


def ids_of_each(baskets: Baskets, itemsets: Sequence[Sequence[str]]) -> list[list[int]]:
    """In one look-up, since each takes time in proportion to the catalog."""
    ids = iter(baskets.ids_of(name for names in itemsets for name in names).tolist())
    return [[next(ids) for _ in names] for names in itemsets]


def days_covered(baskets: Baskets) -> int | None:
    """The days from the first basket to the last, less any long breaks. None with no dates."""
    if not baskets.has("time") or not len(days := baskets.info["time"].dt.date().drop_nulls().unique()):
        return None
    steps = days.sort().diff().dt.total_days().fill_null(1)
    return pl.select(pl.when(steps <= _LONGEST_CLOSURE).then(steps).otherwise(1).sum()).item()
