"""Two slices side by side: the same items, pairs and rules counted in both, and what rose or fell.

Patterns are chosen by their counts in the two slices together, which says nothing of how a count divides
between them, so the choice does not bias the test.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mining.analysis.arguments import job_for
from mining.analysis.chance import quick
from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.levels import CLEAR_DEVIANCE, FALSE_CHANGES, FALSE_SHARE
from mining.analysis.chance.moments import Moments, Shares, moments
from mining.analysis.chance.shifts import Counts, by_slice, shifts, tested_sides
from mining.analysis.chance.units import units_of
from mining.analysis.charges import charges_in
from mining.analysis.comparison.common_pairs import MOST_PATTERNS, common_pairs
from mining.analysis.comparison.groups import count_items
from mining.analysis.comparison.sides import AnyRules, Sides
from mining.analysis.slicing import starters, subject
from mining.analysis.variety import varied
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.core.rows import Rows
from mining.core.sparse import singles
from mining.errors import InputError
from mining.measures import Floats, lift
from mining.rules import mine_rules
from mining.search.counting import count_by_group
from mining.slices import Slice
from mining.text.words import counted, listed, number, percent
from mining.thresholds import Thresholds

Kind = Literal["item", "pair", "rule"]
Mask = NDArray[np.bool_]

ECHO, CHARGE = "follows one of its items", "a charge or placeholder"
_TURNS = 3
_NAMES = pl.List(pl.String)


@dataclass(frozen=True, eq=False, repr=False)
class Changes(Table):
    """A row per item, pair and rule, the clearest changes of each kind first. See docs/slices.md."""

    first: str
    second: str
    # The baskets in the first slice, in the second and in both, and the mean basket size in each slice.
    baskets: list[int]
    sizes: list[float]

    @property
    def sentence(self) -> str:
        """What is compared, and whether basket size alone sets the slices apart."""
        (n, other_n, shared), (size, other_size) = self.baskets, self.sizes
        sentence = f"{counted(n, 'basket')} for {self.first}, against {other_n:,} for {self.second}."
        if shared:
            sentence += f" The {shared:,} in both count on both sides."
        if 0 < 1.1 * min(self.sizes) < max(self.sizes):
            sentence += (
                f" A basket holds {number(size)} items against {number(other_size)}, which alone makes "
                f"most things {'more' if size > other_size else 'less'} common. "
                "What goes beyond that comes first."
            )
        return sentence

    def of(self, kind: Kind) -> pl.DataFrame:
        return self.frame.filter(kind=kind)

    def movers(self, kind: Kind, rose: bool, top: int = 10) -> pl.DataFrame:
        """The significant rises, or falls, that have no caveat. No item takes more than three places."""
        rows = self.of(kind).filter("significant", pl.col("caveat").is_null(), (pl.col("change") > 1) == rose)
        names = (given + items for given, items in rows.select("antecedent", "items").iter_rows())
        return rows[varied(names, top, _TURNS)]

    def tally(self, kind: Kind) -> str:
        """How many patterns of a kind changed."""
        rows = self.of(kind)
        if (moved := rows.filter("significant")).is_empty():
            return f"Of {counted(len(rows), kind)}, none changed by more than chance."
        rose, doubtful = (moved["change"] > 1).sum(), (moved["caveat"] == ECHO).sum()
        sentence = f"Of {counted(len(rows), kind)}, {rose:,} rose and {len(moved) - rose:,} fell."
        return (
            f"{sentence} Of those, {doubtful:,} only moved with one of the two items."
            if doubtful
            else sentence
        )

    def explain(self, row: dict[str, Any]) -> str:
        """One row as a sentence."""
        among = f" with {listed(row['antecedent'])}" if row["antecedent"] else ""
        first, second = (
            f"{percent(row[f'{side}_share'] or 0)} of {counted(row[f'{side}_baskets'], 'basket')}"
            for side in ("first", "second")
        )
        return (
            f"{listed(row['items'])}: in {first}{among} for {self.first}, against {second} for {self.second}."
        )


def compare_slices(
    baskets: Baskets,
    first: Slice,
    second: Slice | None = None,
    rules: AnyRules | Thresholds | None = None,
    job: Job | None = None,
    *,
    include_charges: bool = False,
) -> Changes:
    """Compare the items and pairs of `baskets` in the slice `first` with those in `second`, or else the rest.

    Any `rules` are compared too. Given as `Thresholds`, they are mined from both slices together.
    `job` and `include_charges` are as in `shortlist`.

    Columns: `kind` (item, pair or rule), `antecedent`, `items`, `first_count`, `first_baskets`,
    `first_share`, `first_lift`, `second_count`, `second_baskets`, `second_share`, `second_lift`, `change`
    (the first share over the second), `change_low`, `change_high`, `p_value`, `significant`, `caveat`.

    >>> import mining, polars as pl
    >>> lines = {"basket": [1, 1, 2], "item": ["pasta", "sauce", "pasta"], "store": ["A", "A", "B"]}
    >>> baskets = mining.read_baskets(pl.DataFrame(lines), basket="basket", item="item", store="store")
    >>> mining.compare_slices(baskets, mining.Slice(stores="A")).tally("item")
    'Of 2 items, none changed by more than chance.'
    """
    job = job_for(baskets, job)
    inside, other = _select(baskets, first, second)
    both = _TwoSlices(baskets, inside, other, job)
    parts = {"item": both.items(), "pair": both.pairs()}
    if isinstance(rules, Thresholds):
        rules = mine_rules(both.baskets, rules, job=job).top(MOST_PATTERNS, by="count")
    if rules is not None:
        parts["rule"] = both.rules(Sides.of(rules), FALSE_CHANGES["rule"])
    charges = charges_in(baskets, include_charges).names
    frame = pl.concat(_finished(kind, rows, charges) for kind, rows in parts.items())
    return Changes(frame, subject(first), subject(second), *both.totals())


def compare_rules(
    baskets: Baskets, rules: AnyRules, first: Mask, second: Mask, job: Job | None = None
) -> pl.DataFrame:
    """Whether each rule's confidence differs between two sets of `baskets`, as in `compare_slices`."""
    both = _TwoSlices(baskets, first, second, job_for(baskets, job))
    return both.rules(Sides.of(rules), FALSE_SHARE).drop("surprise").fill_nan(None)


