"""Anomalies made by giving a node the features of another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.graph import Graph, Role
from arc_core.inspection.injection.site import Site

CANDIDATES = 50


def feature_columns(graph: Graph) -> list[str]:
    return graph.nodes.columns(Role.NUMBER, Role.CATEGORY, Role.DATE, Role.TEXT)


def copy_features(
    graph: Graph, site: Site, nodes: np.ndarray, rng: np.random.Generator, camouflaged: bool
) -> tuple[Graph, np.ndarray]:
    """Of 50 random nodes, copy the farthest or, for camouflage, the one that differs but is nearest in norm.

    Returns a copy of the graph and the nodes that changed.
    """
    blocks = _numeric_blocks(graph)
    own = [block[nodes].astype(float) for block in blocks]
    norms = _norms(own)
    donors, best = np.arange(graph.num_nodes), np.full(len(nodes), -np.inf)
    for candidates in rng.choice(site.nodes, (CANDIDATES, len(nodes))):
        offered = [block[candidates].astype(float) for block in blocks]
        distance = _norms([theirs - ours for theirs, ours in zip(offered, own, strict=True)])
        merit = -np.abs(_norms(offered) - norms) if camouflaged else distance
        better = (distance > 0) & (merit > best)
        donors[nodes[better]], best[better] = candidates[better], merit[better]
    frame = graph.nodes.frame.copy()
    for name in feature_columns(graph):
        frame[name] = frame[name].array.take(donors)
    attributes = None if graph.attributes is None else graph.attributes[donors]
    table = replace(graph.nodes, frame=frame, written=None)
    return replace(graph, nodes=table, attributes=attributes), nodes[best > -np.inf]


def _norms(blocks: list[np.ndarray | sparse.csr_array]) -> np.ndarray:
    return np.sqrt(sum((block * block).sum(axis=1) for block in blocks))


def _numeric_blocks(graph: Graph) -> list[np.ndarray | sparse.csr_array]:
    """The attributes as they are; numbers and dates standardised; categories and text one-hot."""
    blocks = [] if graph.attributes is None else [graph.attributes]
    for name in feature_columns(graph):
        column = graph.nodes.frame[name]
        if graph.nodes.roles[name] in (Role.NUMBER, Role.DATE):
            if graph.nodes.roles[name] == Role.DATE:
                column = (column - column.min()).dt.total_seconds()
            column = column.astype(float).replace([np.inf, -np.inf], np.nan)
            blocks.append(((column - column.mean()) / column.std()).fillna(0).to_numpy()[:, None])
        else:
            codes, _ = pd.factorize(column, use_na_sentinel=False)
            blocks.append(sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes))))
    return blocks
