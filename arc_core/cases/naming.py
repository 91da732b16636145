"""The analyst's own names for columns, so that reasons do not speak of "column 3"."""

from dataclasses import replace
from typing import Any

from arc_core.errors import InputError
from arc_core.graph import Graph, Table

# Keys of a case's options, beside those of `read_graph`. Each maps names in the file to the analyst's.
EDGE_NAMES, NODE_NAMES = "edge_names", "node_names"
_ROW_FIELDS = ["time_column", "amount_column", "currency_column", "row_id_column"]


def reading_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in (EDGE_NAMES, NODE_NAMES)}


def renamed(graph: Graph, options: dict[str, Any]) -> Graph:
    edges, nodes = (
        {old: str(new) for old, new in options.get(key, {}).items()} for key in (EDGE_NAMES, NODE_NAMES)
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
    frame = table.frame.rename(columns=names)
    if len(twice := frame.columns[frame.columns.duplicated()]):
        raise InputError(f"Two columns would be called {twice[0]!r}. Give each a name of its own.")
    return replace(
        table, frame=frame, roles={names.get(name, name): role for name, role in table.roles.items()}
    )
