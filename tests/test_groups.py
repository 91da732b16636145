import numpy as np
import pandas as pd

from arc_core import scene
from arc_core.graph import Graph
from arc_core.groups import connected_groups, surroundings
from arc_core.scene import Scene, Stage


def graph_of(pairs, size, **more):
    sources, targets = np.array(pairs, np.int32).T
    return Graph(pd.Index([f"n{node}" for node in range(size)]), sources, targets, **more)


def test_groups_are_connected_within_the_flagged_and_keep_their_order():
    graph = graph_of([(0, 1), (1, 2), (2, 3), (3, 4), (5, 6), (7, 3)], 9)
    groups = connected_groups(graph, np.array([8, 6, 2, 4, 0, 5, 1]))
    assert [group.tolist() for group in groups] == [[6, 5], [2, 0, 1]]
    assert connected_groups(graph, np.array([0, 2])) == []
    assert connected_groups(graph, np.array([], int)) == []


def test_nodes_of_one_kind_are_grouped_by_shared_partners():
    kinds = pd.Categorical.from_codes([0, 0, 0, 1, 1, 1, 1], ["user", "film"])
    graph = graph_of([(0, 3), (0, 4), (0, 5), (1, 3), (1, 4), (2, 5), (2, 6)], 7, kinds=kinds)
    assert [group.tolist() for group in connected_groups(graph, np.array([2, 1, 0]))] == [[1, 0]]


def test_a_hub_brings_in_only_its_highest_neighbours():
    graph = graph_of([(0, 1), (0, 2), *((1, leaf) for leaf in range(3, 20)), (2, 20), (20, 21)], 22)

    def around(**caps):
        return surroundings(graph, np.array([0]), np.arange(22.0), **caps).tolist()

    assert around(hops=1, per_node=3, limit=99) == [0, 2, 1]
    assert around(hops=2, per_node=3, limit=99) == [0, 2, 1, 20, 19, 18, 17]
    assert around(hops=9, per_node=3, limit=5) == [0, 2, 1, 20, 19]


def test_a_large_graph_is_drawn_in_part_and_redrawn_only_when_needed(monkeypatch):
    monkeypatch.setattr(scene, "MAX_NODES", 50)
    stage, scores = Stage(graph_of([(node, node + 1) for node in range(99)], 100)), np.zeros(100)
    first = stage.scene(np.array([10, 50]), scores)
    assert sorted(first.positions) == [8, 9, 10, 11, 12, 48, 49, 50, 51, 52]
    assert stage.scene(np.array([50, 11]), scores, selected=9) is first
    assert {79, 80, 81, 10, 50} <= set(stage.scene(np.array([10, 50]), scores, selected=80).positions)
    assert sorted(stage.scene(np.array([30]), scores).positions) == [28, 29, 30, 31, 32]


def test_a_node_keeps_its_own_links_when_others_are_left_out(monkeypatch):
    monkeypatch.setattr(scene, "MAX_LINKS", 1)
    drawn = Scene.of(graph_of([(3, 1), (1, 3), (2, 3), (3, 0), (1, 2)], 4), np.array([3, 2, 1]))
    assert (len(drawn.links), drawn.links_left_out) == (1, 3)
    assert sorted(drawn.links_of(0).tolist()) == [[0, 2], [1, 0], [2, 0]]
