"""The strongest rules as a graph, with its communities and hub items."""

import io
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import networkx as nx
import numpy as np
import polars as pl

from mining.analysis.exploration.best import WORTH_AN_ITEM
from mining.analysis.exploration.ranking import Listing
from mining.baskets import UNCATEGORISED
from mining.core.rows import ids_of
from mining.measures import COLUMNS, Floats, strength, support
from mining.rules import Rules
from mining.search.ordering import top_rows
from mining.text.rules import headline
from mining.text.words import top_of

TOP = 50
_MOST_LINES_AN_ITEM = 4
_CANDIDATES = 10  # For each rule that is drawn.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class RuleGraph:
    """`rules` are the top of `total` rules by the measure `by`, among those of at most `longest` items.

    In `graph`, a rule between two items is an edge. Any other rule is a `junction` node, with an edge from
    each item on its left and one to each on its right, so that {A, B} -> C never reads as A -> C.
    `items` lists hubs first, and `communities` the largest first.
    """

    graph: nx.DiGraph
    rules: pl.DataFrame
    items: pl.DataFrame
    communities: pl.DataFrame
    total: int
    by: str
    focus: str | None
    longest: int | None
    skips: bool

    @property
    def caption(self) -> str:
        """Which rules are drawn, and how to read them."""
        which = top_of(self.rules.height, self.total, "rule")
        which += f" with {self.focus}" if self.focus else ""
        which += f" of up to {self.longest} items" if self.longest else ""
        skipped = ", less those that add little to a simpler one" if self.skips else ""
        return (
            f"Showing {which}, by {COLUMNS[self.by].label}{skipped}. "
            "An arrow reads “baskets with this also hold that”, and is thicker for a stronger rule. "
            "A diamond joins items that a rule needs together. A larger dot is in more baskets."
        )

    def to_graphml(self) -> bytes:
        """The graph for Gephi, Cytoscape or yEd. Values that XML cannot hold are left out or replaced."""
        graph = self.graph.copy()
        for *_, data in [*graph.nodes(data=True), *graph.edges(data=True)]:
            for name, value in list(data.items()):
                if isinstance(value, str):
                    data[name] = _NOT_XML.sub("\ufffd", value)
                elif value is None or not math.isfinite(value):
                    del data[name]
        file = io.BytesIO()
        nx.write_graphml(graph, file)
        return file.getvalue()


def rule_graph(
    rules: Rules | Listing,
    top: int = TOP,
    by: str = "lift",
    focus: str | None = None,
    categories: pl.Series | None = None,
    untangle: bool = True,
    fitting: Callable[[pl.DataFrame], int] = len,
    adjusted: Callable[[Rules], Floats] | None = None,
) -> RuleGraph:
    """The `top` rules by a measure, or with `focus` the top of those that hold that item.

    `categories` has one for each item id, as a level of `Baskets.catalog` does. The top rules are often long
    variations on a few items; `untangle` skips those that add little to a simpler rule, and takes shorter
    ones if need be. `fitting` says how many there is room for, and `adjusted` gives their adjusted lift.
    """
    listing = rules if isinstance(rules, Listing) else Listing(rules)
    if focus is not None:
        listing = listing.where(anywhere=focus)
    strongest, total, longest, skips = (
        _untangled(listing, top, by) if untangle else (listing.top(top, by), len(listing), None, False)
    )
    table = strongest.to_polars(["support", "confidence", "lift", by])
    if adjusted:
        table = table.with_columns(adjusted_lift=adjusted(strongest.rules))
    table = table.head(fitting(table))
    rows = table.rows(named=True)
    items = _items(rows, listing.rules, categories)
    graph = nx.DiGraph()
    keys = {name: f"item{at}" for at, name in enumerate(sorted(items["item"]))}
    for item in items.sort("item").iter_rows(named=True):
        graph.add_node(keys[item["item"]], label=item.pop("item"), junction=False, **item)
    # Strokes follow rank, not value, which may be infinite or far from the rest.
    ranks = table[by].rle_id().to_list()
    for at, rule in enumerate(rows):
        _add_rule(graph, keys, rule | {"rule": at, "rank": 1 - (ranks[at] + 1) / (ranks[-1] + 1.5)})
    return RuleGraph(graph, table, items, _communities(items), total, by, focus, longest, skips)


