"""The analyst's own names for columns, so that reasons do not speak of "column 3"."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from arc_core.errors import InputError
from arc_core.graph import Graph, Table
from arc_core.graph.table import Written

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
        place: names.get(column, column)
        for names, fields in ((edges, _ROW_FIELDS), (nodes, ["name_column"]))
        for place in fields
        if (column := getattr(graph, place))
    }
    return replace(graph, rows=_renamed(graph.rows, edges), nodes=_renamed(graph.nodes, nodes), **columns)


def called(column: str, old: dict[str, str], new: dict[str, str]) -> str:
    """What the names `new` call the column that the names `old` call so."""
    in_file = next((in_file for in_file, name in old.items() if name == column), column)
    return new.get(in_file, in_file)


@dataclass(frozen=True, eq=False)
class _Named(Written):
    """The files keep their own names, from which the rows' ids follow."""

    names: dict[str, str] = field(default_factory=dict)

    def take(self, positions: np.ndarray) -> pd.DataFrame:
        return super().take(positions).rename(columns=self.names)


def _renamed(table: Table, names: dict[str, str]) -> Table:
    written = table.written and _Named(**vars(table.written), names=names)
    roles = {names.get(name, name): role for name, role in table.roles.items()}
    named = Table(table.frame.rename(columns=names), roles, written)
    for columns in (named.frame.columns, named.cells(np.arange(0)).columns):
        if len(twice := columns[columns.duplicated()]):
            raise InputError(f"Two columns would be called {twice[0]!r}. Give each a name of its own.")
    return named
