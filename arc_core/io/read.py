"""Files to a Graph."""

from __future__ import annotations

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.graph import Graph, Role, Table
from arc_core.io.options import ReadOptions
from arc_core.io.reading import Preview, Reading
from arc_core.progress import Progress, silent


def read_graph(edges: Any, nodes: Any = None, *, progress: Progress = silent, **options: Any) -> Graph:
    """Read a graph; `options` are the fields of `ReadOptions`."""
    given = ReadOptions(**options)
    edges = edges[0] if isinstance(edges, list) else edges
    if str(edges).endswith(".mat"):
        return _mat(edges, given)
    raw = _csv(edges)
    source, target = raw.columns[:2]
    table = None if nodes is None else _csv(nodes)
    listed = [] if table is None else [table.iloc[:, 0]]
    ids = pd.Index(pd.concat([*listed, raw[source], raw[target]]).unique())
    sources, targets = (ids.get_indexer(raw[end]).astype(np.int32) for end in (source, target))
    two = (source, target) == ("user", "hashtag")
    kinds = pd.Categorical.from_codes(ids.isin(raw[target]).astype(int), [source, target]) if two else None
    edge_table = _typed(raw.iloc[:, 2:])
    node_table = Table(pd.DataFrame(index=pd.RangeIndex(len(ids))))
    if table is not None:
        node_table = _typed(table.set_index(table.columns[0]).reindex(ids).reset_index(drop=True))
    time = next((c for c in edge_table.roles if edge_table.roles[c] == Role.DATE or c == "time"), None)
    decided = replace(given, source=source, target=target, directed=True, two_kinds=two, date_column=time)
    reading = Reading(decided, (Preview("edges", raw.head(20)),), rows_read=len(raw))
    return Graph(ids, sources, targets, True, node_table, edge_table, None, kinds, time, reading)


def preview_table(source: Any, *, of_nodes: bool = False, **options: Any) -> Preview:
    """The first rows of an edge file or node table, also where `read_graph` finds it ambiguous."""
    return Preview(str(getattr(source, "name", source)), _csv(source).head(20))


def _csv(source: Any) -> pd.DataFrame:
    data = source.read() if hasattr(source, "read") else Path(source).read_bytes()
    text = data if isinstance(data, str) else data.decode()
    frame = pd.read_csv(
        io.StringIO(text), dtype=str, keep_default_na=False, header=None if text[0].isdigit() else 0
    )
    return frame.rename(columns=lambda c: f"column {c + 1}" if isinstance(c, int) else c)


def _typed(raw: pd.DataFrame) -> Table:
    frame, roles = raw.copy(), {}
    for name in raw:
        numbers = pd.to_numeric(raw[name], errors="coerce")
        if numbers.isna().mean() > 0.5:
            frame[name], roles[name] = raw[name].astype("category"), Role.CATEGORY
        elif numbers.between(6e8, 2.2e9).all():
            frame[name], roles[name] = pd.to_datetime(numbers, unit="s"), Role.DATE
        else:
            frame[name], roles[name] = numbers, Role.LABEL if "label" in name else Role.NUMBER
    return Table(frame, roles)


def _mat(path: Any, given: ReadOptions) -> Graph:
    from scipy.io import loadmat

    content = loadmat(path)
    matrix = sparse.csr_array(content["Network"])
    directed = bool((matrix != matrix.T).nnz)
    pairs = sparse.coo_array(matrix if directed else sparse.triu(matrix))
    features = sparse.csr_array(content["Attributes"], dtype=np.float32)
    attributes = features if features.nnz < np.prod(features.shape) / 2 else features.toarray()
    nodes = Table(pd.DataFrame({"Label": content["Label"].ravel()}), {"Label": Role.LABEL})
    ids = pd.RangeIndex(matrix.shape[0]).astype(str)
    edges = Table(pd.DataFrame(index=pd.RangeIndex(pairs.nnz)))
    reading = Reading(replace(given, directed=directed), rows_read=pairs.nnz)
    ends = pairs.row.astype(np.int32), pairs.col.astype(np.int32)
    return Graph(ids, *ends, directed, nodes, edges, attributes, reading=reading)
