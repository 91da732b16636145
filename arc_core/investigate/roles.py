"""The part that each node plays in a set of rows, and the rows that tie a set of nodes together."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.graph import NOBODY, Graph

SOURCE, INTERMEDIARY, DESTINATION = "source", "intermediary", "destination"
SHARED, MEMBER = "shared identifier", "member"


def parties_of(graph: Graph, rows: np.ndarray) -> np.ndarray:
    """The positions of the nodes that the `rows` name, in the order in which they first do."""
    named = pd.unique(np.column_stack([nodes[rows] for nodes in graph.parties.values()]).ravel())
    return named[named != NOBODY]


def is_identifier(graph: Graph, positions: np.ndarray) -> np.ndarray:
    """Whether each node is something that actors share, such as a device."""
    if graph.kinds is None:
        return np.zeros(len(positions), bool)
    return graph.kinds[positions].isin(graph.identifier_kinds) & (positions != NOBODY)


def flows(graph: Graph) -> bool:
    """Whether the rows lead from one actor to another, and not from an account to its identifiers."""
    return not is_identifier(graph, graph.targets[graph.targets.argmax() :][:1]).any()


def parties_involved(graph: Graph, rows: np.ndarray) -> np.ndarray:
    """As `parties_of`, without the identifiers that only one account of these rows has."""
    named = parties_of(graph, rows)
    if not (lone := is_identifier(graph, named)).any():
        return named
    pairs = np.hstack([[graph.parties[party][rows] for party in relation] for relation in graph.relations])
    pairs = pd.DataFrame(pairs.T).drop_duplicates().to_numpy()
    ends, holders = np.unique(pairs[(pairs != NOBODY).all(1)], return_counts=True)
    return named[~lone | np.isin(named, ends[holders > 1])]


def roles_in(graph: Graph, rows: np.ndarray, positions: np.ndarray) -> list[str]:
    """The part of the node at each of the `positions` in these `rows`. A further party's is its column."""
    roles = np.full(len(positions), MEMBER, object)
    for party in graph.parties.keys() - graph.relations[0]:
        roles[np.isin(positions, graph.parties[party][rows])] = party
    sends, receives = (np.isin(positions, ends[rows]) for ends in (graph.sources, graph.targets))
    if graph.directed and flows(graph):
        roles[sends], roles[receives], roles[sends & receives] = SOURCE, DESTINATION, INTERMEDIARY
    roles[is_identifier(graph, positions)] = SHARED
    return roles.tolist()


def rows_among(graph: Graph, positions: np.ndarray) -> np.ndarray:
    """The rows that link two of these nodes, or else those that link two of them to the same partner."""
    chosen = np.zeros(graph.num_nodes + 1, bool)  # the spare last place is NOBODY's
    chosen[positions] = True
    rows = graph.rows_naming(positions)
    ends = [[graph.parties[party][rows] for party in relation] for relation in graph.relations]
    linking = np.any([chosen[one] & chosen[other] & (one != other) for one, other in ends], axis=0)
    if not linking.any():
        partners, holders = np.unique(graph.adjacency[positions].indices, return_counts=True)
        chosen[partners[holders > 1]] = True
        linking = np.any([chosen[one] & chosen[other] for one, other in ends], axis=0)
    return rows[linking]
