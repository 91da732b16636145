"""A graph as networkx and PyG hold it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.graph.schema import Relation
from arc_core.graph.table import NOBODY, Role, Table

if TYPE_CHECKING:
    import networkx as nx
    from torch_geometric.data import Data, HeteroData


class Convertible:
    """The conversions of `Graph`, which has these fields."""

    ids: pd.Index
    bare_ids: pd.Index
    parties: Mapping[str, np.ndarray]
    relations: tuple[Relation, ...]
    directed: bool
    nodes: Table
    rows: Table
    attributes: np.ndarray | sparse.csr_array | None
    kinds: pd.Categorical | None

    def to_networkx(self) -> nx.Graph:
        """An edge for each row and relation (a multigraph if pairs repeat), with the columns as attributes.

        Unnamed features become the node attribute `x`. Of several kinds, a node has its `kind`, and of two
        also `bipartite`, 0 or 1. Of several relations, an edge has its `relation`.
        """
        import networkx as nx

        added: dict[str, Any] = {} if self.attributes is None else {"x": self._dense_attributes()}
        if self.kinds is not None:
            added["kind"] = self.kinds
            if len(self.kinds.categories) == 2:
                added["bipartite"] = self.kinds.codes.tolist()
        nodes = self.nodes.records(len(self.ids))
        for name, values in added.items():
            nodes = [{name: value} | node for node, value in zip(nodes, values, strict=True)]
        links = list(self._links())
        ends = np.hstack([ends for *_, ends in links])
        repeats = np.unique(ends if self.directed else np.sort(ends, axis=0), axis=1).size < ends.size
        network = ((nx.Graph, nx.DiGraph), (nx.MultiGraph, nx.MultiDiGraph))[repeats][self.directed]()
        network.add_nodes_from(zip(self.ids, nodes, strict=True))
        records = self.rows.records(len(self.parties[self.relations[0].source]))
        for relation, rows, (sources, targets) in links:
            named = {"relation": " to ".join(relation)} if len(links) > 1 else {}
            edges = (named | records[row] for row in rows)
            network.add_edges_from(zip(self.ids[sources], self.ids[targets], edges, strict=True))
        return network

    def to_pyg(self, hetero: bool = False) -> Data | HeteroData:
        """`x` and `edge_attr` hold the unnamed features and the number columns by name, 0 where missing.

        `y` is the first numeric label column, -1 where missing, and `node_id` the ids. Undirected edges run
        both ways. With `hetero`, each kind is a node type (a lone one is "node") with bare ids, and each
        relation an edge type, such as ("user", "userId_to_movieId", "movie").
        """
        import torch
        from torch_geometric.data import Data, HeteroData

        def edges(rows: np.ndarray, ends: np.ndarray) -> dict[str, torch.Tensor]:
            found = {"edge_index": torch.from_numpy(ends).long()}
            return found | (
                {"edge_attr": torch.from_numpy(np.column_stack(numbers)[rows])} if numbers else {}
            )

        numbers, links = _numbers(self.rows), list(self._links(both_ways=not self.directed))
        nodes = {name: torch.tensor(values) for name, values in self._node_arrays().items()}
        if not hetero:
            joined = edges(np.hstack([link[1] for link in links]), np.hstack([link[2] for link in links]))
            return Data(**nodes, **joined, num_nodes=len(self.ids), node_id=list(self.ids))
        kinds = pd.Categorical(["node"] * len(self.ids)) if self.kinds is None else self.kinds
        data, within = HeteroData(), np.empty(len(self.ids), np.int64)
        for kind in kinds.categories:
            own = np.flatnonzero(kinds == kind)
            within[own] = np.arange(len(own))
            data[kind].update({name: values[own] for name, values in nodes.items()})
            data[kind].update({"num_nodes": len(own), "node_id": list(self.bare_ids[own])})
        for relation, rows, ends in links:
            for one, other in np.unique(kinds.codes[ends], axis=1).T:
                own = ((one, other) == kinds.codes[ends].T).all(1)
                name = kinds.categories[one], "_to_".join(relation), kinds.categories[other]
                data[name].update(edges(rows[own], within[ends[:, own]]))
        return data

    def _links(self, both_ways: bool = False) -> Iterator[tuple[Relation, np.ndarray, np.ndarray]]:
        """Each relation, the rows that have both its ends, and those ends."""
        for relation in self.relations:
            ends = np.stack([self.parties[party] for party in relation])
            rows = np.flatnonzero((ends != NOBODY).all(0))
            back = rows[(ends[0, rows] != ends[1, rows]) & both_ways]
            yield relation, np.append(rows, back), np.hstack([ends[:, rows], ends[::-1, back]])

    def _node_arrays(self) -> dict[str, np.ndarray]:
        features = ([] if self.attributes is None else [self._dense_attributes()]) + _numbers(self.nodes)
        arrays = {"x": np.column_stack(features)} if features else {}
        labels = self.nodes.frame[self.nodes.columns(Role.LABEL)].select_dtypes("number")
        return arrays | ({"y": labels.iloc[:, 0].fillna(-1).to_numpy(np.int64)} if labels.shape[1] else {})

    def _dense_attributes(self) -> np.ndarray:
        return np.asarray(self.attributes.toarray() if sparse.issparse(self.attributes) else self.attributes)  # type: ignore[union-attr]


def _numbers(table: Table) -> list[np.ndarray]:
    return [table.frame[name].fillna(0).to_numpy(np.float32) for name in table.columns(Role.NUMBER)]
