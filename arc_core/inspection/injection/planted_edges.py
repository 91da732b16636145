"""Anomalies made by adding or moving edges. Each function returns a copy and the nodes that it changed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from arc_core.graph import NOBODY, Graph
from arc_core.inspection.injection.site import Site

GROUP_SIZE = 15
BLOCK_DENSITY = 0.7
REWIRING_ROUNDS = 8


def add_cliques(
    graph: Graph, site: Site, nodes: np.ndarray, rng: np.random.Generator
) -> tuple[Graph, np.ndarray]:
    """Link all members of each group; where they link to another kind, all to the same others."""
    if site.one_kind:
        within = [group[np.array(np.triu_indices(len(group), 1))] for group in _groups(nodes)]
        pairs = rng.permuted(np.hstack(within), axis=0)
    else:
        pairs = _to_shared_partners(site.partners, nodes, rng)
    return _link(graph, site, pairs, nodes, rng)


def add_blocks(
    graph: Graph, site: Site, nodes: np.ndarray, rng: np.random.Generator
) -> tuple[Graph, np.ndarray]:
    """Link half of each group densely to the other half, or all of it to nodes of the other kind."""
    if site.one_kind:
        pairs = np.hstack([_all_pairs(*np.array_split(group, 2)) for group in _groups(nodes)])
    else:
        pairs = _to_shared_partners(site.partners, nodes, rng)
    return _link(graph, site, pairs[:, rng.random(pairs.shape[1]) < BLOCK_DENSITY], nodes, rng)


def add_fans(
    graph: Graph, site: Site, nodes: np.ndarray, rng: np.random.Generator
) -> tuple[Graph, np.ndarray]:
    """Link each node to, or from, as many strangers as a busy node has neighbours."""
    width = max(GROUP_SIZE, int(np.quantile(graph.degrees[site.nodes], 0.9)))
    pairs = np.stack([nodes.repeat(width), rng.choice(site.partners, len(nodes) * width)])
    inward = (rng.random(len(nodes)) < 0.5).repeat(width) & site.one_kind
    return _link(graph, site, np.where(inward, pairs[::-1], pairs), nodes, rng)


def rewire(graph: Graph, site: Site, nodes: np.ndarray, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """The nodes swap neighbours with one another. Every node keeps its degree, in and out."""
    chosen = np.isin(np.arange(graph.num_nodes), nodes)
    sources, targets = (graph.parties[party].copy() for party in site.relation)
    rows = np.flatnonzero((chosen[sources] != chosen[targets]) & (sources != NOBODY) & (targets != NOBODY))
    outward = chosen[sources[rows]]
    ends = np.stack([sources[rows], targets[rows]]).astype(np.int64)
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
    targets[rows[outward]] = far[tie[outward]]
    sources[rows[~outward]] = far[tie[~outward]]
    parties = {**graph.parties, **dict(zip(site.relation, (sources, targets), strict=True))}
    return replace(graph, parties=parties), near[far != original % graph.num_nodes]


def _groups(nodes: np.ndarray) -> list[np.ndarray]:
    return np.array_split(nodes, -(-len(nodes) // GROUP_SIZE))


def _to_shared_partners(partners: np.ndarray, nodes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.hstack(
        [
            _all_pairs(group, rng.choice(partners, min(len(group), len(partners)), replace=False))
            for group in _groups(nodes)
        ]
    )


def _all_pairs(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.stack([sources.repeat(len(targets)), np.tile(targets, len(sources))])


def _link(
    graph: Graph, site: Site, pairs: np.ndarray, nodes: np.ndarray, rng: np.random.Generator
) -> tuple[Graph, np.ndarray]:
    """Add the missing pairs. New rows copy old ones but for these ends, and go both ways as often."""
    pairs = np.unique(pairs[:, pairs[0] != pairs[1]], axis=1)
    if pairs.size:
        pairs = pairs[:, graph.adjacency[pairs[0], pairs[1]] == 0]
    reciprocity = site.one_kind * graph.arcs.multiply(graph.arcs.T).nnz / max(graph.num_edges, 1) / 2
    added = np.hstack([pairs, pairs[::-1, rng.random(pairs.shape[1]) < reciprocity]])
    frame, ends, rows = (
        graph.rows.frame,
        dict(zip(site.relation, added, strict=True)),
        np.arange(graph.num_rows),
    )
    if len(rows) and (not frame.empty or len(graph.parties) > len(ends)):
        rows = np.r_[rows, rng.integers(len(rows), size=added.shape[1])]
        frame = frame.reindex(rows).reset_index(drop=True)
    parties = {
        party: np.concatenate([present, ends[party]], dtype=np.int32) if party in ends else present[rows]
        for party, present in graph.parties.items()
    }
    table = replace(graph.rows, frame=frame, written=None)
    return replace(graph, parties=parties, rows=table, row_id_column=None), np.intersect1d(nodes, pairs)
