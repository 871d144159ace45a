"""Triples that say more than their pairs do.

Among the baskets that hold any one of the three items, the other two must be a finding in their own right.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from mining.analysis.chance.levels import LEAST_COUNT, bonferroni
from mining.analysis.chance.model import Chance
from mining.analysis.findings import evidence, same_trip
from mining.analysis.findings.evidence import MEMBERS
from mining.analysis.findings.survey import Survey, testable
from mining.baskets import Baskets
from mining.core.job import Job

_PAIRS_EXTENDED = 200
_STAGE = "Testing triples"


def add_triples(
    baskets: Baskets, survey: Survey, job: Job | None = None, model: Chance | None = None
) -> Survey:
    """The survey of these baskets' pairs, with the triples that hold up."""
    if survey.held.is_empty():
        return survey
    job = job or Job()
    chance = model or job.run(_STAGE, lambda: Chance.of(baskets))
    candidates = job.run(_STAGE, lambda: _candidates(chance, survey.held))
    held = weigh_triples(chance, candidates, triple_cutoff(chance, survey), job, drop_failed=True)
    judged = job.run(_STAGE, lambda: same_trip.judge(chance, _rarest_first(chance, held), survey.trip_cutoff))
    return replace(survey, held=pl.concat([survey.held, judged]))


def triple_cutoff(chance: Chance, survey: Survey) -> float:
    """Bonferroni's limit for extending the best pairs by any item."""
    extended = min(survey.passed, _PAIRS_EXTENDED)
    return bonferroni(extended * testable(chance))


def weigh_triples(
    chance: Chance, triples: pl.DataFrame, cutoff: float, job: Job, drop_failed: bool = False
) -> pl.DataFrame:
    """The evidence on a table of members and counts, from the least favourable of each one's three tests."""
    triples = triples.with_row_index("row")
    tests = []
    for member in MEMBERS:
        tests.append(_test_given(chance, triples, member, cutoff, job))
        if drop_failed:
            triples = triples.join(tests[-1].filter("confirmed"), on="row", how="semi")
    worst = (
        pl.concat(tests)
        .group_by("row")
        .agg(
            pl.col("expected", "variance", "dispersion").get(pl.col("expected").arg_max()),
            pl.col("p_value").max(),
            pl.col("confirmed").all(),
        )
    )
    weighed = _count_leads(chance, triples.join(worst, on="row").sort("row"))
    return weighed.select(tests[0].drop("row").columns)


def _test_given(chance: Chance, triples: pl.DataFrame, member: str, cutoff: float, job: Job) -> pl.DataFrame:
    """Test the other two items of each triple in the baskets of its `member`."""
    others = [name for name in MEMBERS if name != member]

    def test(group: pl.DataFrame) -> pl.DataFrame:
        model = chance.given(group[member][0]) if len(group) else chance
        one, other, counts = evidence.columns(group, *others, "count")
        tested = evidence.weigh(model, one, other, counts)
        return evidence.confirm(model, tested, cutoff).with_columns(group["row"])

    return pl.concat(job.map(_STAGE, test, triples.partition_by(member) or [triples]))


def _candidates(chance: Chance, pairs: pl.DataFrame) -> pl.DataFrame:
    """The best pairs, each with every item that holds up beside either of its members."""
    leads, attached = evidence.columns(pairs, "lead", "attached")
    best = pairs.top_k(_PAIRS_EXTENDED, by=[evidence.INTEREST, "lead", "attached"])
    found = []
    for pair in best.select("lead", "attached").sort(pl.all()).iter_rows():
        partners = np.union1d(attached[np.isin(leads, pair)], leads[np.isin(attached, pair)])
        counts = chance.counts_beside(*pair)
        third = partners[counts[partners] >= LEAST_COUNT]
        found.append(np.column_stack(np.broadcast_arrays(*pair, third, counts[third])))
    triples = np.concatenate(found)
    _, firsts = np.unique(np.sort(triples[:, :3]), axis=0, return_index=True)
    schema = dict.fromkeys(MEMBERS, pl.Int32) | {"count": pl.Int64}
    return pl.DataFrame(triples[firsts], schema, orient="row")


def _rarest_first(chance: Chance, triples: pl.DataFrame) -> pl.DataFrame:
    ids = np.sort(triples.select(MEMBERS).to_numpy())
    ids = np.take_along_axis(ids, np.argsort(chance.counts[ids], kind="stable"), axis=1)
    return _count_leads(chance, triples.with_columns(**dict(zip(MEMBERS, ids.T, strict=True))))


def _count_leads(chance: Chance, triples: pl.DataFrame) -> pl.DataFrame:
    counts = [len(chance.holding(*leads)) for leads in triples.select("lead", "also").iter_rows()]
    return triples.with_columns(lead_count=pl.Series(counts, dtype=pl.Int64))
