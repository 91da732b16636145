"""Conversions of graphs with several kinds and relations."""

import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import HeteroData

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Relation
from arc_core.io import read_graph
from tests.graphs import graph_of, table

LOGONS = Graph(
    pd.Index(["host:1", "host:2", "host:3", "user:1", "user:ada"]),
    {"from": np.int32([0, 0, 1]), "to": np.int32([1, NOBODY, 2]), "user": np.int32([3, 4, NOBODY])},
    (Relation("from", "to"), Relation("user", "from")),
    nodes=table({"size": [1, 2, 3, 4, 5]}),
    rows=table({"bytes": [10, 20, 30]}),
    kinds=pd.Categorical(["host"] * 3 + ["user"] * 2),
    prefixed=True,
)


def links(graph):
    return sorted(
        (graph.ids[one], graph.ids[other]) for one, other in zip(*graph.arcs.nonzero(), strict=True)
    )


def test_networkx_gets_every_relation_and_no_blank():
    network = LOGONS.to_networkx()
    assert sorted(network.edges) == links(LOGONS)
    assert network.edges["user:ada", "host:1"] == {"relation": "user to from", "bytes": 20}
    assert network.nodes["user:1"] == {"kind": "user", "bipartite": 1, "size": 4}


def test_data_gets_every_relation_and_no_blank():
    data = LOGONS.to_pyg()
    assert data.edge_index.tolist() == [[0, 1, 3, 4], [1, 2, 0, 0]]
    assert data.edge_attr.ravel().tolist() == [10, 30, 10, 20]


def test_hetero_data_and_back():
    data = LOGONS.to_pyg(hetero=True)
    assert data.validate()
    assert (data["user"].node_id, data["user"].x.ravel().tolist()) == (["1", "ada"], [4, 5])
    assert data["host", "from_to_to", "host"].edge_index.tolist() == [[0, 1], [1, 2]]
    assert data["user", "user_to_from", "host"].edge_index.tolist() == [[0, 1], [0, 0]]
    back = read_graph(data)
    assert (back.ids.tolist(), list(back.kinds), links(back)) == (
        [*LOGONS.ids],
        [*LOGONS.kinds],
        links(LOGONS),
    )
    assert back.attributes.toarray().tolist() == [[1, 0], [2, 0], [3, 0], [0, 4], [0, 5]]
    assert back.rows.frame["edge_attr"].tolist() == [10, 30, 10, 20]
    assert read_graph(data, schema=back.schema).ids.equals(back.ids)


def test_a_lone_kind_is_one_node_type():
    back = read_graph(graph_of([(0, 1), (1, 2)]).to_pyg(hetero=True))
    assert (links(back), back.kinds) == ([("0", "1"), ("1", "2")], None)


def test_hetero_data_made_by_hand():
    data = HeteroData()
    data["shop"].x, data["user"].num_nodes, data["unused"].num_nodes = torch.ones(2, 1), 3, 1
    data["user", "buys", "shop"].edge_index = torch.tensor([[0, 2], [1, 1]])
    graph = read_graph(data)
    assert links(graph) == [("user:0", "shop:1"), ("user:2", "shop:1")]
    assert list(graph.kinds.categories) == ["user", "shop", "unused"]
    assert graph.attributes.toarray().ravel().tolist() == [0, 0, 0, 1, 1, 0]
    data["user", "buys", "shop"].edge_index = torch.tensor([[0], [2]])
    with pytest.raises(InputError, match="beyond its 2"):
        read_graph(data)