def _untangled(listing: Listing, top: int, by: str) -> tuple[Listing, int, int | None, bool]:
    """The rules to draw, of how many, of up to what length, and whether any were skipped for adding little.

    A best seller rides along with every strong pair, and would tie them all into one community.
    """
    longest, lengths, counts = None, listing.rules.lengths, listing.rules.counts.both
    scores, allowed = strength(by, listing.measure(by)), np.arange(len(listing))
    for length in (3, 2, 0):
        candidates = listing.take(allowed[top_rows(scores, counts, _CANDIDATES * top)])
        rows = np.flatnonzero(~candidates.rules.redundant(gain=WORTH_AN_ITEM))[:top]
        rows = rows if len(rows) else np.arange(min(top, len(candidates)))
        strongest = candidates.take(rows)
        crowded_out = len(rows) < top and len(candidates) < len(allowed)
        if (
            not (crowded_out or _tangled(strongest))
            or len(short := np.flatnonzero(lengths <= length)) <= top // 6
        ):
            break
        longest = length
        lengths, counts, scores, allowed = (column[short] for column in (lengths, counts, scores, allowed))
    considered = rows[-1] + 1 if len(rows) == top else len(candidates)
    return strongest, len(allowed), longest, considered > len(rows)


def _tangled(listing: Listing) -> bool:
    rules = listing.rules
    items = np.union1d(rules.antecedents.ids, rules.consequents.ids)
    return rules.lengths[rules.lengths > 2].sum() > _MOST_LINES_AN_ITEM * len(items)


def _add_rule(graph: nx.DiGraph, keys: Mapping[str, str], rule: dict[str, Any]) -> None:
    name = headline(rule)
    left, right = ([keys[item] for item in rule.pop(side)] for side in ("antecedent", "consequent"))
    if len(left) == len(right) == 1:
        graph.add_edge(*left, *right, **rule)
        return
    junction = f"rule{rule['rule']}"
    graph.add_node(junction, label=name, junction=True, **rule)
    graph.add_edges_from([*product(left, [junction]), *product([junction], right)], **rule)


def _items(rows: list[dict[str, Any]], rules: Rules, categories: pl.Series | None) -> pl.DataFrame:
    """Each item's community, and how many partners it has on the other side of a rule."""
    links: Counter[tuple[str, ...]] = Counter()
    for rule in rows:
        links.update(tuple(sorted(pair)) for pair in product(rule["antecedent"], rule["consequent"]))
    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in sorted(links.items()))
    found = nx.community.louvain_communities(graph, seed=0)
    ordered = sorted(map(sorted, found), key=lambda members: (-len(members), members))
    community = {name: number for number, members in enumerate(ordered, 1) for name in members}
    taking_part = Counter(name for rule in rows for name in rule["antecedent"] + rule["consequent"])
    ids = ids_of(graph, rules.dtype)
    counts = rules.itemsets.item_counts[ids]
    items = pl.DataFrame(
        [(name, graph.degree[name], taking_part[name], community[name]) for name in graph],
        {"item": pl.String, "partners": pl.Int64, "rules": pl.Int64, "community": pl.Int64},
        orient="row",
    ).with_columns(count=counts, support=support(n=rules.n, ab=counts))
    if categories is not None:
        # Polars would read a level's own name, such as "^a$", as a pattern.
        category = categories.alias("category").gather(ids).cast(pl.String)
        items = items.with_columns(category.fill_null(UNCATEGORISED))
    return items.sort("partners", "rules", "count", "item", descending=[True, True, True, False])


def _communities(items: pl.DataFrame) -> pl.DataFrame:
    item = pl.col("item")
    return items.group_by("community").agg(hub=item.first(), size=pl.len(), items=item).sort("community")
