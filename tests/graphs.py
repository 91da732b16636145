"""Small graphs for the engine's tests."""

import networkx as nx
import numpy as np
import pandas as pd

from arc_core.graph import Graph, Role, Table


def table(columns):
    frame = pd.DataFrame(columns)
    roles = {}
    for name, column in frame.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            roles[name] = Role.DATE
        elif pd.api.types.is_numeric_dtype(column):
            roles[name] = Role.NUMBER
        else:
            roles[name], frame[name] = Role.CATEGORY, column.astype("category")
    return Table(frame, roles)


def graph_of(pairs, size=None, nodes=None, edges=None, **fields):
    """Nodes are called "0", "1" and so on."""
    sources, targets = np.array(list(pairs), np.int32).reshape(-1, 2).T
    size = size or int(max(sources.max(), targets.max())) + 1
    ids = pd.Index(map(str, range(size)))
    return Graph.of_edges(ids, sources, targets, nodes=table(nodes or {}), rows=table(edges or {}), **fields)


def random_graph(size=120, width=12, seed=0):
    """Undirected, with triangles, one isolated node and dense attributes."""
    links = nx.powerlaw_cluster_graph(size - 1, 3, 0.5, seed=seed).edges
    attributes = np.random.default_rng(seed).normal(size=(size, width)).astype(np.float32)
    return graph_of(links, size, directed=False, attributes=attributes)
