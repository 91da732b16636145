"""Ground truth and marks: from a column, from a file of labels, or from a list of ids."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arc_core.graph import Graph
from arc_core.io.read import read_graph


def labels_from(graph: Graph, column: str, end: str | None = None) -> pd.Series:
    """True for anomalous, over the labelled nodes. For an edge column, `end` is source, target or both."""
    if end is None:
        return graph.nodes.frame[column].set_axis(graph.ids).dropna().astype(bool)
    ends = {"source": [graph.sources], "target": [graph.targets], "both": [graph.sources, graph.targets]}[end]
    flags = pd.Series(np.tile(graph.edges.frame[column], len(ends))).groupby(np.concatenate(ends)).max()
    return flags.set_axis(graph.ids[flags.index]).dropna().astype(bool)


def read_ids(source: Any) -> list[str]:
    """One id a line, from a path or a file object; wrap pasted text in `io.StringIO`."""
    data = source.read() if hasattr(source, "read") else Path(source).read_bytes()
    text = data if isinstance(data, str) else data.decode("utf-8-sig")
    return [line.strip().strip('"') for line in text.splitlines() if line.strip()]


def read_labels(source: Any, graph: Graph) -> pd.Series:
    table = pd.read_csv(source, dtype={"node": str}, keep_default_na=False)
    return table.set_index("node")["label"].astype(bool)


def read_labelled(path: str | Path) -> tuple[Graph, pd.Series]:
    path = Path(path)
    if not path.is_dir():
        graph = read_graph(path)
        return graph, labels_from(graph, "Label")
    graph = read_graph(path / "edges.csv", path / "nodes.csv" if (path / "nodes.csv").exists() else None)
    return graph, read_labels(path / "labels.csv", graph)
