"""The commands that mine: `itemsets` and `rules`. The engine is imported late, so that `--help` is quick."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from mining.algorithms import ALGORITHMS
from mining.cli.flags import given, made_by
from mining.cli.output import Destination, Top
from mining.cli.saved import open_saved, thresholds_for, write_saved
from mining.cli.spark import OnSpark
from mining.cli.study import Data, Given, Study
from mining.cli.terminal import note
from mining.core.job import BUDGET
from mining.errors import InputError
from mining.measures import MEASURES
from mining.text.words import counted, percent
from mining.thresholds import Thresholds

if TYPE_CHECKING:
    from mining.itemsets import Itemsets
    from mining.rules import Rules

_RULES_ONLY = {"min_confidence", "min_lift", "max_consequent", "antecedent", "consequent"}
_FIGURES = [*MEASURES, "adjusted_lift"]

Kind = Literal["frequent", "closed", "maximal"]
RuleThresholds = Annotated[Given, given(Thresholds, "Thresholds")]


@dataclass(frozen=True)
class Miner:
    """How patterns are found on this machine."""

    algorithm: Annotated[
        str | None, Option(metavar="NAME", help=f"One of: {', '.join(ALGORITHMS)}. [default: auto]")
    ] = None
    budget: Annotated[int, Option(metavar="N", min=1, help="Most itemsets or rules to hold.")] = BUDGET

    def itemsets(self, study: Study, kind: str) -> "Itemsets":
        from mining.itemsets import mine_itemsets

        thresholds, algorithm = study.thresholds.of_itemsets(), study.fitted.algorithm
        found = mine_itemsets(study.baskets, thresholds, algorithm=algorithm, kind=kind, job=study.job)
        note(f"Mined at {_support(found)}.")
        return found

    def rules(self, study: Study, kind: str = "frequent") -> "Rules":
        from mining.rules import mine_rules

        thresholds, algorithm = study.thresholds, study.fitted.algorithm
        found = mine_rules(study.baskets, thresholds, algorithm=algorithm, kind=kind, job=study.job)
        note(f"Mined at {_support(found)} and confidence {percent(found.thresholds.min_confidence, 4)}.")
        if not len(found):
            note("No rule passes. A lower --min-support or --min-confidence may give some.")
        return found


Mining = Annotated[Miner, made_by(Miner)]


def itemsets(
    study: Data,
    output: Destination,
    thresholds: Annotated[Given, given(Thresholds, "Thresholds", _RULES_ONLY)],
    miner: Mining,
    cluster: OnSpark,
    kind: Annotated[Kind | None, Option(help="Which itemsets to list. [default: frequent]")] = None,
    sort: Annotated[Literal["count", "support", "length"], Option(help="What comes first.")] = "count",
    top: Top = None,
) -> None:
    """List the sets of items that are often bought together.

    A whole result that is written as Parquet can be opened in place of the data, here and in the dashboard.
    """
    from mining.saved.opened import Origin

    study.choose(thresholds=thresholds, algorithm=miner.algorithm)
    with study.working(output.path, miner.budget) as job:
        if opened := open_saved(study):
            found, origin = opened.itemsets(thresholds_for(opened, study), kind=kind, job=job), opened.origin
        elif cluster:
            found, origin = cluster.itemsets(study, kind or "frequent", output.path)
            note(f"Mined at {_support(found)}.")
        else:
            found, settings = miner.itemsets(study, kind or "frequent"), study.fitted
            origin = Origin(study.name, "local", settings.reading, settings.level, settings.slice)
        listed = found.top(output.rows(top, len(found)), sort)
    if output.path and output.format == "parquet" and len(listed) == len(found):
        write_saved(listed, output.path, origin, study)
    else:
        output.write(study, listed.to_polars(), "itemset", len(found))
    if not len(found):
        note(f"The commonest item is in {counted(found.item_counts.max(initial=0), 'basket')}.")


def rules(
    study: Data,
    output: Destination,
    thresholds: RuleThresholds,
    miner: Mining,
    cluster: OnSpark,
    kind: Annotated[Kind | None, Option(help="Which itemsets the rules split. [default: frequent]")] = None,
    sort: Annotated[str, Option(metavar="NAME", help="The measure, or count, to rank by.")] = "lift",
    top: Top = None,
    measure: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"Add a column: all, {', '.join(_FIGURES)}. May be repeated."),
    ] = None,
    hide_redundant: Annotated[
        bool, Option("--hide-redundant", help="Leave out a rule if a simpler one is as confident.")
    ] = False,
    hide_unconfirmed: Annotated[
        bool, Option("--hide-unconfirmed", help="Leave out rules that fail the test against chance.")
    ] = False,
) -> None:
    """List association rules, the strongest first."""
    from mining.analysis.exploration.ranking import Listing
    from mining.rules import USUAL_MEASURES

    columns = [*USUAL_MEASURES, *_measures(measure or [], sort)]
    study.choose(thresholds=thresholds, algorithm=miner.algorithm)
    with study.working(output.path, miner.budget) as job:
        opened, tested = open_saved(study), hide_unconfirmed or "adjusted_lift" in columns
        if tested and (opened or cluster):
            raise InputError("The test against chance needs the receipts, read on this machine.")
        if opened:
            found = opened.rules(thresholds_for(opened, study), kind=kind, job=job)
        elif cluster:
            found = cluster.rules(study, kind or "frequent", output.path)
            note(f"Mined at {_support(found)}.")
        else:
            found = miner.rules(study, kind or "frequent")
        listing = Listing(found)
        if tested:
            from mining.analysis.findings.assessment import assess

            listing = Listing(found, assess(study.baskets, found, job).to_polars())
        listing = listing.where(hide_redundant=hide_redundant, hide_unconfirmed=hide_unconfirmed)
        table = listing.top(output.rows(top, len(listing)), sort).to_polars(columns)
    output.write(study, table, "rule", len(listing))


def _measures(typed: list[str], sort: str) -> list[str]:
    """The columns to add. What the rules are ranked by is one of them."""
    names = [name.strip() for text in typed for name in text.split(",")]
    for option, asked, known in (
        ("measure", names, [*_FIGURES, "all"]),
        ("sort", [sort], [*_FIGURES, "count"]),
    ):
        if unknown := [name for name in asked if name not in known]:
            raise InputError(f"There is no measure called {unknown[0]!r}.", option, known)
    return _FIGURES if "all" in names else [name for name in [*names, sort] if name != "count"]


def _support(found: "Itemsets | Rules") -> str:
    count = found.thresholds.least_count(found.n)
    return f"a least count of {count:,} in {counted(found.n, 'basket')} ({percent(count / max(found.n, 1))})"
