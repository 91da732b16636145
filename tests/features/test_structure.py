import networkx as nx
import numpy as np
import pytest

from arc_core.features import structure
from tests.graphs import graph_of


def with_hub():
    reference = nx.gnm_random_graph(300, 900, seed=1)
    reference.add_edges_from((0, other) for other in range(1, 300, 2))
    return reference


@pytest.mark.parametrize(
    "reference",
    [nx.powerlaw_cluster_graph(200, 4, 0.7, seed=0), nx.complete_graph(12), nx.path_graph(9), with_hub()],
)
def test_structure_agrees_with_networkx(reference, monkeypatch):
    monkeypatch.setattr(structure, "WEDGES_AT_ONCE", 7)
    size = len(reference)
    graph = graph_of(reference.edges, size)
    degrees, triangles, clustering, cores, pagerank, around = (
        f.values for f in structure.structure_features(graph)
    )

    def listed(by_node):
        return [by_node[node] for node in range(size)]

    assert degrees.tolist() == listed(reference.degree)
    assert triangles.tolist() == listed(nx.triangles(reference))
    assert np.nan_to_num(clustering) == pytest.approx(listed(nx.clustering(reference)))
    assert cores.tolist() == listed(nx.core_number(reference))
    assert pagerank / size == pytest.approx(listed(nx.pagerank(reference, tol=1e-8, max_iter=500)), rel=0.02)
    assert around[1] == pytest.approx(
        np.prod([float(reference.degree[n]) for n in reference[1]]) ** (1 / degrees[1])
    )


def test_repeated_rows_and_self_loops_add_no_structure():
    graph = graph_of([(0, 1), (1, 0), (1, 2), (2, 0), (2, 2), (0, 1)], size=4)
    assert structure.count_triangles(graph.adjacency).tolist() == [1, 1, 1, 0]
    assert structure.core_numbers(graph.adjacency).tolist() == [2, 2, 2, 0]


@pytest.mark.parametrize("size", [4, 5, 6])
def test_the_truss_agrees_with_networkx(size):
    reference = nx.gnm_random_graph(60, 330, seed=0)
    reference.add_edges_from(nx.complete_graph(6).edges)
    adjacency, expected = graph_of(reference.edges, 60).adjacency, nx.triangles(nx.k_truss(reference, size))
    found = structure.truss_triangles(adjacency, structure.count_triangles(adjacency), size)
    assert found.tolist() == [expected.get(node, 0) for node in range(60)]
