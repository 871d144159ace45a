"""What every algorithm's run has in common: constraints before it, and kinds and order after it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from mining.algorithms import ALGORITHMS, Algorithm
from mining.algorithms.kernels.output import Overflow, Patterns
from mining.algorithms.kernels.problem import Census, Ints, Limits, Problem
from mining.algorithms.kernels.trail import Trails
from mining.core.job import Job
from mining.core.rows import Rows
from mining.search.constraints import Constraints, Mask, within
from mining.search.lookup import unextended
from mining.search.ordering import arrange

_NOTHING = Patterns(Rows.from_lists([]), np.empty(0, np.int64))


class Branch(NamedTuple):
    """The itemsets that hold the `required` items: `found` in their baskets, and perhaps they alone."""

    required: Ints
    problem: Problem
    wanted: Limits
    found: Patterns | Trails
    alone: bool

    @property
    def size(self) -> int:
        return len(self.found) + self.alone


@dataclass(frozen=True, eq=False)
class Search:
    """If there are `anchors`, an itemset must hold one of them, and each gets a branch of its own."""

    census: Census
    constraints: Constraints
    name: str
    algorithm: Algorithm
    kind: str
    anchors: tuple[int, ...] = ()
    only_size: bool = False

    def rehearsal(self, min_count: int) -> Self:
        """A search at another count that finds as much as this one would, by the fastest means."""
        limits = self.constraints.limits._replace(min_count=min_count)
        fastest = ALGORITHMS["auto"] if self._direct else replace(ALGORITHMS["auto"], direct={})
        return replace(self, constraints=replace(self.constraints, limits=limits), algorithm=fastest)

    def size(self, job: Job) -> int:
        """The number of itemsets that count against the budget. Raises `Overflow` past it."""
        return sum(branch.size for branch in replace(self, only_size=True).run(job))

    def run(self, job: Job) -> list[Branch]:
        """Raises `Overflow` past the budget."""
        branches, room = [], job.budget
        for required, excluded in self._cases():
            branches.append(self._branch(np.flatnonzero(required), excluded, job.twin(budget=room)))
            room -= branches[-1].size
            if room < 0:
                raise Overflow
        return branches

    def listing(self, branches: list[Branch], dtype: Any, job: Job) -> tuple[Rows, Ints]:
        """The itemsets as item ids of `dtype`, in order, and their counts."""
        required, problem, _, found, _ = branches[0]
        if isinstance(found, Trails) and not len(required) and self._direct:
            return found.expand(problem.ids, dtype, job)
        ranking = self.census.ranking
        ranks = np.empty_like(ranking)
        ranks[ranking] = np.arange(len(ranks))
        if not len(required):
            return arrange(*self._of_kind(branches[0], job), ranks[problem.ids], ranking, dtype, job)
        parts, counts = zip(*(self._completed(branch, job) for branch in branches), strict=True)
        return arrange(Rows.joined(parts), np.concatenate(counts), ranks, ranking, dtype, job)

    def technique(self, branches: list[Branch]) -> str:
        return max(branches, key=lambda branch: branch.size).found.technique or self.name

    @property
    def _direct(self) -> bool:
        return self.kind == "frequent" or self.kind in self.algorithm.direct

    def _cases(self) -> Iterator[tuple[Mask, Mask]]:
        required, excluded = self.constraints.required, self.constraints.excluded
        if not self.anchors:
            yield required, excluded
        for anchor in self.anchors:
            chosen = np.arange(len(required)) == anchor
            yield required | chosen, excluded
            excluded = excluded | chosen

    def _branch(self, required: Ints, excluded: Mask, job: Job) -> Branch:
        """Required items are in every basket that is left, so the algorithm need not see them."""
        census = self.census.holding(required, job) if len(required) else self.census
        limits, n = self.constraints.limits, len(census.baskets)
        # Excluded items still have a say in what is closed or maximal.
        heard = (census.counts >= limits.min_count) & (~excluded | (self.kind != "frequent"))
        heard[required] = False
        ids = census.ranking[heard[census.ranking]]
        wanted = Limits(
            limits.min_count,
            max(limits.min_length - len(required), 1),
            limits.max_length - len(required),
            max(limits.min_value - int(limits.values[required].sum()), 0),
            limits.values[ids],
        )
        # To tell whether an itemset has a superset, a list must reach one item further.
        searched = wanted._replace(max_length=wanted.max_length + (not self._direct))
        problem = Problem(census, ids, searched, job, excluded[ids], self.only_size)
        possible = n >= limits.min_count and not excluded[required].any()
        spoilers = {"frequent": False, "closed": (problem.counts == n).any(), "maximal": len(ids) > 0}
        alone = (
            possible and not spoilers[self.kind] and within(limits, Rows.from_lists([required.tolist()]))[0]
        )
        found: Patterns | Trails = _NOTHING
        if possible and len(ids) and wanted.max_length > 0:
            found = self.algorithm.miner(self.kind)(problem, job)
        if (
            isinstance(found, Patterns)
            and not self.only_size
            and (searched.min_length > 1 or searched.min_value)
        ):
            found = _subset(found, within(searched, found.rows))
        return Branch(required, problem, wanted, found, bool(alone))

    def _of_kind(self, branch: Branch, job: Job) -> tuple[Rows, Ints]:
        """What a branch found that is of the right kind, in its problem's item numbers."""
        _, problem, wanted, found, _ = branch
        if isinstance(found, Trails):
            found = Patterns(*found.expand(np.arange(len(problem.ids), dtype=np.int32), np.int32, job))
        if not self._direct:
            kept = unextended(found.rows, found.counts, len(problem.ids), self.kind == "closed", job)
            found = _subset(found, kept)
            found = _subset(found, within(wanted, found.rows) & (found.rows.total(problem.barred) == 0))
        return found.rows, found.counts

    def _completed(self, branch: Branch, job: Job) -> tuple[Rows, Ints]:
        """A branch's itemsets as item ids, with the required items put back."""
        required, problem, _, _, alone = branch
        rows, counts = self._of_kind(branch, job)
        sizes = rows.sizes
        if alone:
            sizes, counts = np.append(sizes, 0), np.append(counts, problem.n)
        places = np.repeat(rows.starts[: len(sizes)], len(required))
        ids = np.insert(problem.ids[rows.ids], places, np.tile(required, len(sizes)))
        return Rows.from_sizes(sizes + len(required), ids), counts


def _subset(found: Patterns, mask: Mask) -> Patterns:
    if mask.all():
        return found
    return replace(found, rows=found.rows.take(np.flatnonzero(mask)), counts=found.counts[mask])
