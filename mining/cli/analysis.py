"""The commands that describe and advise. Each imports its part late, so that `--help` is quick."""

import json
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from typer import Option

from mining.analysis.findings.options import FindingOptions
from mining.analysis.overview.totals import headlines, item_frequencies
from mining.cli.flags import given
from mining.cli.output import Destination, Top
from mining.cli.patterns import Mining, RuleThresholds
from mining.cli.study import Data, Given
from mining.cli.terminal import note, print_table, printable, say
from mining.core.files import whole_file
from mining.errors import InputError
from mining.export.facts import account
from mining.slices import Slice

Choices = Annotated[Given, given(FindingOptions, "Findings")]
Conditions = list[str] | None

_RULE = ["antecedent", "consequent"]


def summary(study: Data, output: Destination, top: Top = None) -> None:
    """Say how a file is read, account for its lines, and list its items."""
    with study.working(output.path):
        reading = replace(study.reading, baskets=study.baskets)
        items = item_frequencies(study.baskets)
    if output.format == "json":
        figures = reading.summary() | (
            {"top_items": items.head(top)["item", "count"].to_dicts()} if top else {}
        )
        text = json.dumps(figures, ensure_ascii=False, indent=2)
        if output.path is None:
            say(text)
            return
        with whole_file(output.path, study.inputs) as file:
            file.write(f"{printable(text)}\n".encode())
        return
    if output.format == "table":
        totals = [(headline.label, headline.value) for headline in headlines(study.baskets)]
        for heading, rows in {"Totals": totals, **account(study.reading)}.items():
            print_table(pl.DataFrame(rows, {heading: str, "": str}, orient="row"))
            say("")
        top = top or 10
    output.write(study, items.head(top or len(items)), "item", len(items))


def findings(
    study: Data,
    output: Destination,
    choices: Choices,
    rarely_together: Annotated[
        bool, Option("--rarely-together", help="List likely substitutes instead.")
    ] = False,
) -> None:
    """List the few associations that hold up against chance."""
    from mining.analysis.findings import cards, substitutes
    from mining.analysis.findings.shortlist import shortlist

    study.choose(findings=choices)
    with study.working(output.path) as job:
        choose = substitutes.rarely_together if rarely_together else shortlist
        found = choose(study.baskets, study.fitted.findings, job=job)
    brief = [*_RULE, "count", "expected", "confidence", "adjusted_lift", "extra_baskets", "extra_sales"]
    output.write(study, found.to_polars(), "finding", found.total, brief)
    if found.unconfirmed is not None:
        note(cards.NOTHING_HOLDS)
        for card in cards.cards(found.unconfirmed)[:5]:
            note(f"  Unconfirmed: {card.sentence}")


def compare(
    study: Data,
    output: Destination,
    thresholds: RuleThresholds,
    miner: Mining,
    by: Annotated[
        str | None, Option(metavar="TEXT", help="Count rules by store, hour, weekday, month or an attribute.")
    ] = None,
    first: Annotated[
        Conditions,
        Option(metavar="NAME=VALUE", help="A slice to compare, such as hours=17-19. May be repeated."),
    ] = None,
    second: Annotated[
        Conditions, Option(metavar="NAME=VALUE", help="The slice to compare it with. [default: the rest]")
    ] = None,
    top: Top = None,
) -> None:
    """Compare rules across times or stores, or two slices.

    With neither --by nor --first, lists the pairs that are concentrated in some time or store.
    """
    from mining.analysis import comparison

    if (by and first) or (second and not first):
        raise InputError("Give either --by, or --first with or without --second.")
    if thresholds and not by:
        raise InputError("Thresholds choose the rules for --by. Add it, or leave them out.")
    one, other = _slice("first", first), _slice("second", second)
    if by:
        study.choose(thresholds=thresholds, algorithm=miner.algorithm)
    with study.working(output.path, miner.budget) as job:
        if by:
            rules = miner.rules(study)
            table = comparison.compare(study.baskets, rules.top(top or len(rules)), by, job).to_polars()
            brief = [*_RULE, "slice", "baskets", "count", "support", "confidence", "lift"]
        elif one:
            changes = comparison.compare_slices(study.baskets, one, other, job=job)
            note(" ".join([changes.sentence, changes.tally("item"), changes.tally("pair")]))
            table, brief = (
                changes.to_polars(),
                ["items", "first_count", "first_share", "second_count", "second_share", "change"],
            )
            if top or output.format == "table":
                movers = [
                    changes.movers(kind, rose, top or 10)
                    for kind in ("item", "pair")
                    for rose in (True, False)
                ]
                table = pl.concat(movers)
        else:
            table = comparison.hot_spots(study.baskets, top or 10, job).to_polars()
            brief = [*_RULE, "slice", "count", "confidence", "rest_confidence", "adjusted_lift"]
    output.write(study, table, "row", brief=brief)


