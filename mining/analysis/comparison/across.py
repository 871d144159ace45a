"""The same rules, counted in every hour, weekday, month, store or other group of baskets."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mining.analysis.arguments import job_for
from mining.analysis.chance.clumping import Clumping
from mining.analysis.chance.intervals import groups_apart, lift_interval, share_interval
from mining.analysis.chance.units import units_of
from mining.analysis.comparison.groups import Groups
from mining.analysis.comparison.sides import AnyRules, Sides
from mining.baskets import Baskets
from mining.core.arguments import expect
from mining.core.job import Job
from mining.core.results import Table
from mining.errors import InputError
from mining.measures import Floats, confidence, lift, support
from mining.text.words import counted, listed, percent

_NAMED = 3
_ROWS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Table):
    """A row for each rule in each group, rule by rule. `compare` lists the columns."""

    by: str
    labels: list[str]
    # Whether the groups follow each other in time.
    ordered: bool
    # Of each rule's confidence in each group, against the other groups.
    clumping: Clumping

    def of(self, rule: int = 0) -> pl.DataFrame:
        """The rows of one rule, with each group's `label`."""
        rows = self.frame.slice(rule * len(self.labels), len(self.labels))
        return rows.with_columns(label=pl.Series(self.labels[: len(rows)], dtype=pl.String))

    def apart(self, rule: int = 0) -> list[int]:
        """The first few groups in which one rule holds more or less often than elsewhere, beyond chance."""
        hits, trials = self.of(rule).select("count", "antecedent_count").to_numpy().T
        return groups_apart(hits, trials, self.clumping.of(rule), _NAMED + 1)

    def sentence(self, rule: int = 0) -> str:
        """Where one rule holds more or less often than elsewhere, by more than chance."""
        rows = self.of(rule)
        if not rows["antecedent_count"].sum():
            return "No basket holds the left side of this rule."
        hits, trials = rows["count"].to_numpy(), rows["antecedent_count"].to_numpy()
        overall = float(confidence(a=trials.sum(), ab=hits.sum()))
        opening = (
            f"{percent(overall)} of the {counted(trials.sum(), 'basket')} with "
            f"{listed(rows['antecedent'][0])} also hold {listed(rows['consequent'][0])}."
        )
        if not (apart := self.apart(rule)):
            return f"{opening} No {self.by} differs from the others by more than chance."
        named = [
            f"{label} ({percent(share)} of {of:,})"
            for label, share, of in rows[apart[:_NAMED]]
            .select("label", "confidence", "antecedent_count")
            .rows()
        ]
        named += ["others"] if len(apart) > _NAMED else []
        return f"{opening} By {self.by}, it differs by more than chance for {listed(named)}."


def compare(baskets: Baskets, rules: AnyRules, by: str = "store", job: Job | None = None) -> Comparison:
    """Count each rule in each group of `baskets`, however rare it is there. `job` is as in `shortlist`.

    `rules` are mined ones, a table with `antecedent` and `consequent`, or such pairs of lists of names.
    `by` is hour, weekday, month, day, week, year-month, quarter, year, store or another basket attribute.
    Baskets of an unknown group are left out.

    Columns: `antecedent`, `consequent`, `slice` (the group), `baskets`, `antecedent_count`,
    `consequent_count`, `count`, `support`, `confidence`, `lift`, and the 95% limits `confidence_low`,
    `confidence_high`, `lift_low`, `lift_high`.

    >>> import mining, polars as pl
    >>> lines = {"basket": [1, 1, 2], "item": ["pasta", "sauce", "pasta"], "store": ["A", "A", "B"]}
    >>> baskets = mining.read_baskets(pl.DataFrame(lines), basket="basket", item="item", store="store")
    >>> mining.compare(baskets, [(["pasta"], ["sauce"])], by="store").to_polars()["confidence"].to_list()
    [1.0, 0.0]
    """
    job = job_for(baskets, job)
    expect(by, str, "Name one way to group the baskets, as in by='weekday'.")
    sides, groups = Sides.of(rules), Groups.of(baskets, by)
    if len(sides) * len(groups) > job.budget:
        raise InputError(
            f"{counted(len(sides), 'rule')} in {counted(len(groups), 'group')} make more than {job.budget:,} "
            "rows. Compare fewer rules, such as rules.top(100)."
        )
    left, right, both = (counts.ravel() for counts in sides.count(baskets, groups.numbers, len(groups), job))
    rule, group = np.indices((len(sides), len(groups))).reshape(2, -1)
    n = groups.total()[group]
    widening, of_right, clumping = _clumping(baskets, sides, groups, job)
    low, high = share_interval(both / widening, left / widening)
    least, most = lift_interval(np.array([left, right, both]), n, widening, of_right)
    columns = {
        **{name: side.gather(rule) for name, side in sides.named().items()},
        "slice": groups.values.gather(group),
        "baskets": n,
        "antecedent_count": left,
        "consequent_count": right,
        "count": both,
        "support": support(n=n, ab=both),
        "confidence": confidence(a=left, ab=both),
        "confidence_low": low,
        "confidence_high": high,
        "lift": lift(n=n, a=left, b=right, ab=both),
        "lift_low": least,
        "lift_high": most,
    }
    frame = pl.DataFrame(columns).fill_nan(None)
    return Comparison(frame, by, groups.labels, by not in baskets.info.columns, clumping)


def _clumping(baskets: Baskets, sides: Sides, groups: Groups, job: Job) -> tuple[Floats, Floats, Clumping]:
    """Each row's widening for its confidence and for its right side, and the clumping against the rest."""
    if not (units := units_of(baskets)):
        return np.ones(1), np.ones(1), Clumping.none(len(sides), 1)
    widening, of_right, changes = [], [], []
    for block in np.array_split(np.arange(len(sides)), len(sides) * len(groups) // _ROWS_AT_ONCE + 1):
        rules = sides.take(block)
        rights, places = rules.right_sides()
        (own, change), (alone, _) = (
            Clumping.of_groups(some.moments(baskets, units, groups.numbers, len(groups), job))
            for some in (rules, rights)
        )
        of_right.append(alone.widening[places].ravel())
        widening.append(own.widening.ravel())
        changes.append(change)
    return (
        np.concatenate(widening),
        np.concatenate(of_right),
        Clumping(*map(np.hstack, zip(*changes, strict=True))),
    )
