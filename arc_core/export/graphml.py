"""The flagged subgraph as GraphML, for Gephi."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pandas as pd

from arc_core.export.handover import Handover, free_names
from arc_core.export.xml_text import xml_text

GEPHI_NAMES = ("id", "label", "Id", "Label")  # Gephi would take such a column for the node's name


def write_graphml(handover: Handover, stream: IO[bytes], neighbours: bool = False) -> None:
    """The flagged nodes and the edge rows among them; with `neighbours`, all their rows and partners."""
    import networkx as nx

    graph, flagged = handover.result.graph, handover.is_flagged
    rows = handover.edge_rows
    if not neighbours:
        rows = rows[flagged[graph.sources[rows]] & flagged[graph.targets[rows]]]
    nodes = handover.describe(pd.unique(np.r_[handover.positions, graph.sources[rows], graph.targets[rows]]))
    edges = handover.edges(rows)
    ids, sources, targets = (
        [xml_text(node) for node in column]
        for column in (nodes.pop("node"), edges.pop("source"), edges.pop("target"))
    )
    subgraph = nx.MultiDiGraph() if graph.directed else nx.MultiGraph()
    subgraph.add_nodes_from(
        (node, {"label": node} | values) for node, values in zip(ids, _attributes(nodes), strict=True)
    )
    subgraph.add_edges_from(zip(sources, targets, rows.tolist(), _attributes(edges), strict=True))
    nx.write_graphml_xml(subgraph, stream)


def _attributes(table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The values of each row that are present, as types that GraphML has."""
    names = [xml_text(name) for name in free_names(table.columns, GEPHI_NAMES)]
    for row in table.astype(object).itertuples(index=False, name=None):
        yield {
            name: value if isinstance(value, int | float) else xml_text(str(value))
            for name, value in zip(names, row, strict=True)
            if not pd.isna(value) and value != ""
        }
