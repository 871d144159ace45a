"""The commands that follow from the registry of analyses."""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from mining.analysis.charges import left_out
from mining.analysis.definition import Analysis
from mining.analysis.labels import labelled
from mining.analysis.registry import ANALYSES, sections
from mining.cli.flags import Group, flag, given, made_by, switch, together
from mining.cli.invocation import Data, Given, Invocation
from mining.cli.output import Destination, Output, Top
from mining.cli.spark import Cluster
from mining.cli.terminal import note
from mining.errors import InputError
from mining.study import Study
from mining.text.words import counted, listed
from mining.thresholds import Thresholds

_RULES_ONLY = {"min_confidence", "min_lift", "max_consequent", "antecedent", "consequent"}


def commands() -> dict[str, Callable[..., None]]:
    shared: dict[str, list[Analysis]] = {}
    for analysis in ANALYSES.values():
        shared.setdefault(analysis.command or analysis.name, []).append(analysis)
    return {name: _command(analyses) for name, analyses in shared.items()}


def flags_of(*parts: str, without: Any = ()) -> Group:
    """The flags for some parts of the settings. The value has, for each part, those that were given."""
    classes = {"thresholds": Thresholds, **sections()}
    panels = {"thresholds": "Thresholds"}
    return together({part: given(classes[part], panels.get(part), without) for part in parts})


def _command(analyses: list[Analysis]) -> Callable[..., None]:
    first, *others = analyses
    parts = dict.fromkeys(part for analysis in analyses for part in analysis.all_parts)
    choices = flags_of(*parts, without=_RULES_ONLY if first.name == "itemsets" else ())
    switches = together(
        {one.name: switch(one.name, f"{one.__doc__} Its own flags imply this.") for one in others}
    )
    absent = Group([], lambda _: None)
    # An analysis that has a `top` of its own takes that flag.
    cut = absent if "top" in {one.name for one in choices.parameters} else made_by(_top)
    spark = made_by(Cluster) if "thresholds" in first.uses and not first.needs else absent

    def command(
        call: Data,
        output: Destination,
        typed: Annotated[dict[str, Given], choices],
        asked: Annotated[dict[str, bool], switches],
        top: Annotated[int | None, cut],
        cluster: Annotated[Cluster | None, spark],
    ) -> None:
        analysis = _meant(analyses, typed, [name for name, on in asked.items() if on])
        if typed.get("rules", {}).get("best"):
            _leave_to_search(typed["thresholds"], call)
        call.choose(**{part: typed[part] for part in analysis.all_parts})
        if typed.get("thresholds") and "thresholds" not in analysis.parts(call.over(call.saved)):
            raise InputError(
                f"{flag(next(iter(typed['thresholds'])))} has no say here, as no rules are mined."
            )
        _run(analysis, call, output, top, cluster)

    command.__doc__ = first.__doc__
    return command


def _leave_to_search(thresholds: Given, call: Invocation) -> None:
    """The best rules find their own support, and need no confidence unless one is asked for."""
    for name in thresholds.keys() & {"min_support", "min_count"}:
        raise InputError(f"--best finds its own support. Leave out {flag(name)}.")
    if not call.saved.thresholds:
        thresholds.setdefault("min_confidence", 0)


def _top(top: Top = None) -> int | None:
    return top


def _meant(analyses: list[Analysis], typed: dict[str, Given], asked: list[str]) -> Analysis:
    """The first analysis that takes all the flags that were given."""
    names = dict.fromkeys(name for values in typed.values() for name in values)
    for analysis in analyses:
        taken = {name for part in analysis.all_parts for name in typed[part]}
        if taken.issuperset(names) and asked in ([], [analysis.name]):
            return analysis
    raise InputError(
        f"These flags do not go together. Give either {listed(map(flag, [*asked, *names]), 'or')}."
    )


def _run(
    analysis: Analysis, call: Invocation, output: Output, top: int | None, cluster: Cluster | None
) -> None:
    # What a warning would say, such as that an item is unknown, is among the remarks.
    with call.working(output.path) as job, warnings.catch_warnings(action="ignore"), ExitStack() as running:
        study = running.enter_context(cluster.study(call, job, output.path)) if cluster else call.study(job)
        if not call.settings_file:
            study.usual_thresholds = Thresholds()
        result, (_, scope) = study.result(analysis.name), study.scope_of(analysis.name)
        for remark in analysis.remarks(scope, result):
            note(remark)
        if analysis.name == "rules":
            _suggest(scope, result)
        if "charges" in analysis.parts(scope.settings) and (line := left_out(scope).sentence):
            note(f"{line} Let them in with --include-charges.")
        whole = analysis.table(scope, result)
        rows = (
            output.rows(top, len(whole)) if hasattr(result, "mined") else min(top or len(whole), len(whole))
        )
        if analysis.name == "itemsets" and output.path and output.format == "parquet" and rows == len(whole):
            _save_itemsets(study, result.mined.top(rows, result.by), output.path, call)
            return
        table = whole.head(rows)
        if output.format == "table":
            table = labelled(analysis.for_people(result, table), scope.assortment.catalog, categories=False)
    output.write(table, study, analysis, getattr(result, "total", len(whole)), call.inputs)


def _suggest(study: Study, rules: Any) -> None:
    """The flags that give what a list of rules lacks."""
    from mining.analysis.exploration import advice

    chosen = study.settings.rules
    if len(rules):
        if advice.several_on_the_right(study, rules):
            note("--max-consequent none lists them.")
        return
    changes = {} if len(rules.mined) else advice.way_out(study, rules).changes
    tries = [" ".join(f"{flag(name)} {value}" for name, value in changes.items())] if changes else []
    tries += [] if chosen.best or not (changes or chosen.items) else ["--best 20"]
    if tries:
        note(f"Try {', or '.join(tries)}.")


def _save_itemsets(study: Study, found: Any, path: Path, call: Invocation) -> None:
    from mining import saved

    settings = study.settings
    local = saved.Origin(study.dataset.name, "local", settings.reading, settings.level, settings.slice)
    origin = local if study.has_receipts else study.opened.origin
    saved.save(found, path, origin, catalog=study.assortment.catalog, inputs=call.inputs)
    note(f"Wrote {counted(len(found), 'row')} to {path}. The dashboard and `basketlens rules` can open it.")