def telling_slice(baskets: Baskets, job: Job) -> Slice | None:
    """The first of the `starters` in which any item changes, or else the first of all."""
    offered = list(starters(baskets).values())
    for slice in offered:
        inside = slice.select(baskets)
        if _TwoSlices(baskets, inside, ~inside, job).items()["significant"].any():
            return slice
    return next(iter(offered), None)


def _select(baskets: Baskets, first: Slice, second: Slice | None) -> tuple[Mask, Mask]:
    advice = "Write a slice such as mining.Slice(weekdays=['sat', 'sun']), and any rules as rules=."
    inside = expect(first, Slice, advice).select(baskets)
    other = ~inside if second is None else expect(second, Slice, advice).select(baskets)
    if not inside.any():
        raise InputError(first.why_empty(baskets))
    if not other.any():
        everything = f"Every basket is in the slice ({first.label}), so there is no rest to compare it with."
        raise InputError(second.why_empty(baskets) if second else everything)
    if (inside == other).all():
        raise InputError("The two slices hold the same baskets. Change one of them.")
    return inside, other


def _finished(kind: str, rows: pl.DataFrame, charges: tuple[str, ...]) -> pl.DataFrame:
    """The rows of one kind, in order and with the columns of all kinds."""
    absent = {
        "antecedent": pl.lit([], _NAMES),
        **dict.fromkeys(["first_lift", "second_lift"], pl.lit(None, pl.Float64)),
        "caveat": pl.lit(None, pl.String),
    }
    rows = rows.with_columns(kind=pl.lit(kind), **{name: absent[name] for name in absent if name not in rows})
    rows = rows.with_columns(pl.col("antecedent", "items").cast(_NAMES))
    if charges:
        charged = pl.concat_list("antecedent", "items").list.eval(pl.element().is_in(charges)).list.any()
        rows = rows.with_columns(
            caveat=pl.when("significant", charged).then(pl.lit(CHARGE)).otherwise("caveat")
        )
    rows = rows.sort(
        "significant", pl.col("caveat").is_null(), "surprise", descending=True, maintain_order=True
    )
    figures = pl.exclude("kind", "items", "surprise", *absent)
    return rows.select(
        "kind", "antecedent", "items", figures, "caveat", "first_lift", "second_lift"
    ).fill_nan(None)


