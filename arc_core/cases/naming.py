"""The analyst's own names for columns, so that reasons do not speak of "column 3"."""

from dataclasses import replace
from typing import Any

import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import Graph, Table

# Keys of a case's options, beside those of `read_graph`. Each maps names in the file to the analyst's.
EDGE_NAMES, NODE_NAMES = "edge_names", "node_names"
_ROW_FIELDS = ["time_column", "amount_column", "currency_column", "row_id_column"]


def reading_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in (EDGE_NAMES, NODE_NAMES)}


def renamed(graph: Graph, options: dict[str, Any]) -> Graph:
    edges, nodes = (
        {old: new for old, new in options.get(key, {}).items() if old in table.roles}
        for key, table in [(EDGE_NAMES, graph.rows), (NODE_NAMES, graph.nodes)]
    )
    if not edges and not nodes:
        return graph
    columns: dict[str, Any] = {
        field: names.get(column, column)
        for names, fields in ((edges, _ROW_FIELDS), (nodes, ["name_column"]))
        for field in fields
        if (column := getattr(graph, field))
    }
    return replace(graph, rows=_renamed(graph.rows, edges), nodes=_renamed(graph.nodes, nodes), **columns)


def called(column: str, old: dict[str, str], new: dict[str, str]) -> str:
    """What the names `new` call the column that the names `old` call so."""
    in_file = next((in_file for in_file, name in old.items() if name == column), column)
    return new.get(in_file, in_file)


def _renamed(table: Table, names: dict[str, str]) -> Table:
    frame, written = table.frame.rename(columns=names), table.written
    headers = [frame.columns]
    if written is not None:
        headers += [pd.Index([names.get(name, name) for name in file.column_names]) for file in written.files]
        files = (file.rename_columns(list(new)) for file, new in zip(written.files, headers[1:], strict=True))
        written = replace(written, files=tuple(files))
    if twice := [name for header in headers for name in header[header.duplicated()]]:
        raise InputError(f"Two columns would be called {twice[0]!r}. Give each a name of its own.")
    return Table(frame, {names.get(name, name): role for name, role in table.roles.items()}, written)
