"""PyG's `Data` and `HeteroData`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph.matching import Matching
from arc_core.graph.schema import Kind, Party, Relation, Schema
from arc_core.io.sources.matrices import as_attributes
from arc_core.io.sources.networks import graph_table
from arc_core.io.sources.table import RawTable, unique_names

_NAME = "the PyG Data"


def from_pyg(data: Any) -> RawTable:
    """Each edge is a row. Of several edge types, each has its own two parties, blank in the others' rows."""
    if not (links := [store for store in data.edge_stores if store.get("edge_index") is not None]):
        raise InputError(f"{_NAME} has no edge_index. Give a Data or HeteroData with one.")
    types = [getattr(store, "_key", None) or (None, "", None) for store in links]
    stores = {getattr(store, "_key", None): store for store in data.node_stores}
    stores = {
        kind: stores.get(kind) for kind in [types[0][0], *stores, *(end for t in types for end in t[::2])]
    }
    if lacking := [kind for kind, store in stores.items() if store is None or store.num_nodes is None]:
        raise InputError(f"{_NAME} does not say how many nodes of type {lacking[0]!r} it has. Set num_nodes.")
    nodes = {kind: _nodes(store) for kind, store in stores.items()}
    ends = [
        f"{relation} {end}" if len(types) > 1 else end
        for _, relation, _ in types
        for end in ("source", "target")
    ]
    columns = iter(unique_names(ends))
    relations = [Relation(next(columns), next(columns)) for _ in types]
    edges = [
        _edges(store, {party: nodes[kind]["id"] for party, kind in zip(relation, kinds[::2], strict=True)})
        for store, relation, kinds in zip(links, relations, types, strict=True)
    ]
    names = {kind: str(kind) if len(stores) > 1 else "" for kind in stores}
    listed = [
        frame.assign(id=f"{kind}:" + frame["id"].astype(str)) if names[kind] else frame
        for kind, frame in nodes.items()
    ]
    table = graph_table(
        _NAME, pd.concat(edges, ignore_index=True), pd.concat(listed, ignore_index=True), None
    )
    parties = [
        Party(party, names[kind])
        for t, pair in zip(types, relations, strict=True)
        for party, kind in zip(pair, t[::2], strict=True)
    ]
    stated = Schema(
        tuple(parties), tuple(Kind(name, Matching.EXACT) for name in names.values()), tuple(relations)
    )
    return replace(table, stated=stated, attributes=_attributes([*stores.values()]))


def _values(store: Any, key: str) -> np.ndarray:
    return store[key].detach().cpu().to_dense().numpy()


def _nodes(store: Any) -> pd.DataFrame:
    nodes = pd.DataFrame({"id": np.asarray(store.get("node_id", np.arange(store.num_nodes)))})
    if "y" in store and store.y.numel() == len(nodes):
        nodes["label"] = _values(store, "y").ravel()
    return nodes


def _edges(store: Any, ids: dict[str, pd.Series]) -> pd.DataFrame:
    edges = pd.DataFrame()
    for ends, (party, known) in zip(_values(store, "edge_index"), ids.items(), strict=True):
        if ends.size and not 0 <= ends.min() <= ends.max() < len(known):
            raise InputError(
                f"The edge_index of {_NAME} names nodes beyond its {len(known):,}. Correct it or num_nodes."
            )
        edges[party] = known.array[ends]
    for key in ("edge_weight", "edge_attr", "edge_type", "edge_time"):
        if key in store and len(edges):
            columns = _values(store, key).reshape(len(edges), -1).T
            for i, column in enumerate(columns, 1):
                edges[key if len(columns) == 1 else f"{key} {i}"] = column
    return edges


def _attributes(stores: list[Any]) -> np.ndarray | sparse.csr_array | None:
    """Each node type's features in columns of its own."""
    if not any("x" in store for store in stores):
        return None
    blocks = [
        as_attributes(f"x of {_NAME}", _values(store, "x").reshape(len(store.x), -1), store.num_nodes)
        if "x" in store
        else np.empty((store.num_nodes, 0), np.float32)
        for store in stores
    ]
    return (
        blocks[0]
        if len(blocks) == 1
        else sparse.csr_array(sparse.block_diag([*map(sparse.coo_array, blocks)]))
    )
