import copy

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from arc_core.errors import InputError
from arc_core.graph import NOBODY, Graph, Relation, Role, Table
from arc_core.inspection.injection.inject import KINDS, PAPER_KINDS, applicable_kinds, inject
from arc_core.research.synthetic import FAMILIES


def plain(pairs, count, **fields):
    sources, targets = np.array(pairs, np.int32).reshape(-1, 2).T
    return Graph.of_edges(pd.Index(map(str, range(count))), sources, targets, **fields)


def cycle(count, **fields):
    return plain([(node, (node + 1) % count) for node in range(count)], count, **fields)


def clean(family):
    return FAMILIES[family](600, anomaly_share=0).graph


def arcs(graph):
    return set(zip(graph.sources.tolist(), graph.targets.tolist(), strict=True))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_copy_is_seeded_and_the_input_untouched(family):
    graph = clean(family)
    before = copy.deepcopy(graph)
    changed, labels = inject(graph, share=0.1)
    again, same_labels = inject(graph, share=0.1)
    for one, other in [(graph, before), (changed, again)]:
        assert np.array_equal([one.sources, one.targets], [other.sources, other.targets])
        assert one.nodes.frame.equals(other.nodes.frame)
        assert one.rows.frame.equals(other.rows.frame)
    assert labels.equals(same_labels)
    assert not labels.equals(inject(graph, share=0.1, seed=1)[1])
    assert labels.mean() == pytest.approx(0.1, abs=0.01)
    assert changed.time_column == graph.time_column


def test_cliques_have_fifteen_members():
    changed, labels = inject(cycle(3000), ["clique"], share=0.01)
    planted = nx.Graph(list(arcs(changed))).subgraph(np.flatnonzero(labels).tolist())
    assert sorted(len(clique) for clique in nx.find_cliques(planted) if len(clique) > 2) == [15, 15]


def test_a_block_is_dense_and_two_sided():
    graph = cycle(1400)
    changed, labels = inject(graph, ["dense block"], share=0.01)
    block = nx.Graph(list(arcs(changed) - arcs(graph)))
    assert set(block) == set(np.flatnonzero(labels))
    assert nx.is_bipartite(block)
    assert 25 <= block.number_of_edges() < 49


def test_fans_gain_many_neighbours():
    changed, labels = inject(cycle(2000), ["fan"], share=0.01)
    assert changed.degrees[labels].min() >= 15 > changed.degrees[~labels].max()


@pytest.mark.parametrize("family", ["payments", "reviews", "social"])
def test_rewiring_changes_neighbours_and_keeps_degrees(family):
    graph = clean(family)
    changed, labels = inject(graph, ["rewired"], share=0.1)
    assert np.array_equal(changed.degrees, graph.degrees)
    if graph.directed:
        for axis in (0, 1):
            assert np.array_equal(changed.arcs.sum(axis=axis), graph.arcs.sum(axis=axis))
    planted = np.flatnonzero(labels)
    kept = [np.isin(changed.neighbours(node), graph.neighbours(node)).mean() for node in planted]
    assert max(kept) < 1
    assert np.mean(kept) < 0.25


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_distant_features_are_far_and_borrowed_ones_keep_the_norm(form):
    values = np.random.default_rng(0).normal(size=(500, 6))
    graph = cycle(500, attributes=form(values))
    distances, norm_changes = {}, {}
    for kind in ["distant features", "borrowed features"]:
        changed, labels = inject(graph, [kind], share=0.1)
        new = sparse.csr_array(changed.attributes).toarray()
        assert np.array_equal((new != values).any(axis=1), labels)
        assert set(map(tuple, new)) <= set(map(tuple, values))
        distances[kind] = np.linalg.norm(new - values, axis=1)[labels].mean()
        norm_changes[kind] = abs(np.linalg.norm(new, axis=1) - np.linalg.norm(values, axis=1))[labels].mean()
    assert distances["distant features"] > 5 > 4 > distances["borrowed features"] > 2.5
    assert norm_changes["borrowed features"] < 0.1


