"""From the analyst's files to a Graph."""

from __future__ import annotations

from typing import Any

import pandas as pd
import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.io.adjacency import as_adjacency
from arc_core.io.assemble import assemble
from arc_core.io.delimited import head_lines
from arc_core.io.edge_rows import read_edge_rows
from arc_core.io.endpoints import check_not_swapped
from arc_core.io.files import as_utf8, open_file
from arc_core.io.formats import has_node_sheet, read_edge_file, read_node_file
from arc_core.io.node_rows import read_node_rows
from arc_core.io.options import ReadOptions
from arc_core.io.raw import PREVIEW_ROWS, stacked
from arc_core.io.reading import Preview
from arc_core.progress import Progress, Step, silent


def read_graph(edges: Any, nodes: Any = None, *, progress: Progress = silent, **options: Any) -> Graph:
    """Read a graph, guessing whatever `options` (the fields of `ReadOptions`) leave open.

    `edges` is a path, an open file or a DataFrame, a list of those, a networkx graph or a PyG `Data`.
    `nodes` is an optional table with one row for each node. `Graph.reading` tells what was decided.
    """
    given = ReadOptions(**options)
    sources = list(edges) if isinstance(edges, list | tuple) else [edges]
    if not sources:
        raise InputError("There is no edge file. Choose a file with one row for each edge.")
    files, previews = [], []
    for done, source in enumerate(sources):
        progress(Step("Reading the edges", 0.4 * done / len(sources)))
        contents = read_edge_file(source, given)
        previews.append(contents.edges.preview())
        files.append(as_adjacency(contents.edges, given) or contents)
    if len(files) > 1 and any(file.attributes is not None for file in files):
        raise InputError("A file with a matrix of node features cannot be joined with others. Open it alone.")
    if nodes is None and has_node_sheet(files[0].edges, given):
        nodes = sources[0]
    node_file = None if nodes is None else read_node_file(nodes, given)
    node_preview = None if node_file is None else node_file.preview()
    if node_file is not None and given.source is None and files[0].nodes is None:
        check_not_swapped(files[0].edges, node_file)

    progress(Step("Finding the ends of the edges and the types of the columns", 0.4))
    rows = read_edge_rows([file.edges for file in files], given)

    progress(Step("Matching the nodes", 0.8))
    own = [file.nodes for file in files if file.nodes is not None and len(file.nodes)]
    node_files = ([stacked(own)] if own else []) + ([] if node_file is None else [node_file])
    tables = [read_node_rows(raw, [rows.sources.values, rows.targets.values], given) for raw in node_files]
    graph = assemble(rows, tables, files[0].attributes, given, tuple(previews), node_preview)
    pa.default_memory_pool().release_unused()
    progress(Step("Read", 1.0))
    return graph


def preview_table(source: Any, /, *, of_nodes: bool = False, **options: Any) -> Preview:
    """The first rows of an edge file or node table, also where `read_graph` finds it ambiguous.

    Text that cannot be split into cells comes as one column of lines; any other failure is an InputError.
    """
    given = ReadOptions(**options)
    try:
        table = read_node_file(source, given) if of_nodes else read_edge_file(source, given).edges
    except InputError as error:
        try:
            file, _ = as_utf8(open_file(source), given.encoding)
        except InputError:
            raise error from None
        return Preview(file.name, pd.DataFrame({"line": head_lines(file)[:PREVIEW_ROWS]}))
    return table.preview()
