"""The rule network: items are labelled dots, rules are arrows, and a diamond joins a rule's several items."""

import math
import textwrap
import unicodedata
from collections import Counter
from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import polars as pl

from mining.analysis.exploration.graph import RuleGraph
from mining.charts.layout import FILL, Points, arrange
from mining.charts.style import BLUE, GREY, PALETTE, faded, figure, label
from mining.text.rules import figures, headline
from mining.text.words import counted, percent, shortened

# Clears lines from behind a label. "Canvas" is the page's own colour, light or dark.
_HALO = ", ".join(["0 0 3px Canvas"] * 3)
_FONT = 12
_LINE = 15
_JUNCTION = 9
_STROKES = [1.0, 1.6, 2.4, 3.4]
_ARROW = faded(GREY, 0.5)
_LEGEND = 48
# The canvas that a screen of 1280 by 720 pixels has room for, and the diameters of the dots.
_WIDTH, _HEIGHT = 820, 420
_SMALLEST, _LARGEST = 8, 24
# Plotly fades all else when a mark is clicked, unless it is told what to do instead.
_NO_FADING = {"unselected": {"marker": {"opacity": 1}}, "selected": {"textfont": {"color": BLUE}}}


def network(graph: RuleGraph, color_by: str = "community", width: int = _WIDTH) -> go.Figure:
    """No labels overlap at `width` pixels or more. `color_by` is "community" or "category".

    A dot's `customdata` starts with the name of its item.
    """
    drawn = nx.convert_node_labels_to_integers(graph.graph)
    nodes = [data for _, data in drawn.nodes(data=True)]
    lines = [[] if node["junction"] else _wrap(node["label"]) for node in nodes]
    sizes = _diameters(nodes)
    boxes = np.array([_box(*node) for node in zip(lines, sizes, strict=True)]).reshape(-1, 2)
    centres, height = arrange(
        drawn.to_undirected(as_view=True), boxes, width, min(260 + 14 * len(nodes), _HEIGHT)
    )
    above = np.array([_crowded_below(drawn, node, centres) for node in drawn], bool)
    dots = centres.copy()
    dots[:, 1] += np.where(above, 1, -1) * np.array([len(text) * _LINE / 2 for text in lines])
    items = [
        node | {"at": dots[at], "size": sizes[at], "lines": lines[at], "above": above[at]}
        for at, node in enumerate(nodes)
        if not node["junction"]
    ]
    axis = {"visible": False, "automargin": False}
    # A community has no name but that of one of its dots, so only categories get a legend.
    legend = _LEGEND if color_by == "category" else 0
    return figure(
        *_arrows(drawn, dots, sizes),
        _rule_marks(graph, drawn, dots),
        *(_dots(*group, graph.focus) for group in _groups(graph, items, color_by)),
        height=height + legend,
        margin={"l": 0, "r": 0, "t": 0, "b": legend},
        xaxis=axis | {"range": [0, width]},
        yaxis=axis | {"range": [height, 0]},
        legend={"y": 0, "yanchor": "top", "itemsizing": "constant", "itemclick": False, "font": {"size": 12}},
        showlegend=bool(legend),
        dragmode="pan",
        hovermode="closest",
    )


def fitting(rules: pl.DataFrame) -> int:
    """How many of the first rules fit one screen."""
    seen: set[str] = set()
    area = 0.0
    for at, (left, right) in enumerate(rules.select("antecedent", "consequent").rows()):
        area += sum(math.prod(_box(_wrap(name), _LARGEST * 0.8)) for name in {*left, *right} - seen)
        area += math.prod(_box([], _JUNCTION)) if len(left + right) > 2 else 0
        seen.update(left + right)
        if at and area > FILL * _WIDTH * _HEIGHT:
            return at
    return rules.height


def _trace(**properties: Any) -> dict[str, Any]:
    """As a dict, since Plotly would check a `Scatter` a second time, and that slows a redraw."""
    return {"type": "scatter", **_NO_FADING, **properties}


def _crowded_below(drawn: nx.DiGraph, node: int, centres: Points) -> bool:
    """Whether a label is better above its dot. It must above all leave the arrowheads in view."""
    ends = centres[[*drawn.successors(node), *list(drawn.predecessors(node)) * 3]] - centres[node]
    return ((ends[:, 1] / np.hypot(*ends.T)) ** 3).sum() > 0


