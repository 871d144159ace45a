import io
import re
from itertools import combinations

import networkx as nx
import polars as pl

import mining
from mining.analysis.exploration.graph import rule_graph

MEALS = [["pasta", "sauce"]] * 4 + [["pasta", "basil"]] * 3 + [["gin", "tonic"]] * 2


def graph_of(lists, thresholds=None, **options):
    thresholds = {"min_count": 1, "min_confidence": 0} | (thresholds or {})
    return rule_graph(mining.mine_rules(mining.Baskets.from_lists(lists), **thresholds), **options)


def rules_in(graph):
    """The rules that someone would read from the nodes and edges."""
    labels = dict(graph.nodes(data="label"))
    junctions = {node for node, junction in graph.nodes(data="junction") if junction}
    sides = [(graph.predecessors(node), graph.successors(node)) for node in junctions]
    sides += [([a], [b]) for a, b in graph.edges if not {a, b} & junctions]
    return sorted(tuple(sorted(map(labels.get, side)) for side in rule) for rule in sides)


def test_every_split_of_an_itemset_can_be_read_back_from_the_graph():
    graph = graph_of(
        [["A", "B", "C"]] * 2 + [["D"]], {"min_count": 2, "max_consequent": None}, untangle=False
    )
    assert graph.total == 12
    assert rules_in(graph.graph) == sorted((sorted(a), sorted(b)) for a, b, *_ in graph.rules.rows())


def test_a_rule_of_two_items_together_draws_no_arrow_from_either_alone():
    graph = graph_of([["A", "B", "C"], ["A"], ["B"], ["C"]], {"min_confidence": 1, "consequent": "C"})
    assert rules_in(graph.graph) == [(["A", "B"], ["C"])]


def test_communities_and_hubs_follow_the_rules():
    graph = graph_of(MEALS)
    assert graph.communities["hub", "size"].rows() == [("pasta", 3), ("gin", 2)]
    assert graph.items["item", "partners", "rules", "count"].row(0) == ("pasta", 2, 4, 7)


def test_focus_takes_the_top_of_all_the_items_rules_not_of_those_drawn_before():
    assert "pasta" not in graph_of(MEALS, top=2).items["item"]
    graph = graph_of(MEALS, top=2, by="count", focus="pasta")
    assert rules_in(graph.graph) == [(["pasta"], ["sauce"]), (["sauce"], ["pasta"])]
    assert "top 2 of 4 rules with pasta" in graph.caption


def test_a_tangle_of_long_rules_gives_way_to_shorter_ones_and_says_so():
    herbs = [list("abcdef")] * 3 + [[herb] for herb in "abcdef"] + MEALS * 5
    tangled, untangled = graph_of(herbs, untangle=False), graph_of(herbs)
    assert set(tangled.items["item"]) <= set("abcdef") and "up to" not in tangled.caption
    assert untangled.items.height == 11 and "top 36 of 192 rules" in untangled.caption


def test_long_rules_that_crowd_out_all_others_give_way_to_shorter_ones():
    herbs = [list("abcdefghi")] * 3 + [list(pair) for pair in combinations("abcdefghi", 2)]
    graph = graph_of(herbs + MEALS * 5, top=20)
    assert graph.longest and f"rules of up to {graph.longest} items" in graph.caption
    assert graph.rules["antecedent"].list.len().max() < graph.longest


def test_items_carry_their_category():
    categories = pl.Series(["herbs", "drinks", "dry", None, "drinks"])
    found = dict(graph_of(MEALS, categories=categories).items["item", "category"].rows())
    assert (found["tonic"], found["sauce"]) == ("drinks", "(uncategorised)")


def test_graphml_reads_back_with_awkward_names_and_infinite_measures():
    graph = graph_of([["<b>x</b>", "a & b", "rule0"]] * 2 + [["bell\x07", "rule0"], ["z"]], by="conviction")
    read = nx.read_graphml(io.BytesIO(graph.to_graphml()))
    assert repr(rules_in(read)) == repr(rules_in(graph.graph)).replace("\\x07", "\ufffd")
    assert {lift for *_, lift in read.edges(data="lift")} == set(graph.rules["lift"])


def test_graphml_gives_each_key_an_id_of_its_own():
    ids = re.findall(rb'<key id="([^"]+)"', graph_of([["a", "b", "c"]] * 2, untangle=False).to_graphml())
    assert len(ids) == len(set(ids)) > 10


def test_a_best_seller_that_rides_along_ties_no_communities():
    lists = [["gin", "tonic"], ["cake", "icing"]] * 5 + [
        ["gin", "tonic", "milk"],
        ["cake", "icing", "milk"],
    ] * 2
    lists += [["milk"]] * 20
    assert "milk" in graph_of(lists, {"min_lift": 2}, untangle=False).items["item"]
    graph = graph_of(lists, {"min_lift": 2})
    assert sorted(map(sorted, graph.communities["items"])) == [["cake", "icing"], ["gin", "tonic"]]
    assert "add little to a simpler one" in graph.caption


def test_no_rules_give_an_empty_graph():
    graph = graph_of([["a"], ["b"]])
    assert (len(graph.graph), graph.total, graph.communities.height) == (0, 0, 0)


def test_categories_may_be_named_like_a_pattern():
    rules = mining.mine_rules(mining.Baskets.from_lists([["a", "b"]] * 2), min_count=1)
    items = rule_graph(rules, categories=pl.Series("^a$", ["x", None])).items
    assert dict(items["item", "category"].rows()) == {"a": "x", "b": "(uncategorised)"}
