"""Formats that say for themselves what is a node and what is an edge."""

from __future__ import annotations

import csv
import re
from contextlib import suppress
from typing import Any
from xml.parsers import expat

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.io.files import MAX_NODES, File, check_size, reading_as
from arc_core.io.matrices import as_attributes
from arc_core.io.raw import Contents
from arc_core.io.sheets import read_frame

NETWORKX_EDGE = r"^[^{]+?([ \t,;|])\{(['\"].*)?\}\s*$"  # 1 2 {'weight': 3}


def _contents(
    name: str, edges: pd.DataFrame, nodes: pd.DataFrame | None, directed: bool | None, **stated: Any
) -> Contents:
    """The first two columns of `edges` are the ends, and the first of `nodes` the id."""
    contents = Contents(read_frame(edges, name), None if nodes is None else read_frame(nodes, name))
    source, target = contents.edges.names[:2]
    contents.edges.found = {
        "source": source,
        "target": target,
        "directed": directed,
        "two_kinds": False,
        **stated,
    }
    if contents.nodes is not None:
        contents.nodes.found = {"node_id": contents.nodes.names[0]}
    return contents


def _frame(
    leading: dict[str, list[str]], records: list[dict[Any, Any]], defaults: dict[str, Any]
) -> pd.DataFrame:
    properties = pd.DataFrame([defaults | record for record in records], dtype=object).rename(columns=str)
    return pd.concat(
        [pd.DataFrame(leading, dtype=str), properties.drop(columns=["viz", "graphics"], errors="ignore")],
        axis=1,
    )


def from_networkx(graph: Any, name: str = "the networkx graph") -> Contents:
    ids = [str(node) for node in graph]
    if len(set(ids)) < len(ids):
        twice = pd.Index(ids)[pd.Index(ids).duplicated()][0]
        raise InputError(f"Two nodes of {name} are both written {twice!r}. Rename one of them.")
    rows = list(graph.edges(data=True))
    ends = {"source": [str(row[0]) for row in rows], "target": [str(row[1]) for row in rows]}
    edges = _frame(ends, [row[2] for row in rows], graph.graph.get("edge_default", {}))
    nodes = _frame({"id": ids}, list(graph.nodes.values()), graph.graph.get("node_default", {}))
    vectors = [i for i in range(nodes.shape[1]) if ids and nodes.iloc[:, i].map(_is_vector).all()]
    contents = _contents(
        name, edges, nodes.iloc[:, np.setdiff1d(range(nodes.shape[1]), vectors)], graph.is_directed()
    )
    if vectors:
        with reading_as(name, "a graph", "Give every node a vector of the same length."):
            stacked = np.hstack([np.vstack(nodes.iloc[:, i].tolist()) for i in vectors])
        contents.attributes = as_attributes(name, stacked, len(ids))
    return contents


def _is_vector(value: object) -> bool:
    return (
        isinstance(value, list | np.ndarray)
        and len(value) > 0
        and isinstance(value[0], int | float | np.number)
    )


def from_pyg(data: Any) -> Contents:
    name, count = "the PyG Data", data.num_nodes
    if getattr(data, "edge_index", None) is None:
        raise InputError(
            f"{name} has no edge_index. Give a Data with one; call to_homogeneous() on a HeteroData."
        )

    def values(key: str) -> np.ndarray:
        return data[key].detach().cpu().to_dense().numpy()

    ends = values("edge_index")
    if ends.size and not 0 <= ends.min() <= ends.max() < count:
        raise InputError(
            f"The edge_index of {name} names nodes beyond its {count:,}. Correct it or num_nodes."
        )
    ids = np.asarray(data.node_id if "node_id" in data else np.arange(count))
    edges = pd.DataFrame({"source": ids[ends[0]], "target": ids[ends[1]]})
    for key in ("edge_weight", "edge_attr", "edge_type", "edge_time"):
        if key in data and ends.size:
            columns = values(key).reshape(len(edges), -1).T
            for i, column in enumerate(columns, 1):
                edges[key if len(columns) == 1 else f"{key} {i}"] = column
    nodes = pd.DataFrame({"id": ids})
    if "y" in data and data.y.numel() == count:
        nodes["label"] = values("y").ravel()
    contents = _contents(name, edges, nodes, None)
    if "x" in data:
        contents.attributes = as_attributes(f"x of {name}", values("x").reshape(len(data.x), -1), count)
    return contents