def _slice(option: str, conditions: Conditions) -> Slice | None:
    """A name that is no setting of `Slice` is a column of the data."""
    values: dict[str, list[str]] = {}
    for condition in conditions or []:
        name, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"Give --{option} a condition such as hours=17-19 or stores=3, not {condition!r}."
            )
        name, value = (name, value) if name in vars(Slice()) else ("attributes", condition)
        values.setdefault(name, []).append(value)
    keywords: dict[str, Any] = {name: texts if texts[1:] else texts[0] for name, texts in values.items()}
    try:
        return Slice(**keywords) if keywords else None
    except InputError as error:
        raise InputError(f"--{option}: {error}") from None


def recommend(
    study: Data,
    output: Destination,
    thresholds: RuleThresholds,
    cart: Annotated[
        list[str] | None, Option(metavar="ITEM", help="An item in the cart. May be repeated.")
    ] = None,
    also_bought: Annotated[
        bool, Option("--also-bought", help="Suggest for every item on its own, instead of for a cart.")
    ] = False,
    evaluate: Annotated[
        bool, Option("--evaluate", help="Give each method's hit rate on held-out baskets instead.")
    ] = False,
    method: Annotated[
        str,
        Option(metavar="NAME", help="regression, cosine, pearson, support, or rules with its thresholds."),
    ] = "regression",
    top: Annotated[int, Option(metavar="N", min=1, help="Suggestions for a cart, or for each item.")] = 10,
) -> None:
    """Suggest what to add to a cart. An empty cart gets the best sellers."""
    from mining.analysis import recommendation

    if bool(cart) + also_bought + evaluate > 1:
        raise InputError("Give only one of --cart, --also-bought and --evaluate.")
    if thresholds or method == "rules":
        study.choose(thresholds=thresholds)
    with (
        study.working(output.path) as job,
        warnings.catch_warnings(action="ignore", category=recommendation.UnknownItems),
    ):
        if evaluate:
            table = recommendation.evaluate(study.baskets, top=top, job=job).to_polars()
        else:
            chosen = study.fitted.thresholds if "thresholds" in study.typed else None
            recommender = recommendation.Recommender(study.baskets, method, thresholds=chosen, job=job)
            found = recommender.also_bought(top, job) if also_bought else recommender.suggest(cart or (), top)
            table = found.to_polars()
            if remark := getattr(found, "note", ""):
                note(remark)
    output.write(study, table, "row", brief=["item", "score", "because"] if "because" in table else ())


def report(
    study: Data,
    thresholds: RuleThresholds,
    choices: Choices,
    miner: Mining,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="PATH", help="The .html file to write.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The report's title.")] = None,
    notes: Annotated[str | None, Option(metavar="TEXT", help="The report's opening words.")] = None,
) -> None:
    """Write a report for a meeting, as one HTML file.

    It shows the pins in --settings, or else the top findings.
    """
    from mining.export.report import compose

    if output is None or output.suffix.lower() not in (".html", ".htm"):
        raise InputError("Name the report's file with --output, such as -o report.html.")
    study.choose(
        thresholds=thresholds,
        findings=choices,
        algorithm=miner.algorithm,
        title=title,
        notes=notes,
        pins=None,
    )
    with study.working(output, miner.budget) as job:
        page = compose(study.reading, study.fitted, study.name, baskets=study.baskets, job=job).to_html()
    with whole_file(output, study.inputs) as file:
        file.write(page.encode(errors="replace"))
    note(f"Wrote {output}.")
