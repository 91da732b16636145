import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from arc_core.graph import Graph
from arc_core.investigate import scene
from arc_core.investigate.groups import connected_groups, surroundings, with_shared_partners
from arc_core.investigate.scene import Scene, Stage
from tests.tables import graph_from


def graph_of(pairs, size, **more):
    sources, targets = np.array(pairs, np.int32).T
    return Graph.of_edges(pd.Index([f"n{node}" for node in range(size)]), sources, targets, **more)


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
    assert with_shared_partners(graph, np.array([1, 0]), limit=9).tolist() == [1, 0, 3, 4]


def test_rings_that_hubs_join_into_one_mass_are_told_apart():
    rings = np.arange(72).reshape(12, 6)
    pairs = [(node, ring[(at + 1) % 6]) for ring in rings for at, node in enumerate(ring)]
    pairs += [(hub, ring[place]) for hub, place in [(72, 0), (73, 3)] for ring in rings]
    pairs += [(72, 73), *((hub, leaf) for hub in (72, 73) for leaf in range(74, 84))]
    groups = connected_groups(graph_of(pairs, 84), np.arange(84))
    assert [group.tolist() for group in groups] == [*rings.tolist(), list(range(72, 84))]


def test_a_large_clique_and_a_large_fan_each_stay_whole():
    clique = [(first, second) for first in range(50) for second in range(first)]
    fan = [(50, leaf) for leaf in range(51, 110)]
    groups = connected_groups(graph_of([*clique, *fan, (0, 50)], 110), np.arange(110))
    assert [group.tolist() for group in groups] == [list(range(50)), list(range(50, 110))]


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


def test_a_node_at_the_rim_gets_its_neighbours_and_nothing_moves(monkeypatch):
    monkeypatch.setattr(scene, "MAX_GUESTS", 5)
    graph = graph_of([(0, 1), *((1, leaf) for leaf in range(2, 9))], 9)
    part = Scene.of(graph, np.array([0, 1]))
    grown = part.with_neighbours(1, np.arange(9.0))
    assert grown.positions.tolist() == [0, 1, 8, 7, 6, 5, 4]
    assert np.array_equal(grown.points[:2], part.points)
    assert (len(grown.links_of(1)), pdist(grown.points).min() >= 0.9) == (6, True)
    assert part.with_neighbours(0, np.arange(9.0)) is part


def test_accounts_are_tied_by_an_identifier_that_few_others_have():
    accounts = [f"a{number}" for number in range(12)]
    cards = ["card"] * 3 + [f"card{number}" for number in range(9)]
    frame = pd.DataFrame({"account": accounts, "card": cards, "town": [*"xyz", *["city"] * 9]})
    parties = tuple(frame)
    graph = graph_from(frame, parties, parties, identifier_kinds=frozenset(parties[1:]))
    groups = connected_groups(graph, graph.positions(accounts[:5]))
    assert [graph.ids[group].tolist() for group in groups] == [accounts[:3]]
