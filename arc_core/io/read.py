"""From the analyst's files to a Graph: sources give tables, `infer` proposes a Schema, `build` applies it."""

from __future__ import annotations

import logging
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa

from arc_core.errors import InputError
from arc_core.graph import Graph, Schema
from arc_core.graph.options import ReadOptions
from arc_core.graph.reading import Alternative, Preview
from arc_core.io.account import account
from arc_core.io.build import build, prepared
from arc_core.io.infer import gather, propose, readings
from arc_core.io.infer.files import chosen_sheets, node_table, sheets_of
from arc_core.io.sources import open_source
from arc_core.io.sources.database import Query
from arc_core.io.sources.files import as_utf8, open_file
from arc_core.io.sources.table import PREVIEW_ROWS
from arc_core.progress import Progress, Step, silent

log = logging.getLogger(__name__)


def read_graph(
    edges: Any,
    nodes: Any = None,
    *,
    query: str | None = None,
    schema: Schema | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Graph:
    """Read a graph. `Graph.reading` tells what was decided, and `Graph.schema` repeats it.

    Args:
        edges: A path, an open file or a DataFrame, a list of those, a networkx graph, or a PyG `Data` or
            `HeteroData`. With `query`, `postgresql://user@host/database` or `sqlite:///file`.
        nodes: A table with one row for each node.
        query: The SELECT that gives the database's rows.
        schema: That of an earlier reading. Then nothing is guessed but the layout of files that it lacks.
        progress: Is told of each step, and may raise `Cancelled`.
        options: The fields of `ReadOptions`. Each replaces a guess, or that part of `schema`.

    Raises:
        UnclearParties: If several columns fit as the parties. It holds the best readings.
        InputError: For any other fault of the input.
    """
    given = ReadOptions(**options)
    edges = edges if query is None else Query.of(edges, query).extract(progress)
    tables = gather(_sources(edges), nodes, given, schema, progress)
    progress(Step("Finding the parties and the types of the columns", 0.4))
    schema, rivals = propose(tables, given, schema)
    progress(Step("Matching the nodes", 0.6))
    tables = replace(tables, edges=[prepared(table, schema) for table in tables.edges])  # frees the ids' text
    pa.default_memory_pool().release_unused()
    built = build(tables.edges, tables.nodes and prepared(tables.nodes, schema), schema)
    reading = account(built, schema, given, rivals, tables.previews, tables.node_preview)
    pa.default_memory_pool().release_unused()
    log.info("Read %d rows: %s", reading.rows_read, reading.sentence)
    progress(Step("Read", 1.0))
    return replace(built.graph, reading=reading)


def _sources(edges: Any) -> list[Any]:
    sources = list(edges) if isinstance(edges, list | tuple) else [edges]
    if not sources:
        raise InputError("There is no edge file. Choose a file with one row for each edge.")
    return sources


def alternatives(edges: Any, nodes: Any = None, **options: Any) -> list[Alternative]:
    """Up to twenty ways to read the parties, best first. The arguments are those of `read_graph`."""
    given = ReadOptions(**options)
    return list(islice(readings(gather(_sources(edges), nodes, given, None), given), 20))


def preview_table(source: Any, /, *, of_nodes: bool = False, **options: Any) -> Preview:
    """The first rows of `source`, an edge file or `of_nodes`, also where `read_graph` finds it ambiguous.

    Text that cannot be split into cells comes as one column of lines; any other failure is an InputError.
    """
    given, use = ReadOptions(**options), "nodes" if of_nodes else "edges"
    try:
        sheets = sheets_of(open_source(source, use), use, given, {})
        table = node_table(sheets, [], given.node_sheet, required=True) if of_nodes else None
        table = chosen_sheets(sheets, given.sheet)[0] if table is None else table
    except InputError as error:
        try:
            file, *_ = as_utf8(open_file(source), given.encoding)
        except InputError:
            raise error from None
        return Preview(file.name, pd.DataFrame({"line": file.head_lines()[:PREVIEW_ROWS]}))
    return table.preview([each.sheet for each in sheets if each.sheet])
