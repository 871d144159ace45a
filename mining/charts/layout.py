"""Where the nodes of a graph go on a canvas, given the size in pixels of each one's box.

Each component gets a tile in proportion to its boxes, and networkx's spring layout within it, evened out
by stress majorization. Crowded boxes then push each other apart, and at last each takes the nearest free
spot, so that no two overlap. The same graph always gives the same picture.
"""

from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

FILL = 0.42  # Boxes may take this share of the canvas; the rest leaves the arrows visible.
_GAP = 26  # Boxes try to keep this far apart.
_SPAN = np.array([130, 90])  # A component spreads no further than this, times the root of its nodes.
_LINK = 600  # The area that each end of a link adds to its component's tile.
_CELL = 6  # The step between the spots that a box may take.


def arrange(graph: nx.Graph, boxes: Points, width: int, least_height: int) -> tuple[Points, int]:
    """The centre of each box, for nodes numbered from 0, and the height of canvas that they need.

    A node marked `junction` has no place of its own, and sits among its neighbours.
    """
    height = max(least_height, int(boxes.prod(axis=1).sum() / FILL / width))
    junctions = [node for node, junction in graph.nodes(data="junction") if junction]
    items = np.setdiff1d(np.arange(len(boxes)), junctions)
    centres = np.zeros_like(boxes)
    parts = sorted(map(sorted, nx.connected_components(graph)), key=lambda part: (-len(part), part))
    needs = (boxes + _GAP).prod(axis=1) + [_LINK * degree for _, degree in sorted(graph.degree)]
    areas = [float(needs[part].sum()) for part in parts]
    canvas = np.array([width, height], float)
    for part, (corner, tile) in zip(parts, _tiles(areas, np.zeros(2), canvas), strict=True):
        own = np.intersect1d(part, items)
        room = np.maximum(tile - boxes[own].mean(axis=0) - _GAP, 1)
        room = np.minimum(room, _SPAN * np.sqrt(len(part)))
        centres[own] = corner + tile / 2 + _shape(graph.subgraph(part), own, room) * room
    floor = _Floor(width, height)
    for node, target in zip(items, _push_apart(centres[items], boxes[items], canvas), strict=True):
        centres[node] = floor.take(target, boxes[node])
    for node in junctions:
        centres[node] = floor.take(centres[list(graph[node])].mean(axis=0), boxes[node])
    return centres, floor.height


def _tiles(areas: Sequence[float], corner: Points, size: Points) -> Iterator[tuple[Points, Points]]:
    """Cut a rectangle into one tile per area, halving the total each time."""
    if len(areas) <= 1:
        yield from [(corner, size)] * len(areas)
        return
    shares = np.cumsum(areas) / sum(areas)
    cut = int(np.abs(shares[:-1] - 0.5).argmin())
    # Labels are wider than they are high, and so are the tiles that suit them.
    first = size * ([shares[cut], 1] if size[0] > 1.4 * size[1] else [1, shares[cut]])
    step = np.where(first < size, first, 0)
    yield from _tiles(areas[: cut + 1], corner, first)
    yield from _tiles(areas[cut + 1 :], corner + step, size - step)


def _shape(component: nx.Graph, items: NDArray[np.int64], room: Points) -> Points:
    """A component's items within a square of side 1 about the origin, its long axis along the room's."""
    links = nx.Graph()
    links.add_nodes_from(items.tolist())
    for node, junction in sorted(component.nodes(data="junction")):
        near = sorted(component[node])
        ends = near if junction else [node]
        links.add_edges_from((a, b) for a in ends for b in near if a != b and b in links)
    # Longer links at busy items open up the dense core, where labels need the room.
    lengths = {(a, b): (links.degree[a] + links.degree[b]) ** 0.5 for a, b in links.edges}
    nx.set_edge_attributes(links, lengths, "weight")
    start = np.array(list(nx.spring_layout(links, iterations=25, weight=None, seed=0).values()))
    points = _relax(start, nx.floyd_warshall_numpy(links))
    _, axes = np.linalg.eigh(points.T @ points)
    points = (points @ axes[:, :: -1 if room[0] > room[1] else 1]).round(4)
    spread = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-3) - 0.5
    even = points.argsort(axis=0, kind="stable").argsort(axis=0) / (len(points) - 1) - 0.5
    return 0.6 * spread + 0.4 * even


def _relax(points: Points, lengths: Points, rounds: int = 50) -> Points:
    """Centred points whose distances are near the `lengths` of the paths between them.

    networkx's Kamada-Kawai has the same aim, but its solver's threads stall on a busy server.
    """
    at = (points[:, 0] + 1j * points[:, 1]) * lengths.max() / 2
    weights = 1 / np.where(lengths > 0, lengths, np.inf) ** 2
    weights /= weights.sum(axis=1, keepdims=True)
    for _ in range(rounds):
        apart = at[:, None] - at
        at += 0.7 * (weights * apart * (lengths / np.maximum(np.abs(apart), 1e-9) - 1)).sum(axis=1)
    at -= at.mean()
    return np.column_stack([at.real, at.imag])


def _push_apart(centres: Points, boxes: Points, canvas: Points, rounds: int = 40) -> Points:
    """Move crowded boxes away from each other, keeping their order as far as the canvas allows."""
    reach = (boxes[:, None] + boxes) / 2 + _GAP
    for _ in range(rounds):
        apart = (centres[:, None] - centres) / reach
        distance = np.abs(apart).max(axis=2, keepdims=True)
        push = apart / np.maximum(distance, 1e-9) * np.maximum(1 - distance, 0) * reach
        centres = np.clip(centres + 0.4 * push.sum(axis=1), boxes / 2, canvas - boxes / 2)
    return centres


class _Floor:
    """The canvas as cells that are free or taken. It grows downwards when a box finds no room."""

    def __init__(self, width: int, height: int) -> None:
        self.taken = np.zeros((width // _CELL, height // _CELL), bool)

    @property
    def height(self) -> int:
        return self.taken.shape[1] * _CELL

    def take(self, target: Points, box: Points) -> Points:
        """Claim the free spot for a box that is nearest to `target`, and return its centre."""
        size = np.minimum(np.ceil(box / _CELL).astype(int), [len(self.taken), 10**6])
        wanted = target / _CELL - size / 2
        reach = 2
        while not len(spots := self._free(np.maximum(wanted.astype(int) - reach, 0), size, 2 * reach)):
            if reach > max(self.taken.shape):
                self.taken = np.pad(self.taken, ((0, 0), (0, size[1])))
            reach *= 3
        x, y = corner = spots[((spots - wanted) ** 2).sum(axis=1).argmin()]
        self.taken[x : x + size[0], y : y + size[1]] = True
        return (corner + size / 2) * _CELL

    def _free(self, start: NDArray[np.int64], size: NDArray[np.int64], span: int) -> NDArray[np.int64]:
        """The corners, up to `span` cells beyond `start`, at which a box of `size` cells covers nothing."""
        (x, y), (w, h) = start, size
        window = self.taken[x : x + span + w, y : y + span + h]
        sums = np.zeros(np.add(window.shape, 1), np.int32)
        sums[1:, 1:] = window.cumsum(axis=0).cumsum(axis=1)
        return start + np.argwhere(sums[w:, h:] - sums[:-w, h:] - sums[w:, :-h] + sums[:-w, :-h] == 0)