def read_xml(file: File) -> Contents:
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
        graph = nx.read_gexf(stream) if roots[0] == "gexf" else nx.read_graphml(stream)
    return from_networkx(graph, file.name)


def read_gml(name: str, text: str) -> Contents:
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


def read_networkx_list(name: str, text: str, separator: str | None) -> Contents:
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
    contents = from_networkx(graph, name)
    contents.edges.found["directed"] = None
    return contents if separator is None else Contents(contents.edges)


def read_sif(name: str, text: str) -> Contents:
    """Each line is a node alone, or a node, a relation and any number of targets. networkx has no reader."""
    lines = [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("#")]
    rows = [re.split(r" *\t\s*" if "\t" in text else " +", line) for line in lines]
    if short := next((row for row in rows if len(row) == 2), None):
        raise InputError(
            f"{name}: the line {' '.join(short)!r} has no target. Write source, relation and target."
        )
    edges = [(row[0], target, row[1]) for row in rows for target in row[2:]]
    ids = dict.fromkeys(node for row in rows for node in [row[0], *row[2:]])
    frame = pd.DataFrame(edges, columns=["source", "target", "relation"])
    return _contents(name, frame, pd.DataFrame({"id": list(ids)}), None)


def read_pajek(name: str, text: str) -> Contents:
    """Not through networkx, which merges vertices that share a label, keeps only the first target on a line
    of *Arcslist, and fails where vertices are counted but not listed.
    """
    labels: dict[int, str] = {}
    edges: list[tuple[int, int, float, bool]] = []
    section, matrix_row = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("%"):
            continue
        with reading_as(f"{name}, line {number}", "Pajek", "Correct the line."):
            first, *rest = next(csv.reader([" ".join(line.split())], delimiter=" "))
            if first.startswith("*"):
                section, matrix_row = first.lower(), 0
                if section == "*vertices" and not labels:
                    check_size(name, int(rest[0]), MAX_NODES, "nodes")
                    labels = {vertex: str(vertex) for vertex in range(1, int(rest[0]) + 1)}
                elif section in ("*vertices", "*partition", "*vector"):
                    break  # a project file goes on with other objects
                continue
            added = []
            if section == "*vertices":
                labels[int(first)] = rest[0] if rest else first
            elif section in ("*arcs", "*edges"):
                weighted = len(rest) > 1 and not rest[1].isalpha()
                added = [(int(first), int(rest[0]), float(rest[1]) if weighted else 1.0)]
            elif section in ("*arcslist", "*edgeslist"):
                added = [(int(first), int(other), 1.0) for other in rest]
            elif section == "*matrix":
                matrix_row += 1
                added = [
                    (matrix_row, i, float(cell)) for i, cell in enumerate([first, *rest], 1) if float(cell)
                ]
            if any(end not in labels for edge in added for end in edge[:2]):
                raise ValueError(f"there are only {len(labels):,} vertices")
            edges += [(*edge, not section.startswith("*edges")) for edge in added]
    frame = pd.DataFrame(edges, columns=["source", "target", "weight", "arc"])
    has_arcs = frame["arc"].any()
    if has_arcs:  # among arcs, an edge runs both ways
        back = frame[~frame["arc"]].rename(columns={"source": "target", "target": "source"})
        frame = pd.concat([frame, back], ignore_index=True)
    nodes = pd.DataFrame({"id": list(labels), "name": list(labels.values())})
    if nodes["name"].is_unique and all(labels.values()):
        frame[["source", "target"]] = frame[["source", "target"]].map(labels.__getitem__)
        nodes = pd.DataFrame({"id": nodes["name"]})
    return _contents(name, frame.drop(columns="arc"), nodes, None if has_arcs else False)