def _wrap(name: str) -> list[str]:
    width = min(max(16, len(name) // 3 + 4, *map(len, name.split())), 30)
    return textwrap.wrap(name, width, max_lines=4, placeholder="…") or [name]


def _box(lines: list[str], diameter: float) -> tuple[float, float]:
    """The room for a dot and its label. Letters are taken as wide as in the widest usual sans-serif font."""
    ems = [sum(map(_ems, line)) for line in lines]
    return max(diameter, _FONT * max(ems, default=0)) + 6, diameter + _LINE * len(lines) + 6


def _ems(letter: str) -> float:
    if letter in "MW@%mw" or unicodedata.east_asian_width(letter) in "WF":
        return 1.05
    return 0.36 if letter in " .,'/-Iijlrtf" else 0.72 if letter.isupper() else 0.62


def _diameters(nodes: list[dict[str, Any]]) -> list[float]:
    most = max((node["count"] for node in nodes if not node["junction"]), default=1)
    return [
        _JUNCTION
        if node["junction"]
        else _SMALLEST + (_LARGEST - _SMALLEST) * math.sqrt(node["count"] / most)
        for node in nodes
    ]


def _arrows(drawn: nx.DiGraph, dots: Points, sizes: list[float]) -> list[dict[str, Any]]:
    """One trace per stroke width, since a trace has only one. Heads stop at the rim of their dot."""
    traces = []
    for step, stroke in enumerate(_STROKES):
        edges = [(a, b) for a, b, rank in drawn.edges(data="rank") if int(rank * len(_STROKES)) == step]
        path = np.full((len(edges), 3, 2), np.nan)
        heads, rims = np.zeros((2, len(edges), 3))
        for row, (a, b) in enumerate(edges):
            path[row, :2] = dots[[a, b]]
            heads[row, 1] = 0 if drawn.nodes[b]["junction"] else 9 + 1.3 * stroke
            rims[row, 1] = sizes[b] / 2 + 1
        x, y = path.reshape(-1, 2).T
        head = {"symbol": "arrow", "angleref": "previous", "size": heads.ravel(), "standoff": rims.ravel()}
        traces.append(
            _trace(
                x=x,
                y=y,
                mode="lines+markers",
                line={"width": stroke, "color": _ARROW},
                marker=head | {"color": GREY, "opacity": 1, "line": {"width": 0}},
                hoverinfo="skip",
                showlegend=False,
            )
        )
    return traces


def _rule_marks(graph: RuleGraph, drawn: nx.DiGraph, dots: Points) -> dict[str, Any]:
    """Where a rule shows its figures: at its diamond, or on its arrow, nearer the head than its mirror."""
    marks = [(dots[at], node["rule"], _JUNCTION) for at, node in drawn.nodes(data=True) if node["junction"]]
    marks += [
        (0.35 * dots[a] + 0.65 * dots[b], rule, 0)
        for a, b, rule in drawn.edges(data="rule")
        if not (drawn.nodes[a]["junction"] or drawn.nodes[b]["junction"])
    ]
    rules = graph.rules.rows(named=True)
    return _trace(
        x=[at[0] for at, _, _ in marks],
        y=[at[1] for at, _, _ in marks],
        mode="markers",
        marker={
            "symbol": "diamond",
            "size": [size for *_, size in marks],
            "color": GREY,
            "line": {"width": 0},
        },
        hovertext=[
            f"<b>{label(headline(rules[rule]), 60)}</b><br>{figures(rules[rule], graph.by)}"
            for _, rule, _ in marks
        ],
        hoverinfo="text",
        showlegend=False,
    )


def _groups(
    graph: RuleGraph, items: list[dict[str, Any]], color_by: str
) -> list[tuple[str, str, list[dict[str, Any]]]]:
    """Items by colour, with the legend's name for it. Groups beyond the palette share grey."""
    largest = [group for group, _ in Counter(item[color_by] for item in items).most_common(len(PALETTE))]
    names = dict(graph.communities.select("community", "hub").rows()) if color_by == "community" else {}
    groups = [
        (names.get(group, group), color, [item for item in items if item[color_by] == group])
        for group, color in zip(sorted(largest), PALETTE, strict=False)
    ]
    rest = [item for item in items if item[color_by] not in largest]
    return [*groups, ("smaller groups", GREY, rest)] if rest else groups


def _dots(name: str, color: str, items: list[dict[str, Any]], focus: str | None) -> dict[str, Any]:
    return _trace(
        name=label(shortened(name, 26)),
        x=[item["at"][0] for item in items],
        y=[item["at"][1] for item in items],
        mode="markers+text",
        marker={
            "size": [item["size"] for item in items],
            "color": color,
            "opacity": 1,
            "line": {"width": [10 * (item["label"] == focus) for item in items], "color": _ARROW},
        },
        text=["<br>".join(map(label, item["lines"])) for item in items],
        textposition=["top center" if item["above"] else "bottom center" for item in items],
        textfont={"size": _FONT, "weight": 500, "shadow": _HALO},
        customdata=[[item["label"]] for item in items],
        hovertext=[
            f"<b>{label(item['label'], 60)}</b><br>"
            f"In {counted(item['count'], 'basket')} ({percent(item['support'])})"
            for item in items
        ],
        hoverinfo="text",
        cliponaxis=False,
    )