def test_a_table_swaps_its_features_whole_and_keeps_other_columns():
    numbers = np.arange(100)
    frame = pd.DataFrame(
        {
            "size": numbers,
            "opened": pd.to_datetime(numbers, unit="D"),
            "note": [f"note {number}" for number in numbers],
            "empty": np.nan,
            "passport": numbers,
        }
    )
    roles = dict(zip(frame, [Role.NUMBER, Role.DATE, Role.TEXT, Role.NUMBER, Role.IDENTIFIER], strict=True))
    changed, labels = inject(cycle(100, nodes=Table(frame, roles)), ["distant features"], share=0.2)
    new = changed.nodes.frame
    assert np.array_equal(abs(new["size"] - numbers) > 35, labels)
    assert new.equals(frame.iloc[new["size"]].reset_index(drop=True).assign(passport=numbers))


def test_new_rows_copy_old_values_and_respect_two_kinds():
    graph = clean("reviews")
    changed, labels = inject(graph, share=0.2)
    assert set(labels.index) == {node for node in graph.ids if node.startswith("reviewer")}
    assert set(changed.kinds[changed.sources]) == {"reviewer"}
    assert set(changed.kinds[changed.targets]) == {"product"}
    frame = changed.rows.frame
    assert len(frame) == len(changed.sources) > len(graph.sources)
    assert frame.drop_duplicates().equals(graph.rows.frame.drop_duplicates())


def test_anomalies_are_planted_in_the_chosen_kind():
    graph = clean("reviews")
    changed, labels = inject(graph, share=0.2, among="product")
    assert set(labels.index) == {node for node in graph.ids if node.startswith("product")}
    assert labels.mean() == pytest.approx(0.2, abs=0.05)
    assert (set(changed.kinds[changed.sources]), set(changed.kinds[changed.targets])) == (
        {"reviewer"},
        {"product"},
    )
    assert labels[changed.ids[changed.targets[graph.num_rows :]]].all()


@pytest.mark.parametrize("kind", ["host", "user"])
def test_further_parties_and_blank_ends_keep_their_places(kind):
    rng = np.random.default_rng(0)
    parties = dict(zip(["from", "to", "user"], rng.integers(200, size=(3, 900), dtype=np.int32), strict=True))
    parties["user"] += 200
    parties["to"][::9] = parties["user"][::7] = NOBODY
    kinds = pd.Categorical(["host"] * 200 + ["user"] * 200)
    relations = Relation("from", "to"), Relation("user", "from")
    graph = Graph(pd.RangeIndex(400).astype(str), parties, relations, kinds=kinds)
    changed, labels = inject(graph, share=0.2, among=kind)
    assert set(kinds[graph.positions(labels.index)]) == {kind}
    for party, nodes in changed.parties.items():
        assert len(nodes) == changed.num_rows > 900
        assert set(kinds[nodes[nodes != NOBODY]]) == {"user" if party == "user" else "host"}
        assert np.array_equal(nodes[:900] == NOBODY, parties[party] == NOBODY)
    differs = (changed.adjacency != graph.adjacency).sum(axis=1) > 0
    assert differs[graph.positions(labels.index[labels])].all()


def test_new_edges_go_both_ways_where_all_old_ones_do():
    graph = cycle(200)
    both = graph.relinked(np.r_[graph.sources, graph.targets], np.r_[graph.targets, graph.sources])
    planted = arcs(inject(both, share=0.2)[0])
    assert planted == {(target, source) for source, target in planted}


def test_a_bare_edge_list_gets_no_feature_kinds():
    graph = cycle(200)
    assert applicable_kinds(graph) == ("rewired", "clique", "dense block", "fan")
    assert arcs(inject(graph, PAPER_KINDS)[0]) == arcs(inject(graph, ["clique"])[0])
    with pytest.raises(InputError, match="no node features"):
        inject(graph, ["borrowed features"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("pairs", [[], [(0, 0)], [(0, 1), (1, 2), (3, 4)], list(nx.complete_graph(5).edges)])
def test_five_nodes_give_a_real_change_or_an_error(kind, pairs):
    graph = plain(pairs, 5, attributes=np.eye(5))
    for seed in range(5):
        try:
            changed, labels = inject(graph, [kind], seed=seed)
        except InputError as error:
            assert "too small or too uniform" in str(error)
            continue
        differs = (changed.adjacency != graph.adjacency).toarray() | (changed.attributes != graph.attributes)
        assert 0 < labels.sum() < 5
        assert differs.any(axis=1)[labels].all()


@pytest.mark.parametrize("options", [{"kinds": ["ring"]}, {"kinds": []}, {"share": 0}, {"share": 0.9}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        inject(cycle(100), **options)
