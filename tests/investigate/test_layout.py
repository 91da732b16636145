import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree

from arc_core.investigate.layout import lay_out


def points_of(graph):
    return lay_out(nx.to_scipy_sparse_array(graph, dtype=np.float32, format="csr"))


SHAPES = {
    "one edge": nx.path_graph(2),
    "no edges": nx.empty_graph(200),
    "long path": nx.path_graph(300),
    "hub": nx.star_graph(2000),
    "small clique": nx.complete_graph(40),
    "large clique": nx.complete_graph(120),
    "forest of stars": nx.disjoint_union_all(nx.star_graph(size % 30) for size in range(300)),
    "scale-free": nx.barabasi_albert_graph(1500, 2, seed=0),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_node_has_room_to_be_clicked(shape):
    points = points_of(SHAPES[shape])
    assert KDTree(points).query(points, 2)[0][:, 1].min() > 0.7
    assert np.ptp(points, axis=0).max() < 5 * np.sqrt(len(points))


def test_communities_stay_together():
    points = points_of(nx.planted_partition_graph(6, 100, 0.08, 0.001, seed=0))
    community = np.arange(600) // 100
    nearest = KDTree(points).query(points, 2)[1][:, 1]
    assert (community[nearest] == community).mean() > 0.9


def test_components_do_not_overlap():
    sizes = [30, 12, 12, 5, 5, 5, 3, 3]
    points = points_of(nx.disjoint_union_all(map(nx.cycle_graph, sizes)))
    rings = np.split(points, np.cumsum(sizes)[:-1])
    centres = np.array([ring.mean(axis=0) for ring in rings])
    radii = np.array([np.linalg.norm(ring - ring.mean(axis=0), axis=1).max() for ring in rings])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii[:, None] - radii
    assert gaps[np.triu_indices(len(sizes), 1)].min() > 0


def test_a_ring_is_drawn_as_a_ring():
    reach = np.linalg.norm(points_of(nx.cycle_graph(9)), axis=1)
    assert reach == pytest.approx(reach.mean(), rel=0.05)


def test_a_graph_is_always_drawn_the_same():
    assert np.array_equal(points_of(SHAPES["scale-free"]), points_of(SHAPES["scale-free"]))
