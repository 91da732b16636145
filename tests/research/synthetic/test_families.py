import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from arc_core.errors import InputError
from arc_core.research.synthetic import FAMILIES, TYPOLOGIES
from arc_core.research.synthetic.teams import Teams

each_family = pytest.mark.parametrize("family", FAMILIES)


def rows(generated):
    graph = generated.graph
    return graph.rows.frame.assign(source=graph.ids[graph.sources], target=graph.ids[graph.targets])


@each_family
def test_the_seed_decides_everything(family):
    one, again, other = (FAMILIES[family](300, seed=seed) for seed in (1, 1, 2))
    assert rows(one).equals(rows(again))
    assert one.graph.nodes.frame.equals(again.graph.nodes.frame)
    assert one.typologies.equals(again.typologies)
    assert not rows(one).equals(rows(other))


@each_family
@pytest.mark.parametrize(("count", "share"), [(50, 0), (50, 0.02), (50, 0.3), (400, 0.03)])
def test_every_size_gives_the_asked_graph(family, count, share):
    for seed in range(5):
        generated = FAMILIES[family](count, share, seed)
        graph, labels = generated.graph, generated.labels
        assert graph.ids.nunique() == count
        assert graph.degrees.min() > 0
        assert labels.sum() == round(share * len(labels))
        assert labels.index.equals(graph.ids[: len(labels)])
        assert not graph.rows.frame.isna().any(axis=None)


@each_family
def test_typologies_share_the_anomalies_evenly(family):
    counts = FAMILIES[family](2000).typologies.value_counts().drop("")
    assert set(counts.index) == set(TYPOLOGIES[family])
    assert counts.max() - counts.min() <= 1


@each_family
def test_neither_position_nor_degree_gives_the_fraud_away(family):
    by_position, by_degree = [], []
    for seed in range(5):
        generated = FAMILIES[family](2000, seed=seed)
        positions = np.arange(len(generated.labels))
        by_position.append(roc_auc_score(generated.labels, positions))
        by_degree.append(roc_auc_score(generated.labels, generated.graph.degrees[positions]))
    assert np.mean(by_position) == pytest.approx(0.5, abs=0.06)
    assert 0.2 < np.mean(by_degree) < 0.85


@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "reviews"])
def test_clean_graphs_have_hubs_and_triangles(family):
    graph = FAMILIES[family](2000, 0).graph
    network = nx.from_scipy_sparse_array(graph.adjacency)
    assert graph.degrees.max() > 5 * np.median(graph.degrees)
    assert nx.average_clustering(network) > 10 * nx.density(network)


def test_ring_members_lie_on_cycles():
    generated = FAMILIES["payments"](1000, typologies=["laundering ring"])
    members = set(generated.labels.index[generated.labels])
    among = nx.from_pandas_edgelist(rows(generated), create_using=nx.DiGraph).subgraph(members)
    cycles = list(nx.simple_cycles(among))
    assert set().union(*cycles) == members
    assert min(map(len, cycles)) >= 4


def test_reviews_run_from_reviewers_to_products_in_time_order():
    generated = FAMILIES["reviews"](500)
    graph = generated.graph
    assert list(graph.kinds.categories) == ["reviewer", "product"]
    assert set(graph.ids[graph.sources]) == set(generated.labels.index)
    assert set(graph.kinds[graph.targets]) == {"product"}
    assert set(graph.rows.frame["rating"]) == {1, 2, 3, 4, 5}
    assert graph.rows.frame[graph.time_column].is_monotonic_increasing


def test_scammers_are_rated_badly():
    generated = FAMILIES["trust"](1000, typologies=["scammer"])
    worst = rows(generated).groupby("target")["rating"].min().reindex(generated.labels.index)
    assert (worst[generated.labels] < 0).all()
    assert (worst[~generated.labels] < 0).mean() < 0.4


def test_teams_know_their_pairs_and_cycles():
    rng = np.random.default_rng(0)
    teams = Teams.split(np.arange(10, 17), 3, 3, rng)
    assert teams.following.tolist() == [11, 12, 10, 14, 15, 16, 13]
    pairs = pd.DataFrame(np.sort(teams.pairs(1, rng), axis=0).T).sort_values([0, 1]).to_numpy().tolist()
    assert pairs == [[10, 11], [10, 12], [11, 12], [13, 14], [13, 15], [13, 16], [14, 15], [14, 16], [15, 16]]


@pytest.mark.parametrize("options", [{"num_nodes": 5}, {"anomaly_share": 0.9}, {"typologies": ["piracy"]}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        FAMILIES["calls"](**options)
