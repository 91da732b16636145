"""Small graphs for the engine's tests."""

import networkx as nx
import numpy as np
import pandas as pd

from arc_core.graph import Graph, Relation, Role, Table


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


def logons(rows=600, seed=0):
    """Hosts "0" to "29" and users "30" to "49", with blank parties, self-loops, and columns with gaps."""
    rng = np.random.default_rng(seed)
    spans = {"source": (0, 30), "destination": (0, 30), "user": (30, 50)}
    parties = {
        party: np.where(rng.random(rows) < 0.1, -1, rng.integers(*span, rows)).astype(np.int32)
        for party, span in spans.items()
    }
    times = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(0, 2000, rows), "min")
    columns = {
        "at": times.where(rng.random(rows) > 0.05),
        "bytes": np.where(rng.random(rows) < 0.05, np.nan, rng.lognormal(5, 1, rows).round(2)),
        "outcome": rng.choice(["ok", "failed", None], rows),
    }
    pairs = [("source", "destination"), ("user", "source"), ("user", "destination")]
    return Graph(
        pd.Index(map(str, range(50))),
        parties,
        tuple(Relation(*pair) for pair in pairs),
        rows=table(columns),
        kinds=pd.Categorical(["host"] * 30 + ["user"] * 20),
        time_column="at",
    )
