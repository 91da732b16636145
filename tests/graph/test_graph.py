import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from arc_core.errors import InputError
from arc_core.graph import Graph, Role
from arc_core.io import labels_from, read_graph

EDGES = "from,to,amount\na,b,1.5\na,b,2\nb,a,3\nb,c,\nc,c,5\n"
NODES = "id,size,isFraud\na,30,0\nb,40,1\nc,,0\nd,60,\n"


@pytest.fixture
def graph():
    return read_graph(io.StringIO(EDGES), io.StringIO(NODES))


def test_structure_ignores_repeats_and_self_loops(graph):
    assert (graph.num_nodes, graph.num_edges, graph.arcs.nnz) == (4, 2, 3)
    assert graph.adjacency.toarray().tolist() == [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    assert graph.degrees.tolist() == [1, 2, 1, 0]
    assert graph.neighbours(1).tolist() == [0, 2]


def test_positions(graph):
    assert graph.positions(["c", "a"]).tolist() == [2, 0]
    with pytest.raises(InputError, match="no node 'z'"):
        graph.positions(["a", "z"])


def test_to_networkx_and_back(graph):
    network = graph.to_networkx()
    assert type(network) is nx.MultiDiGraph
    assert list(network.edges(data="amount")) == [
        ("a", "b", 1.5),
        ("a", "b", 2),
        ("b", "a", 3),
        ("b", "c", None),
        ("c", "c", 5),
    ]
    assert network.nodes["d"] == {"size": 60}
    back = read_graph(network)
    assert back.ids.equals(graph.ids)
    assert back.nodes.roles == {"size": Role.NUMBER, "isFraud": Role.LABEL}
    assert back.rows.frame.equals(graph.rows.frame)


def test_to_pyg_and_back(graph):
    data = graph.to_pyg()
    assert data.edge_index.tolist() == [[0, 0, 1, 1, 2], [1, 1, 0, 2, 2]]
    assert data.edge_attr.ravel().tolist() == [1.5, 2, 3, 0, 5]
    assert (data.x.ravel().tolist(), data.y.tolist()) == ([30, 40, 0, 60], [0, 1, 0, -1])
    back = read_graph(data)
    assert back.ids.equals(graph.ids)
    assert back.attributes.ravel().tolist() == [30, 40, 0, 60]
    assert labels_from(back, "label").to_dict() == {"a": False, "b": True, "c": False}


def test_an_undirected_graph_made_in_code():
    features = np.arange(1, 7, dtype=np.float32).reshape(3, 2)
    graph = Graph.of_edges(
        pd.Index(["x", "y", "z"]), np.int32([0, 1]), np.int32([1, 2]), directed=False, attributes=features
    )
    assert type(graph.to_networkx()) is nx.Graph
    assert graph.to_pyg().edge_index.tolist() == [[0, 1, 1, 2], [1, 2, 0, 1]]
    for back in (read_graph(graph.to_networkx()), read_graph(graph.to_pyg())):
        assert (back.directed, back.sources.tolist(), back.targets.tolist()) == (False, [0, 1], [1, 2])
        assert back.attributes.tolist() == features.tolist()
