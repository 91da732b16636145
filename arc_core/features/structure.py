"""Each node's place in the graph, whatever the columns say."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from arc_core.features.feature import Feature, ratio
from arc_core.features.units import Unit
from arc_core.graph import Graph

WEDGES_AT_ONCE = 1 << 18
TRUSS_WEDGES = 1 << 20
DAMPING = 0.85
PAGERANK_STEPS = 20


def structure_features(graph: Graph) -> list[Feature]:
    """Neighbours, triangles, clustering, core number, PageRank and the neighbours' degrees, in that order."""
    adjacency, degrees = graph.adjacency, graph.degrees.astype(float)
    triangles = count_triangles(adjacency)
    around = np.exp(ratio(adjacency @ np.log(np.maximum(degrees, 1)), degrees))
    clustering = ratio(2 * triangles, degrees * (degrees - 1))
    return [
        Feature("neighbours", degrees, Unit.COUNT, priority=0.9),
        Feature("triangles it is part of", triangles, Unit.COUNT),
        Feature("share of its neighbours linked to each other", clustering, Unit.SHARE, support=degrees),
        Feature("depth in the dense core", core_numbers(adjacency), Unit.COUNT, priority=0),
        Feature("PageRank (average node: 1)", pagerank(adjacency), Unit.COUNT, priority=0),
        Feature(
            "links of its typical neighbour",
            around,
            Unit.COUNT,
            priority=0.6,
            support=degrees,
            note="geometric mean",
        ),
    ]


def count_triangles(adjacency: sparse.csr_array) -> np.ndarray:
    """Triangles at each node. Edges point up the order of degree, so a hub opens no wedges."""
    size = adjacency.shape[0]
    degrees = np.diff(adjacency.indptr)
    order = np.argsort(degrees, kind="stable")
    place = np.empty(size, np.int32)
    place[order] = np.arange(size)
    low, high = np.repeat(place, degrees), place[adjacency.indices]
    rising = low < high
    upward = sparse.csr_array((np.ones(rising.sum(), bool), (low[rising], high[rising])), shape=(size, size))

    # An edge forms a wedge with each later edge of its row; the wedge is a triangle if its tips are linked.
    low, high = np.repeat(np.arange(size), np.diff(upward.indptr)), upward.indices
    later = upward.indptr[low + 1] - np.arange(upward.nnz) - 1
    opening = np.flatnonzero(later)
    cuts = np.searchsorted(np.cumsum(later[opening]), np.arange(WEDGES_AT_ONCE, later.sum(), WEDGES_AT_ONCE))
    closed = np.zeros(upward.nnz, np.int64)
    for edges in filter(len, np.split(opening, cuts)):
        partners = _ranges(edges + 1, later[edges])
        linked = upward[np.repeat(high[edges], later[edges]), high[partners]]
        first = np.repeat(edges, later[edges])[linked]
        found = np.bincount(np.concatenate([first, partners[linked]]) - edges[0])
        closed[edges[0] : edges[0] + len(found)] += found
    return (np.bincount(low, closed, size) / 2 + np.bincount(high, closed, size))[place]


def truss_triangles(adjacency: sparse.csr_array, triangles: np.ndarray, size: int) -> np.ndarray:
    """Each node's triangles in the truss: the links that close as many as those of a clique of this `size`.

    `triangles` are those in the whole graph. One that is too dense to search has no small truss, and gives 0.
    """
    found, nodes = np.zeros(len(triangles)), np.flatnonzero(triangles >= (size - 1) * (size - 2) / 2)
    if 8 * triangles[nodes].sum() > TRUSS_WEDGES:
        return found
    links = adjacency[nodes][:, nodes]
    if np.square(np.diff(links.indptr), dtype=float).sum() > TRUSS_WEDGES:
        return found
    while True:
        shared = (links @ links).multiply(links)
        kept = (shared >= size - 2).astype(np.float32)
        if kept.nnz == links.nnz:
            found[nodes] = shared.sum(1) / 2
            return found
        links = kept


def core_numbers(adjacency: sparse.csr_array) -> np.ndarray:
    """The largest k for which each node is in a subgraph whose nodes all have k neighbours in it."""
    degrees = np.diff(adjacency.indptr)
    left = degrees.astype(np.int64)
    cores = np.full(len(left), -1)
    alive = np.arange(len(left))
    while len(alive):
        depth = left[alive].min()
        peeled = alive[left[alive] <= depth]
        while len(peeled):
            cores[peeled] = depth
            touched = adjacency.indices[_ranges(adjacency.indptr[peeled], degrees[peeled])]
            touched, losses = np.unique(touched[cores[touched] < 0], return_counts=True)
            left[touched] -= losses
            peeled = touched[left[touched] <= depth]
        alive = alive[cores[alive] < 0]
    return cores


def pagerank(adjacency: sparse.csr_array) -> np.ndarray:
    degrees = np.diff(adjacency.indptr)
    share = (DAMPING / np.maximum(degrees, 1)).astype(np.float32)
    rank = np.ones(len(degrees), np.float32)
    for _ in range(PAGERANK_STEPS):
        rank = adjacency @ (rank * share) + (1 - DAMPING)
    return rank / rank.mean()


def _ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges start, ..., start + length - 1, end to end."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1])
