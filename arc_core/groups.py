"""Nodes that belong together: groups among the flagged, and the surroundings of chosen nodes."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from arc_core.graph import Graph

SHARED_PARTNERS = 0.3  # the Jaccard index at which two nodes of one kind count as connected
POPULAR = 200  # a partner of more flagged nodes than this ties none of them together


def connected_groups(graph: Graph, positions: np.ndarray) -> list[np.ndarray]:
    """The groups of two or more connected nodes among `positions`; groups and members keep the given order.

    With two kinds of node, those of one kind never touch. They are connected if they share many partners.
    """
    if not len(positions):
        return []
    rows = graph.adjacency[positions]
    links = rows[:, positions]
    if graph.kinds is not None:
        links = links + _sharing_partners(rows)
    _, group = csgraph.connected_components(links, directed=False)
    grouped = np.flatnonzero(np.bincount(group)[group] > 1)
    first_member = np.unique(group, return_index=True)[1][group[grouped]]
    order = np.argsort(first_member, kind="stable")
    breaks = np.flatnonzero(np.diff(first_member[order])) + 1
    return np.split(positions[grouped[order]], breaks) if len(grouped) else []


def _sharing_partners(rows: sparse.csr_array) -> sparse.csr_array:
    telling = rows[:, np.flatnonzero(rows.sum(axis=0) <= POPULAR)]
    shared = (telling @ telling.T).tocoo()
    degrees = np.diff(rows.indptr)
    either = degrees[shared.row] + degrees[shared.col] - shared.data
    close = (shared.data >= 2) & (shared.data >= SHARED_PARTNERS * either)
    return sparse.csr_array((shared.data[close], (shared.row[close], shared.col[close])), shape=shared.shape)


def surroundings(
    graph: Graph, centres: np.ndarray, priority: np.ndarray, *, hops: int, per_node: int, limit: int
) -> np.ndarray:
    """The centres, then the nodes around them hop by hop, `limit` at most.

    A hub brings in only `per_node` new neighbours: those of highest `priority`.
    """
    chosen = frontier = centres[:limit]
    for _ in range(hops):
        links = graph.adjacency[frontier].tocoo()
        new = ~np.isin(links.col, chosen)
        owner, neighbour = links.row[new], links.col[new]
        order = np.lexsort((-priority[neighbour], owner))
        owner, neighbour = owner[order], neighbour[order]
        turn = np.arange(len(owner)) - np.searchsorted(owner, owner)
        # Every node gets its first neighbour before any gets its second.
        wanted = neighbour[np.argsort(turn, kind="stable")][: np.count_nonzero(turn < per_node)]
        frontier = wanted[np.sort(np.unique(wanted, return_index=True)[1])][: limit - len(chosen)]
        chosen = np.concatenate([chosen, frontier])
    return chosen
