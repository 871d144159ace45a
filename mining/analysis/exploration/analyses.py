"""Itemsets, rules, one rule up close, and the rule network."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from mining.analysis.definition import Analysis, Bar, Entry, units
from mining.analysis.exploration.options import ItemsetOptions, NetworkOptions, OneRuleOptions, RuleOptions
from mining.analysis.scope import Scope
from mining.core.results import Result, Table
from mining.measures import MEASURES
from mining.text.rules import arrow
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
        return [mined] if len(result) else [mined, f"None passes. The commonest item is in {commonest}."]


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
        rules = result.mined
        mined = f"Mined at {_support(rules)} and confidence {percent(rules.thresholds.min_confidence, 4)}."
        return (
            [mined] if len(rules) else [mined, "No rule passes. A lower support or confidence may give some."]
        )


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Table):
    explanation: Any


class OneRule(Analysis):
    """Count one rule, and give all of its measures."""

    name, title, options, needs = "rule", "One rule", OneRuleOptions, ()
    page, command, noun, headings, pin_needs = "report", "explain", "rule", _SIDES, ("left", "right")
    units = units(count="baskets antecedent_count consequent_count")
    main_columns = (*_SIDES, "baskets", "antecedent_count", "consequent_count", "count", "confidence", "lift")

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
        return Explained(pl.DataFrame(columns, nan_to_null=True), rule)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [result.explanation.sentence]

    def label(self, scope: Scope) -> str:
        chosen = scope.chosen(OneRuleOptions)
        return arrow(chosen.left, chosen.right)

    def entry(self, scope: Scope, result: Any) -> Entry:
        rule = result.explanation
        n, (left,), (right,), (both,) = rule.counts
        shares = [(f"With {listed(rule.antecedent)}", both, left), ("All baskets", right, n)]
        bars = [Bar(label, part / of, f"{percent(part / of)} of {of:,}") for label, part, of in shares if of]
        badge = f"{number(rule.row['lift'])}× usual" if both else ""
        detail = "Against the usual rate, which does not allow for basket size as a finding does."
        return Entry(self.label(scope), rule.sentence, badge, detail, bars=bars)


@dataclass(frozen=True, eq=False, repr=False)
class Drawn(Table):
    """The rules of a network. `ranked` is all that they were picked from."""

    graph: Any
    ranked: Any


class Network(Analysis):
    """List the rules that the network draws."""

    name, title, options, needs = "network", "How purchases connect", NetworkOptions, ()
    uses, page, noun, headings = ("rules", "thresholds"), "network", "rule", _SIDES

    def run(self, scope: Scope) -> Result:
        from mining.analysis.exploration.graph import rule_graph
        from mining.analysis.exploration.ranked import ranked_rules

        chosen, ranked = scope.chosen(NetworkOptions), ranked_rules(scope)
        categories = scope.baskets.catalog[chosen.colour] if chosen.colour else None
        graph = rule_graph(ranked.listing, chosen.top, ranked.by, chosen.focus, categories, chosen.untangle)
        return Drawn(graph.rules, graph, ranked)

    def remarks(self, scope: Scope, result: Any) -> list[str]:
        return [
            result.graph.caption + result.ranked.hidden if len(result) else "No rule passes these settings."
        ]

    def chart(self, scope: Scope, result: Any) -> Any:
        from mining.analysis.exploration.network_chart import network

        colours = "category" if scope.chosen(NetworkOptions).colour else "community"
        return network(result.graph, colours) if len(result) else None

    def entry(self, scope: Scope, result: Any) -> Entry:
        charts = []
        if figure := self.chart(scope, result):
            # The legend only names each colour after one of its dots, and on paper it cannot scroll.
            height = figure.layout.height - figure.layout.margin.b
            named = bool(scope.chosen(NetworkOptions).colour)
            charts = [
                ("", figure if named else figure.update_layout(showlegend=False, height=height, margin_b=0))
            ]
        return Entry(self.title, self.remarks(scope, result)[0], charts=charts)


def explained(scope: Scope, left: tuple[str, ...], right: tuple[str, ...]) -> Any:
    from mining.analysis.exploration.explain import explain

    return explain(scope.baskets if scope.has_receipts else scope.opened.found, left, right, scope.job)


def _support(found: Any) -> str:
    count = found.thresholds.least_count(found.n)
    return f"a least count of {count:,} in {counted(found.n, 'basket')} ({percent(count / max(found.n, 1))})"


ANALYSES = [Itemsets(), Rules(), OneRule(), Network()]
