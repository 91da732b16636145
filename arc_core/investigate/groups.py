"""Nodes that belong together: groups among the flagged, and the surroundings of chosen nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from arc_core.graph import Graph
from arc_core.investigate.roles import is_identifier

if TYPE_CHECKING:
    from arc_core.detectors.result import Result

SHARED_PARTNERS = 0.3  # the Jaccard index at which two nodes of one kind count as connected
POPULAR = 200  # a partner of more flagged nodes than this ties none of them together
REVIEWABLE = 30  # a larger group is split at its looser ties
TIGHTNESS = (0.3, 0.45, 0.6)  # the ties that hold, in each round of splitting


def connected_groups(
    graph: Graph, positions: np.ndarray, schemes: np.ndarray | None = None
) -> list[np.ndarray]:
    """The groups of two or more connected nodes among `positions`; groups and members keep the given order.

    With several kinds of node, those of one kind may never touch. They are connected by many shared partners,
    or by an identifier that few others have.
    Hubs and chance links join many rings into one mass, so a large group is split unless it is tightly knit.
    `schemes` gives each position's scheme, or -1. Only a link within one of them ties.
    """
    if not len(positions):
        return []
    rows = graph.adjacency[positions]
    links = rows[:, positions]
    if graph.kinds is not None:
        links = links + _sharing_partners(rows) + _sharing_identifiers(graph, rows)
    if schemes is not None:
        links = links.tocoo()
        tying = schemes[links.row] == schemes[links.col]
        links = sparse.csr_array((links.data[tying], (links.row[tying], links.col[tying])), links.shape)
    group = _split_components(links.astype(bool).astype(np.float32))
    grouped = np.flatnonzero(np.bincount(group)[group] > 1)
    first_member = np.unique(group, return_index=True)[1][group[grouped]]
    order = np.argsort(first_member, kind="stable")
    breaks = np.flatnonzero(np.diff(first_member[order])) + 1
    return np.split(positions[grouped[order]], breaks) if len(grouped) else []


def flagged_groups(result: Result, flagged: np.ndarray) -> list[np.ndarray]:
    """As `connected_groups`, keeping patterns apart and leaving out their mere counterparties.

    A verdict on a group goes to all of it, and would otherwise accuse a scheme's victims.
    """
    from arc_core.detectors.row_reasons import WEAKEST_PART

    if "episodes" not in result.evidence:
        return connected_groups(result.graph, flagged)
    rows, members = result.rows, result.rows.events.schemes.members
    own = members[members["node"].isin(flagged)]
    own = own.assign(part=own["share"] * rows.events.schemes.strengths[own["scheme"]])
    own = own[own["part"] >= WEAKEST_PART].sort_values("part", ascending=False)
    patterns = {number: rows.pattern(number) for number in own["scheme"].unique().tolist()}
    pairs = [
        (number, node)
        for number, each in patterns.items()
        for node in each.positions[: len(each.core)].tolist()
    ]
    carried = own[pd.MultiIndex.from_frame(own[["scheme", "node"]]).isin(pairs)].drop_duplicates("node")
    bystanders = np.setdiff1d(own["node"], np.r_[carried["node"], result.marks.anomalous])
    kept = flagged[~np.isin(flagged, bystanders)]
    schemes = carried.set_index("node")["scheme"].reindex(kept, fill_value=-1).to_numpy()
    return connected_groups(result.graph, kept, schemes)


def group_numbers(graph: Graph, groups: list[np.ndarray]) -> np.ndarray:
    """For each node its group, counted from 1; 0 if it is in none."""
    numbers = np.zeros(graph.num_nodes, np.int32)
    if groups:
        numbers[np.concatenate(groups)] = np.repeat(np.arange(len(groups)) + 1, list(map(len, groups)))
    return numbers


def _split_components(links: sparse.csr_array) -> np.ndarray:
    """Each node's group. A tie is as tight as the circles of its two ends overlap (their cosine)."""
    group = csgraph.connected_components(links, directed=False)[1]
    if np.bincount(group).max() <= REVIEWABLE:
        return group
    ties = (2 * links + _in_common(links) * links).tocoo()
    circles = np.diff(links.indptr) + 1.0
    tightness = ties.data / np.sqrt(circles[ties.row] * circles[ties.col])
    tightest = np.zeros(len(group))
    np.maximum.at(tightest, ties.row, tightness)
    holding = np.ones(len(tightness), bool)
    for least in TIGHTNESS:
        small = np.bincount(group)[group] <= REVIEWABLE
        # A node's tightest tie always holds, so a fan stays with its hub and no node is left alone.
        holding &= small[ties.row] | (tightness >= np.minimum(least, tightest[ties.row]))
        kept = sparse.csr_array((ties.data[holding], (ties.row[holding], ties.col[holding])), links.shape)
        group = csgraph.connected_components(kept, directed=False)[1]
    return group


def _in_common(rows: sparse.csr_array) -> sparse.csr_array:
    """How many partners each pair of rows has in common."""
    telling = rows[:, np.flatnonzero(rows.sum(axis=0) <= POPULAR)]
    return telling @ telling.T


def _sharing_partners(rows: sparse.csr_array) -> sparse.csr_array:
    shared = _in_common(rows).tocoo()
    degrees = np.diff(rows.indptr)
    either = degrees[shared.row] + degrees[shared.col] - shared.data
    close = (shared.row != shared.col) & (shared.data >= 2) & (shared.data >= SHARED_PARTNERS * either)
    return sparse.csr_array((shared.data[close], (shared.row[close], shared.col[close])), shape=shared.shape)


def _sharing_identifiers(graph: Graph, rows: sparse.csr_array) -> sparse.csr_array:
    """An address that a whole town has ties nobody, so most of its holders must be among the `rows`."""
    partners, holders = np.unique(rows.indices, return_counts=True)
    telling = partners[is_identifier(graph, partners) & (2 * holders > graph.degrees[partners])]
    shared = _in_common(rows[:, telling])
    return sparse.csr_array(sparse.triu(shared, 1) + sparse.tril(shared, -1))


def with_shared_partners(graph: Graph, members: np.ndarray, limit: int) -> np.ndarray:
    """What to draw of a group: its members and, with several kinds, the partners that they share most."""
    members = members[:limit]
    if graph.kinds is None:
        return members
    partners, counts = np.unique(graph.adjacency[members].indices, return_counts=True)
    joining = partners[np.argsort(-counts, kind="stable")][: min((counts > 1).sum(), 2 * len(members))]
    return pd.unique(np.concatenate([members, joining]))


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
