"""The graph as the analyst supplied it: ids, edge rows, and the columns of both."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.errors import InputError

if TYPE_CHECKING:
    import networkx as nx
    from torch_geometric.data import Data

    from arc_core.io.reading import Reading


class Role(StrEnum):
    """What a column is used for. Only the first four become features."""

    NUMBER = "number"  # numeric dtype, NaN where missing; booleans are 0 and 1
    CATEGORY = "category"  # pandas categorical of text
    DATE = "date"  # naive datetime64, NaT where missing
    TEXT = "text"  # free text
    LABEL = "label"
    MODEL_OUTPUT = "model output"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    IGNORED = "ignored"


@dataclass(frozen=True, eq=False)
class Table:
    """Typed columns, one row for each node or edge row, and the role of each column."""

    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    roles: dict[str, Role] = field(default_factory=dict)

    def columns(self, *roles: Role) -> list[str]:
        """Names of the columns with these roles, sorted so that the file's column order cannot matter."""
        return sorted(name for name, role in self.roles.items() if role in roles)

    def records(self, count: int) -> list[dict[str, Any]]:
        """Each of the `count` rows as a dictionary, without its missing cells."""
        rows = self.frame.to_dict("records") or [{}] * count
        return [{name: cell for name, cell in row.items() if not pd.isna(cell)} for row in rows]


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are numbered by their position in `ids`; all else is aligned with that or the edge rows."""

    ids: pd.Index  # unique text
    sources: np.ndarray  # int32, one for each edge row; repeated pairs and self-loops are kept
    targets: np.ndarray
    directed: bool = True
    nodes: Table = field(default_factory=Table)
    edges: Table = field(default_factory=Table)
    attributes: np.ndarray | sparse.csr_array | None = None  # unnamed node features, as in .mat or PyG
    kinds: pd.Categorical | None = None  # where there are two kinds of node; the source's kind comes first
    time_column: str | None = None  # the edge column, NUMBER or DATE, that orders the rows in time
    reading: Reading | None = None  # what the readers decided and found; None for graphs made in code

    @property
    def num_nodes(self) -> int:
        return len(self.ids)

    @property
    def num_edges(self) -> int:
        """Distinct undirected pairs, self-loops not counted."""
        return self.adjacency.nnz // 2

    @cached_property
    def arcs(self) -> sparse.csr_array:
        """True from each source to each of its distinct targets, without self-loops."""
        between = self.sources != self.targets
        ends = self.sources[between], self.targets[between]
        return sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(self.num_nodes,) * 2)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Symmetric float32 ones with sorted indices, without self-loops."""
        return (self.arcs + self.arcs.T).astype(np.float32)

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    def neighbours(self, position: int) -> np.ndarray:
        return self.adjacency.indices[self.adjacency.indptr[position] : self.adjacency.indptr[position + 1]]

    def positions(self, ids: Iterable[object]) -> np.ndarray:
        """The position of each id, in the order given."""
        wanted = [ids] if isinstance(ids, str) else [str(node) for node in ids]
        found = self.ids.get_indexer(wanted)
        if unknown := [node for node, position in zip(wanted, found, strict=True) if position < 0]:
            more = f" and {len(unknown) - 5} more" if len(unknown) > 5 else ""
            raise InputError(
                f"The graph has no node {', '.join(map(repr, unknown[:5]))}{more}. "
                f"Write each id exactly as in the graph, such as {self.ids[0]!r}."
            )
        return found

    def to_networkx(self) -> nx.Graph:
        """One edge for each edge row (a multigraph if pairs repeat), with the columns as attributes.

        Unnamed features become the node attribute `x`, and the kind of a node `bipartite`, 0 or 1.
        """
        import networkx as nx

        nodes = self.nodes.records(self.num_nodes)
        if (attributes := self._dense_attributes()) is not None:
            nodes = [node | {"x": row} for node, row in zip(nodes, attributes, strict=True)]
        if self.kinds is not None:
            nodes = [
                node | {"bipartite": int(code)} for node, code in zip(nodes, self.kinds.codes, strict=True)
            ]
        ends = np.stack([self.sources, self.targets])
        repeats = np.unique(ends if self.directed else np.sort(ends, axis=0), axis=1).size < ends.size
        network = ((nx.Graph, nx.DiGraph), (nx.MultiGraph, nx.MultiDiGraph))[repeats][self.directed]()
        network.add_nodes_from(zip(self.ids, nodes, strict=True))
        edges = self.edges.records(len(self.sources))
        network.add_edges_from(zip(self.ids[self.sources], self.ids[self.targets], edges, strict=True))
        return network

    def to_pyg(self) -> Data:
        """`x` and `edge_attr` hold the unnamed features and the number columns by name, 0 where missing.

        `y` is the first numeric label column, -1 where missing, and `node_id` the ids. Undirected edges run
        both ways.
        """
        import torch
        from torch_geometric.data import Data

        def numbers(table: Table) -> list[np.ndarray]:
            return [table.frame[name].fillna(0).to_numpy(np.float32) for name in table.columns(Role.NUMBER)]

        back = np.flatnonzero((self.sources != self.targets) & (not self.directed))
        ends = np.hstack([[self.sources, self.targets], [self.targets[back], self.sources[back]]])
        data = Data(
            edge_index=torch.from_numpy(ends).long(), num_nodes=self.num_nodes, node_id=list(self.ids)
        )
        if features := [
            part for part in (self._dense_attributes(), *numbers(self.nodes)) if part is not None
        ]:
            data.x = torch.from_numpy(np.column_stack(features))
        if columns := numbers(self.edges):
            data.edge_attr = torch.from_numpy(
                np.column_stack([np.append(part, part[back]) for part in columns])
            )
        labels = self.nodes.frame[self.nodes.columns(Role.LABEL)].select_dtypes("number")
        if labels.shape[1]:
            data.y = torch.tensor(labels.iloc[:, 0].fillna(-1).to_numpy(np.int64))
        return data

    def _dense_attributes(self) -> np.ndarray | None:
        return self.attributes.toarray() if isinstance(self.attributes, sparse.csr_array) else self.attributes