class _TwoSlices:
    """The baskets that lie in the first slice, in the second, or in both."""

    def __init__(self, baskets: Baskets, first: Mask, second: Mask, job: Job) -> None:
        if not (either := first | second).all():
            baskets, first, second = baskets.keep(either), first[either], second[either]
        self.baskets, self.masks, self.job = baskets, (first, second), job
        self.groups = (first + 2 * second - 1).astype(np.int32)
        self.n = np.bincount(self.groups, minlength=3)[:, None]
        self.by_item = count_items(baskets, self.groups, 3).T
        self.units, self.sides = units_of(baskets), tested_sides(self.groups)

    def items(self) -> pl.DataFrame:
        sold = np.flatnonzero(self.baskets.counts)
        rows = self._shifts(
            self.by_item[:, sold], self.n, self._moments(singles(sold)), FALSE_CHANGES["item"]
        )
        return rows.with_columns(items=singles(sold).named(self.baskets.dtype))

    def pairs(self) -> pl.DataFrame:
        """An item that jumps takes its pairs with all the best sellers along. Those are only its echoes."""
        pairs = common_pairs(self.baskets, self.job)
        ids = pairs.ids.reshape(-1, 2).T
        ways = self._moments(pairs)
        if self.n[2] or not ways:
            hits = count_by_group(self.baskets, pairs, self.groups, 3, self.job).T
        else:  # With no overlap, the moments have counted all that is needed.
            hits = np.pad(ways[0].hits.T.astype(np.int64), [(0, 1), (0, 0)])
        counts, n = by_slice(hits), by_slice(self.n)
        own = np.divide(*(by_slice(self.by_item)[:2] + 0.5) / n[:2])[ids]
        rose = counts[0] * n[1] > counts[1] * n[0]
        trend = np.where(rose, own.max(axis=0), own.min(axis=0))
        rows = self._shifts(hits, self.n, ways, FALSE_CHANGES["pair"], trend)

        echoes = rows["significant"].to_numpy() & (rows["surprise"].to_numpy() < CLEAR_DEVIANCE)
        for side, higher in enumerate([rose, ~rose]):
            left, right = by_slice(self.by_item)[side][ids]
            linked = quick.linked(self.baskets.rows.sizes[self.masks[side]], left, right, counts[side])
            echoes &= ~(higher & linked)
        caveats = pl.when(pl.Series(echoes)).then(pl.lit(ECHO))
        lifts = self._lifts(self.by_item[:, ids[0]], self.by_item[:, ids[1]], hits)
        return rows.with_columns(items=pairs.named(self.baskets.dtype), caveat=caveats, **lifts)

    def rules(self, sides: Sides, level: float) -> pl.DataFrame:
        """A rule's share is its confidence."""
        left, right, both = (counts.T for counts in sides.count(self.baskets, self.groups, 3, self.job))
        antecedent, items = sides.named().values()
        ways = sides.moments(self.baskets, self.units, self.sides, 2, self.job)
        return self._shifts(both, left, ways, level).with_columns(
            antecedent=antecedent, items=items, **self._lifts(left, right, both)
        )

    def totals(self) -> tuple[list[int], list[float]]:
        """The baskets of each slice and of their overlap, and each slice's mean basket size."""
        n = by_slice(self.n[:, 0])
        return n.tolist(), (by_slice(self.by_item.sum(axis=1))[:2] / n[:2]).tolist()

    def _moments(self, itemsets: Rows) -> list[Moments]:
        return moments(self.baskets, self.units, self.sides, 2, Shares(itemsets), self.job)

    def _shifts(
        self, hits: Counts, trials: Counts, ways: list[Moments], level: float, trend: Floats | None = None
    ) -> pl.DataFrame:
        clumping = self.job.run("Comparing", lambda: Clumping.of_change(ways, hits.shape[1]))
        return self.job.run("Comparing", lambda: shifts(hits, trials, clumping, level, trend))

    def _lifts(self, left: Counts, right: Counts, both: Counts) -> dict[str, pl.Series]:
        lifts = lift(n=by_slice(self.n), a=by_slice(left), b=by_slice(right), ab=by_slice(both))
        return {"first_lift": pl.Series(lifts[0]), "second_lift": pl.Series(lifts[1])}
