"""The flagged subgraph as GraphML, for Gephi.

It is written here because networkx numbers its keys, of which Gephi takes `d3` for the label, and writes
booleans as Python does.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from arc_core.export.handover import Handover
from arc_core.export.xml_text import xml_text
from arc_core.graph import NOBODY
from arc_core.graph.cells import beside, free_names
from arc_core.investigate.names import display_names

GEPHI_NAMES = ("id", "label", "Id", "Label")  # Gephi would take such a column for the node's name
NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}


def write_graphml(handover: Handover, stream: IO[bytes], neighbours: bool = False) -> None:
    """The nodes of a `handover`, with an edge for each link that a row makes among them, into `stream`.

    With `neighbours`, also their partners and the links to those.
    """
    graph, links = handover.graph, _links(handover, neighbours)
    partners = np.setdiff1d(links[["source", "target"]], handover.positions)
    nodes = handover.nodes()
    if len(partners):
        nodes = pd.concat([nodes, _partners(handover, partners)], ignore_index=True).astype({"rank": "Int64"})
    ids = nodes.pop("node")
    rows, row_of_link = np.unique(links["row"], return_inverse=True)
    edges = handover.edges(rows).iloc[row_of_link].drop(columns=list(handover.party_columns.values()))
    if len(graph.relations) > 1:
        edges = beside(links[["relation"]], edges.reset_index(drop=True), [])

    root = ElementTree.Element("graphml", xmlns=NAMESPACE)
    _add_key(root, "label", "node", "label", "string")
    node_data, edge_data = _data(root, "node", nodes), _data(root, "edge", edges)
    drawn = ElementTree.SubElement(root, "graph", edgedefault="directed" if graph.directed else "undirected")
    ElementTree.SubElement(drawn, "desc").text = xml_text("\n".join(map(": ".join, handover.record())))
    names = display_names(graph, np.r_[handover.positions, partners])
    for node, name, data in zip(ids, names, node_data, strict=True):
        _add(drawn, "node", {"label": f"{name} ({node})" if name else node} | data, id=node)
    for source, target, data in zip(
        graph.ids[links["source"]], graph.ids[links["target"]], edge_data, strict=True
    ):
        _add(drawn, "edge", data, source=source, target=target)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(stream, "utf-8", xml_declaration=True)


def _links(handover: Handover, neighbours: bool) -> pd.DataFrame:
    """Row, relation, source and target of each link to draw, in the file's order."""
    rows, found = handover.edge_rows, []
    for relation in handover.graph.relations:
        ends = np.stack([handover.graph.parties[party][rows] for party in relation])
        taken = np.isin(ends, handover.positions)
        shown = ((ends != NOBODY) & ~handover.withheld.nodes[ends]).all(0)
        links = {"row": rows, "relation": " to ".join(relation), "source": ends[0], "target": ends[1]}
        found.append(pd.DataFrame(links)[shown & (taken.any(0) if neighbours else taken.all(0))])
    return pd.concat(found).sort_values("row", kind="stable", ignore_index=True)


def _partners(handover: Handover, positions: np.ndarray) -> pd.DataFrame:
    """As `Handover.nodes`. Beside a scope, a partner comes without what was found or noted of it."""
    if handover.scope is None:
        return handover.describe(positions)
    table = handover.result.table(positions).filter(["node", "kind"]).reset_index(drop=True)
    return table.assign(flagged=False)


def _data(root: ElementTree.Element, owner: str, table: pd.DataFrame) -> Iterator[dict[str, str]]:
    """Declares a key for each column, and gives each row's values by key, without the missing ones."""
    columns = {}
    for number, name in enumerate(free_names(table.columns, GEPHI_NAMES)):
        values = table.iloc[:, number]
        key, kind = f"{owner}_{number}", _TYPES.get(values.dtype.kind, "string")
        _add_key(root, key, owner, name, kind)
        text = values.astype("string").fillna("")
        if kind != "string":
            text = text.str.lower().str.replace("inf", "Infinity")  # GraphML's types are Java's
        columns[key] = text.tolist()
    return (
        {key: cell for key, cell in zip(columns, row, strict=True) if cell}
        for row in zip(*columns.values(), strict=True)
    )


def _add_key(root: ElementTree.Element, key: str, owner: str, name: str, kind: str) -> None:
    ElementTree.SubElement(
        root, "key", {"id": key, "for": owner, "attr.name": xml_text(name), "attr.type": kind}
    )


def _add(graph: ElementTree.Element, tag: str, data: dict[str, str], **attributes: str) -> None:
    element = ElementTree.SubElement(graph, tag, {name: xml_text(text) for name, text in attributes.items()})
    for key, text in data.items():
        ElementTree.SubElement(element, "data", key=key).text = xml_text(text)
