"""Graphs of networkx, and the formats that it reads: GraphML, GEXF, GML and its own lists."""

from __future__ import annotations

import io
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.parsers import expat

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.io.sources.files import File, reading_as
from arc_core.io.sources.frames import read_frame
from arc_core.io.sources.matrices import as_attributes
from arc_core.io.sources.table import RawTable, stated_ends

NETWORKX_EDGE = r"^[^{]+?([ \t,;|])\{(['\"].*)?\}\s*$"  # 1 2 {'weight': 3}


def graph_table(name: str, edges: pd.DataFrame, nodes: pd.DataFrame, directed: bool | None) -> RawTable:
    """The first two columns of `edges` are the ends, and the first of `nodes` the id."""
    table = read_frame(edges, name)
    return replace(
        table,
        stated=stated_ends(table.names[0], table.names[1]),
        directed=directed,
        nodes=read_frame(nodes, name),
    )


def _frame(
    leading: dict[str, list[str]], records: list[dict[Any, Any]], defaults: dict[str, Any]
) -> pd.DataFrame:
    properties = pd.DataFrame([defaults | record for record in records], dtype=object).rename(columns=str)
    return pd.concat(
        [pd.DataFrame(leading, dtype=str), properties.drop(columns=["viz", "graphics"], errors="ignore")],
        axis=1,
    )


def from_networkx(graph: Any, name: str = "the networkx graph") -> RawTable:
    ids = [str(node) for node in graph]
    if len(set(ids)) < len(ids):
        twice = pd.Index(ids)[pd.Index(ids).duplicated()][0]
        raise InputError(f"Two nodes of {name} are both written {twice!r}. Rename one of them.")
    rows = list(graph.edges(data=True))
    ends = {"source": [str(row[0]) for row in rows], "target": [str(row[1]) for row in rows]}
    edges = _frame(ends, [row[2] for row in rows], graph.graph.get("edge_default", {}))
    nodes = _frame({"id": ids}, list(graph.nodes.values()), graph.graph.get("node_default", {}))
    vectors = [i for i in range(nodes.shape[1]) if ids and nodes.iloc[:, i].map(_is_vector).all()]
    named = nodes.iloc[:, np.setdiff1d(range(nodes.shape[1]), vectors)]
    table = graph_table(name, edges, named, graph.is_directed())
    if not vectors:
        return table
    with reading_as(name, "a graph", "Give every node a vector of the same length."):
        stacked = np.hstack([np.vstack(nodes.iloc[:, i].tolist()) for i in vectors])
    return replace(table, attributes=as_attributes(name, stacked, len(ids)))


def _is_vector(value: object) -> bool:
    return (
        isinstance(value, list | np.ndarray)
        and len(value) > 0
        and isinstance(value[0], int | float | np.number)
    )


def read_xml(file: File) -> RawTable:
    import networkx as nx

    def refuse(*_: object) -> None:
        raise InputError(f"{file.name} defines XML entities, which are not read. Remove its DOCTYPE.")

    def stop_at_root(tag: str, _: object) -> None:
        roots.append(tag.rpartition(":")[2])
        raise StopIteration

    roots: list[str] = []
    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = refuse, stop_at_root
    with reading_as(file.name, "GraphML or GEXF"), file.open() as stream:
        with suppress(StopIteration):
            parser.ParseFile(stream)
        stream.seek(0)
        if roots[0] not in ("graphml", "gexf"):
            raise InputError(
                f"{file.name} is {roots[0]!r} markup, not GraphML or GEXF. Export the table as CSV."
            )
        # As text, since networkx refuses TRUE and an empty value; their column's contents give the type.
        stream = io.BytesIO(re.sub(rb"""(type=["'])boolean""", rb"\1string", stream.read()))
        graph = nx.read_gexf(stream) if roots[0] == "gexf" else nx.read_graphml(stream)
    return from_networkx(graph, file.name)


def read_gml(name: str, text: str) -> RawTable:
    import networkx as nx

    with reading_as(name, "GML"):
        # Files repeat edges without declaring it, which networkx refuses.
        text = re.sub(
            r"\bgraph\s*\[", "graph [ multigraph 1 ", re.sub(r"\bmultigraph\s+[01]", "", text), count=1
        )
        graph = nx.parse_gml(text, label=None)
    labels = {node: str(label) for node, label in graph.nodes(data="label") if label is not None}
    return from_networkx(
        nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph, name
    )


def read_networkx_list(name: str, text: str, separator: str | None) -> RawTable:
    """An edge list with a dictionary on each line, or without a separator an adjacency list."""
    import networkx as nx

    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    with reading_as(name, "a networkx list"):
        if separator is None:
            graph = nx.parse_adjlist(lines, create_using=nx.MultiDiGraph)
        else:
            # NumPy 2 prints its types.
            lines = [re.sub(r"np\.\w+\(([^()]*)\)", r"\1", line) for line in lines]
            graph = nx.parse_edgelist(lines, None, separator.strip(" ") or None, nx.MultiDiGraph)
    table = replace(from_networkx(graph, name), directed=None)
    return table if separator is None else replace(table, nodes=None)
