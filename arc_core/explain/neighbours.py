"""Reasons from the nodes around a node: it is unlike them where others are alike, or they are marked."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from arc_core.explain.grounds import RARE, Grounds, Reason, sample_of
from arc_core.features import Kind, Unit

ALIKE = (
    0.7  # in a column, nodes are alike if they lie less than this share of its spread from their neighbours
)
APART = 2.5  # how many usual gaps make a node unlike its neighbours
FEWEST_NEIGHBOURS = 3
NAMED_AT_MOST = 3


def unlike_in_a_column(grounds: Grounds, kind: Kind, positions: np.ndarray) -> list[Reason | None]:
    """For each node, a value beyond all its neighbours', in a column where neighbours are alike."""
    features, graph = grounds.features, grounds.features.graph
    found: list[Reason | None] = [None] * len(positions)
    if kind.name is not None or not features.table:
        return found
    scaled, sample = features.matrix[:, : len(features.table)], sample_of(kind)

    def gaps(nodes: np.ndarray) -> np.ndarray:
        links = graph.adjacency[nodes]
        around, places = np.unique(links.indices, return_inverse=True)
        local = sparse.csr_array((links.data, places, links.indptr), shape=(len(nodes), len(around)))
        degrees = graph.degrees[nodes, None]
        return (scaled[nodes] * degrees - local @ scaled[around]) / (degrees + 1)  # damped where they are few

    usual = np.sqrt(np.mean(gaps(sample) ** 2, axis=0))
    apart = np.abs(gaps(positions)) / np.maximum(usual, 0.3) * (usual < ALIKE * scaled[sample].std(0))
    for row in np.flatnonzero(apart.max(1) > APART):
        feature = features.table[apart[row].argmax()]
        value, around = feature.values[positions[row]], feature.values[graph.neighbours(positions[row])]
        around = around[~np.isnan(around)]
        if len(around) >= FEWEST_NEIGHBOURS and (value < around.min() or value > around.max()):
            shown, theirs = feature.show_beside(value, around)
            if feature.unit is not Unit.YES_NO:
                theirs = f"{theirs} in {len(around):,}"
            text = f"Unlike its neighbours in {feature.name}: {shown}, against {theirs} of them."
            found[row] = Reason(
                text, feature.name, feature.column, "attributes", 0.7 * float(apart[row].max())
            )
    return found


def unshared_terms(grounds: Grounds, kind: Kind, positions: np.ndarray) -> list[Reason | None]:
    """For each node that is unusually unlike its neighbours, its terms that they all lack."""
    terms, graph = grounds.features.terms, grounds.features.graph
    found: list[Reason | None] = [None] * len(positions)
    if terms is None or kind.name is not None:
        return found
    view = "affinity" if "affinity" in grounds.evidence else "residual"
    sample = np.sort(grounds.evidence[view][sample_of(kind)])
    shares = (len(sample) + 1 - np.searchsorted(sample, grounds.evidence[view][positions])) / (
        len(sample) + 1
    )
    for row in np.flatnonzero((shares <= RARE) & (graph.degrees[positions] > 0)):
        own, around = terms.values[[positions[row]]], graph.neighbours(positions[row])
        unshared = ~np.isin(own.indices, terms.values[around].indices)
        heaviest = own.indices[unshared][np.argsort(-np.abs(own.data[unshared]), kind="stable")]
        if len(heaviest):
            who = (
                "Its one neighbour does not share"
                if len(around) == 1
                else f"None of its {len(around):,} neighbours shares"
            )
            text = f"{who}: {', '.join(terms.names[term] for term in heaviest[:NAMED_AT_MOST])}."
            found[row] = Reason(
                text, "similarity to its neighbours", None, view, float(np.sqrt(-2 * np.log(shares[row])))
            )
    return found


def marked_neighbours(grounds: Grounds, position: int) -> Reason | None:
    """That the node is linked to known anomalies. This supports another reason, and is never one alone."""
    graph = grounds.features.graph
    around = graph.neighbours(position)
    if "verdicts" not in grounds.evidence or not len(known := np.intersect1d(around, grounds.anomalous)):
        return None
    named = tuple(graph.ids[known[:NAMED_AT_MOST]])
    more = f" and {len(known) - len(named):,} more" if len(known) > len(named) else ""
    text = f"Neighbours marked anomalous: {len(known):,} of {len(around):,} ({', '.join(named)}{more})."
    chance = min(1, len(grounds.anomalous) / graph.num_nodes * len(around) / len(known))
    strength = 0.7 * float(np.sqrt(-2 * len(known) * np.log(chance)))
    return Reason(text, "neighbours marked anomalous", None, "verdicts", strength, named)
