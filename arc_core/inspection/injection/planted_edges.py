"""Anomalies made by adding or moving edges. Each function returns a copy and the nodes that it changed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from arc_core.graph import NOBODY, Graph

GROUP_SIZE = 15
BLOCK_DENSITY = 0.7
REWIRING_ROUNDS = 8


def first_kind(graph: Graph) -> np.ndarray:
    return np.arange(graph.num_nodes) if graph.kinds is None else np.flatnonzero(graph.kinds.codes == 0)


def _partners(graph: Graph) -> np.ndarray:
    """The nodes that a node of the first kind can link to."""
    return np.arange(graph.num_nodes) if graph.kinds is None else np.flatnonzero(graph.kinds.codes != 0)


def add_cliques(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """Link all members of each group; with two kinds of node, link them all to the same others."""
    if graph.kinds is None:
        within = [group[np.array(np.triu_indices(len(group), 1))] for group in _groups(nodes)]
        pairs = rng.permuted(np.hstack(within), axis=0)
    else:
        pairs = _to_shared_partners(graph, nodes, rng)
    return _link(graph, pairs, nodes, rng)


def add_blocks(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """Link half of each group densely to the other half, or all of it to nodes of the second kind."""
    if graph.kinds is None:
        pairs = np.hstack([_all_pairs(*np.array_split(group, 2)) for group in _groups(nodes)])
    else:
        pairs = _to_shared_partners(graph, nodes, rng)
    return _link(graph, pairs[:, rng.random(pairs.shape[1]) < BLOCK_DENSITY], nodes, rng)


def add_fans(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """Link each node to, or from, as many strangers as a busy node has neighbours."""
    width = max(GROUP_SIZE, int(np.quantile(graph.degrees[first_kind(graph)], 0.9)))
    pairs = np.stack([nodes.repeat(width), rng.choice(_partners(graph), len(nodes) * width)])
    inward = (rng.random(len(nodes)) < 0.5).repeat(width) & (graph.kinds is None)
    return _link(graph, np.where(inward, pairs[::-1], pairs), nodes, rng)


def rewire(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """The nodes swap neighbours with one another. Every node keeps its degree, in and out."""
    chosen = np.isin(np.arange(graph.num_nodes), nodes)
    rows = np.flatnonzero(chosen[graph.sources] != chosen[graph.targets])
    outward = chosen[graph.sources[rows]]
    ends = np.stack([graph.sources[rows], graph.targets[rows]]).astype(np.int64)
    near, far = np.where(outward, ends, ends[::-1])
    original, tie = np.unique(near * graph.num_nodes + far, return_inverse=True)
    near, far = np.divmod(original, graph.num_nodes)
    direction = np.zeros(len(near), int)  # out, in, or both
    np.bitwise_or.at(direction, tie, np.where(outward, 1, 2) if graph.directed else 3)
    for _ in range(REWIRING_ROUNDS):
        one, other = np.lexsort([rng.random(len(near)), direction])[: len(near) // 2 * 2].reshape(-1, 2).T
        proposed = np.stack([near[one], near[other]]) * graph.num_nodes + np.stack([far[other], far[one]])
        taken = np.union1d(original, near * graph.num_nodes + far)
        keys, counts = np.unique(np.r_[taken, proposed.ravel()], return_counts=True)
        allowed = (counts[np.searchsorted(keys, proposed)] == 1).all(0) & (direction[one] == direction[other])
        one, other = one[allowed], other[allowed]
        far[one], far[other] = far[other], far[one]
    sources, targets = graph.sources.copy(), graph.targets.copy()
    targets[rows[outward]] = far[tie[outward]]
    sources[rows[~outward]] = far[tie[~outward]]
    return graph.relinked(sources, targets), near[far != original % graph.num_nodes]


def _groups(nodes: np.ndarray) -> list[np.ndarray]:
    return np.array_split(nodes, -(-len(nodes) // GROUP_SIZE))


def _to_shared_partners(graph: Graph, nodes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    partners = _partners(graph)
    return np.hstack(
        [
            _all_pairs(group, rng.choice(partners, min(len(group), len(partners)), replace=False))
            for group in _groups(nodes)
        ]
    )


def _all_pairs(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.stack([sources.repeat(len(targets)), np.tile(targets, len(sources))])


def _link(
    graph: Graph, pairs: np.ndarray, nodes: np.ndarray, rng: np.random.Generator
) -> tuple[Graph, np.ndarray]:
    """Add the missing pairs. New rows copy old rows' values and go both ways as often as they do."""
    pairs = np.unique(pairs[:, pairs[0] != pairs[1]], axis=1)
    if pairs.size:
        pairs = pairs[:, graph.adjacency[pairs[0], pairs[1]] == 0]
    reciprocity = graph.arcs.multiply(graph.arcs.T).nnz / max(graph.num_edges, 1) / 2
    sources, targets = np.hstack([pairs, pairs[::-1, rng.random(pairs.shape[1]) < reciprocity]])
    frame = graph.rows.frame
    if not frame.empty:
        rows = np.r_[np.arange(len(frame)), rng.integers(len(frame), size=len(sources))]
        frame = frame.iloc[rows].reset_index(drop=True)
    ends = dict(zip(graph.relations[0], (sources, targets), strict=True))
    parties = {
        party: np.concatenate([present, ends.get(party, np.full(len(sources), NOBODY))], dtype=np.int32)
        for party, present in graph.parties.items()
    }
    linked = replace(graph, parties=parties, rows=replace(graph.rows, frame=frame), row_id_column=None)
    return linked, np.intersect1d(nodes, pairs)
