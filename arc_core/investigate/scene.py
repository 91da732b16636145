"""What is drawn of a graph: all of it where that is legible, otherwise what matters and its surroundings."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from arc_core.graph import Graph
from arc_core.investigate.groups import surroundings
from arc_core.investigate.layout import lay_out

MAX_NODES = 25_000  # larger graphs are drawn in part
MAX_LINKS = 30_000
PART_NODES = 4_000
PART_CENTRES = 400
MAX_GUESTS = 200
STILL_USEFUL = (
    0.75  # a part is kept while it shows this share of what matters, so that clicks do not redraw it
)


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Graph
    positions: np.ndarray  # of the nodes drawn
    points: np.ndarray  # their coordinates
    links: np.ndarray  # (source, target) pairs, as indices into `positions`
    links_left_out: int

    @classmethod
    def of(cls, graph: Graph, positions: np.ndarray) -> Scene:
        points = lay_out(graph.adjacency[positions][:, positions])
        arcs = (graph.arcs if graph.directed else graph.adjacency)[positions][:, positions].tocoo()
        links = np.column_stack([arcs.row, arcs.col])[graph.directed | (arcs.row < arcs.col)]
        # Where there are too many, the shortest show the communities best.
        lengths = np.hypot(*(points[links[:, 0]] - points[links[:, 1]]).T)
        drawn = links[np.argsort(lengths * np.random.default_rng(0).random(len(links)))[:MAX_LINKS]]
        return cls(graph, positions, points, drawn, len(links) - len(drawn))

    @property
    def whole(self) -> bool:
        return len(self.positions) == self.graph.num_nodes

    @cached_property
    def ids(self) -> pd.Index:
        return self.graph.ids[self.positions]

    @cached_property
    def fingerprint(self) -> str:
        drawn = self.points.tobytes() + self.links.tobytes() + "\n".join(self.ids).encode()
        return hashlib.sha256(drawn).hexdigest()[:16]

    def with_neighbours(self, index: int, scores: np.ndarray) -> Scene:
        """This scene, then the node's neighbours that it lacks, in the nearest gaps. Nothing else moves.

        Of a hub's, those with the highest `scores` are taken.
        """
        if self.whole:
            return self
        missing = np.setdiff1d(self.graph.neighbours(self.positions[index]), self.positions)
        guests = missing[np.argsort(-scores[missing], kind="stable")[:MAX_GUESTS]]
        if not len(guests):
            return self
        turns = np.arange(8, 20 * len(guests) + 100)
        spiral = 0.7 * np.sqrt(turns) * np.exp(1j * turns * np.pi * (3 - np.sqrt(5)))  # evenly spaced
        spots = self.points[index] + np.column_stack([spiral.real, spiral.imag])
        taken = KDTree(self.points).query(spots)[0] < 0.9
        free = spots[np.argsort(taken, kind="stable")[: len(guests)]]
        return replace(
            self, positions=np.append(self.positions, guests), points=np.vstack([self.points, free])
        )

    def links_of(self, index: int) -> np.ndarray:
        """All of one node's links within the scene, whether they are among `links` or not."""
        graph, position = self.graph, self.positions[index]
        near = np.flatnonzero(np.isin(self.positions, graph.neighbours(position)))
        outward = np.column_stack([np.full(len(near), index), near])
        if not graph.directed or not len(near):
            return outward
        both = np.concatenate([outward, outward[:, ::-1]])
        return both[graph.arcs[self.positions[both[:, 0]], self.positions[both[:, 1]]]]


class Stage:
    """Keeps a graph's scene for as long as it serves."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.current: Scene | None = None
        self._lock = Lock()

    def scene(self, wanted: np.ndarray, scores: np.ndarray, selected: int | None = None) -> Scene:
        """`wanted` are the positions that matter, the most important first. `selected` is always drawn."""
        with self._lock:
            if self.current is None or not _serves(self.current, wanted[: PART_CENTRES // 2], selected):
                self.current = Scene.of(self.graph, self._positions(wanted, scores, selected))
            return self.current

    def _positions(self, wanted: np.ndarray, scores: np.ndarray, selected: int | None) -> np.ndarray:
        if self.graph.num_nodes <= MAX_NODES:
            return np.arange(self.graph.num_nodes)
        centres = wanted[:PART_CENTRES]
        if selected is not None:
            centres = np.concatenate([neighbourhood(self.graph, selected, scores, hops=1), centres])
        return surroundings(self.graph, pd.unique(centres), scores, hops=2, per_node=8, limit=PART_NODES)


def neighbourhood(
    graph: Graph, position: int, scores: np.ndarray, *, hops: int, per_node: int = 25
) -> np.ndarray:
    """A node and those around it. Of a hub's neighbours, those with the highest scores are taken."""
    return surroundings(graph, np.array([position]), scores, hops=hops, per_node=per_node, limit=600)


def _serves(scene: Scene, wanted: np.ndarray, selected: int | None) -> bool:
    if scene.whole:
        return True
    shown = np.isin(wanted, scene.positions).sum()
    return shown >= STILL_USEFUL * len(wanted) and (selected is None or selected in scene.positions)
