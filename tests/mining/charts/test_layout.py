import networkx as nx
import numpy as np
import pytest

from mining.charts.layout import arrange

GRAPHS = {
    "pair": nx.path_graph(2),
    "clique": nx.complete_graph(20),
    "star": nx.star_graph(80),
    "many pairs": nx.disjoint_union_all([nx.path_graph(2)] * 100),
    "mixed": nx.disjoint_union_all([nx.barabasi_albert_graph(40, 2, seed=1), *[nx.cycle_graph(3)] * 6]),
}


@pytest.mark.parametrize("width", [300, 820])
@pytest.mark.parametrize("name", GRAPHS)
def test_boxes_stay_on_the_canvas_apart_and_in_the_same_place(name, width):
    graph = GRAPHS[name]
    boxes = np.random.default_rng(0).uniform([20, 30], [260, 90], (len(graph), 2))
    centres, height = arrange(graph, boxes, width, 400)
    assert (centres >= boxes / 2).all() and (centres + boxes / 2 <= [width, height]).all()
    overlaps = (np.abs(centres[:, None] - centres) < (boxes[:, None] + boxes) / 2).all(axis=2)
    assert overlaps.sum() == len(graph)
    assert (arrange(graph, boxes, width, 400)[0] == centres).all()


def test_small_components_spread_over_the_canvas_and_each_keeps_together():
    graph = nx.disjoint_union_all([nx.path_graph(2)] * 16)
    centres, height = arrange(graph, np.tile([70.0, 35.0], (32, 1)), 820, 600)
    assert height == 600
    assert np.histogram2d(*centres.T, 2, [[0, 820], [0, 600]])[0].min() >= 6
    assert np.hypot(*(centres[::2] - centres[1::2]).T).max() < 250
