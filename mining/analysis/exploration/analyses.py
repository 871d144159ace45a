"""Itemsets, rules, one rule up close, and the rule network."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from mining.algorithms import usual_kind
from mining.analysis.charges import left_out
from mining.analysis.definition import Analysis, Bar, Entry, units
from mining.analysis.exploration.options import ItemsetOptions, NetworkOptions, OneRuleOptions, RuleOptions
from mining.analysis.scope import Scope
from mining.core.results import Result, Table
from mining.measures import MEASURES
from mining.text.rules import adjusted_sentence, arrow, bound_words
from mining.text.words import counted, listed, number, percent

_SIDES = {"antecedent": "Baskets with", "consequent": "also hold"}


class Itemsets(Analysis):
    """List the sets of items that are often bought together.

    A whole result that is written as Parquet can be opened in place of the data, here and in the dashboard.
    """

    name, title, options, uses, needs = "itemsets", "Itemsets", ItemsetOptions, ("thresholds",), ()
    page, noun, units = "rules", "itemset", units(count="length")

    def run(self, scope: Scope) -> Result:
        from mining.analysis.exploration.ranked import RankedItemsets

        chosen = scope.chosen(ItemsetOptions)
        return RankedItemsets(scope.itemsets(chosen.kind), chosen.sort)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        commonest = counted(result.mined.item_counts.max(initial=0), "basket")
        mined = f"Mined at {_support(result.mined)}."
        none = [] if len(result) else [f"None passes. The commonest item is in {commonest}."]
        return [mined, *_kind(scope, result.mined), *none]


class Rules(Analysis):
    """List association rules, the strongest first."""

    name, title, options, uses, needs = "rules", "Table", RuleOptions, ("thresholds",), ()
    page, noun, headings = "rules", "rule", _SIDES

    def run(self, scope: Scope) -> Result:
        from mining.analysis.exploration.ranked import ranked_rules

        return ranked_rules(scope)

    def label(self, scope: Scope) -> str:
        return "The strongest rules"

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        from mining.analysis.exploration import advice

        rules, notes = result.mined, advice.left_out(scope, result)
        if result.search:
            opening = [advice.took(result)] if len(rules) else []
        else:
            confidence = bound_words("confidence", rules.thresholds.min_confidence)
            opening = [
                f"Mined at {_support(rules)} and confidence {confidence}.",
                *_kind(scope, rules.itemsets),
            ]
        if not len(rules):
            return [*opening, advice.way_out(scope, result).words]
        hidden = [] if len(result) else [f"The filters hide all {counted(len(rules), 'rule')}."]
        return [*opening, *hidden, *notes]


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Table):
    explanation: Any
    adjusted_lift: float | None


class OneRule(Analysis):
    """Count one rule, and give all of its measures."""

    name, title, options, needs = "rule", "One rule", OneRuleOptions, ()
    page, command, noun, headings, pin_needs = "report", "explain", "rule", _SIDES, ("left", "right")
    units = units(count="baskets antecedent_count consequent_count")
    main_columns = (
        *_SIDES,
        "baskets",
        "antecedent_count",
        "consequent_count",
        "count",
        "confidence",
        "lift",
        "adjusted_lift",
    )

    def run(self, scope: Scope) -> Result:
        chosen = scope.chosen(OneRuleOptions)
        rule = scope.derived(explained, chosen.left, chosen.right)
        n, left, right, both = rule.counts
        columns: dict[str, Any] = {
            "antecedent": [list(chosen.left)],
            "consequent": [list(chosen.right)],
            "baskets": [n],
        }
        columns |= {"antecedent_count": left, "consequent_count": right, "count": both}
        columns |= {name: measure.compute(rule.counts) for name, measure in MEASURES.items()}
        counted_here = scope.has_receipts and both[0]
        adjusted = scope.derived(_adjusted_lift, chosen.left, chosen.right) if counted_here else None
        columns["adjusted_lift"] = pl.Series([adjusted], dtype=pl.Float64)
        return Explained(pl.DataFrame(columns, nan_to_null=True), rule, adjusted)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        adjusted = [adjusted_sentence(result.adjusted_lift)] if result.adjusted_lift else []
        return [result.explanation.sentence, *adjusted]

    def label(self, scope: Scope) -> str:
        chosen = scope.chosen(OneRuleOptions)
        return arrow(chosen.left, chosen.right)

    def entry(self, scope: Scope, result: Any) -> Entry:
        rule = result.explanation
        n, (left,), (right,), (both,) = rule.counts
        shares = [(f"With {listed(rule.antecedent)}", both, left), ("All baskets", right, n)]
        bars = [Bar(label, part / of, f"{percent(part / of)} of {of:,}") for label, part, of in shares if of]
        badge = f"{number(rule.row['lift'])}× usual" if both else ""
        detail = adjusted_sentence(result.adjusted_lift) if result.adjusted_lift else ""
        return Entry(self.label(scope), rule.sentence, badge, detail, bars=bars)


@dataclass(frozen=True, eq=False, repr=False)
class Drawn(Table):
    """The rules of a network. `ranked` is all that they were picked from, and `note` says how, if need be."""

    graph: Any
    ranked: Any
    note: str


class Network(Analysis):
    """List the rules that the network draws."""

    name, title, options, needs = "network", "How purchases connect", NetworkOptions, ()
    uses, page, noun, headings = ("rules", "thresholds", "charges"), "network", "rule", _SIDES

    def run(self, scope: Scope) -> Result:
        from mining.analysis.exploration import advice, network_chart
        from mining.analysis.exploration.graph import TOP, rule_graph
        from mining.analysis.exploration.ranked import for_items, ranked_rules

        chosen, rules = scope.chosen(NetworkOptions), scope.chosen(RuleOptions)
        focus = [chosen.focus] if chosen.focus else []
        wanted = replace(
            rules, anywhere=(*rules.anywhere, *focus), without=(*rules.without, *left_out(scope).names)
        )
        if instead := for_items(scope, wanted):
            there = scope.under(replace(scope.settings, thresholds=instead["thresholds"]))
            ranked = ranked_rules(there, instead["rules"])
        else:
            ranked = ranked_rules(scope, wanted)
        graph = rule_graph(
            ranked.listing,
            chosen.top or TOP,
            ranked.by,
            chosen.focus,
            scope.baskets.catalog[chosen.colour] if chosen.colour else None,
            chosen.untangle,
            len if chosen.top else network_chart.fitting,
            (lambda drawn: scope.adjuster.lift(drawn, scope.job)) if scope.has_receipts else None,
        )
        if not ranked.search:
            return Drawn(graph.rules, graph, ranked, ranked_rules(scope).hidden.strip())
        opening = f"{advice.set_aside(wanted)} " if instead else ""
        return Drawn(graph.rules, graph, ranked, opening + advice.took(ranked))

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        from mining.analysis.exploration.advice import way_out

        if len(result):
            return [f"{result.graph.caption} {result.note}".strip()]
        return [
            "No rule passes these settings."
            if len(result.ranked.mined)
            else way_out(scope, result.ranked).words
        ]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.exploration.network_chart import network

        colours = "category" if scope.chosen(NetworkOptions).colour else "community"
        return network(result.graph, colours) if len(result) else None

    def entry(self, scope: Scope, result: Any) -> Entry:
        charts = [("", figure)] if (figure := self.chart(scope, result)) else []
        return Entry(self.title, self.remarks(scope, result)[0], charts=charts)


def explained(scope: Scope, left: tuple[str, ...], right: tuple[str, ...]) -> Any:
    from mining.analysis.exploration.explain import explain

    return explain(scope.baskets if scope.has_receipts else scope.opened.found, left, right, scope.job)


def _adjusted_lift(scope: Scope, left: tuple[str, ...], right: tuple[str, ...]) -> float:
    from mining.search.results import Rules as Found

    counts = scope.derived(explained, left, right).counts
    return float(scope.adjuster.lift(Found.one(scope.baskets, left, right, counts), scope.job)[0])


def _kind(scope: Scope, itemsets: Any) -> list[str]:
    """A word on a kind of itemset that the algorithm chose."""
    name = scope.settings.algorithm
    return [f"{name} finds only {itemsets.kind} itemsets."] if usual_kind(name) != "frequent" else []


def _support(found: Any) -> str:
    count = found.thresholds.least_count(found.n)
    return (
        f"a least count of {count:,} in {counted(found.n, 'basket')} ({percent(count / max(found.n, 1), 3)})"
    )


ANALYSES = [Itemsets(), Rules(), OneRule(), Network()]
