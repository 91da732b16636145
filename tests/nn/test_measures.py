import numpy as np
import pytest
import torch
from scipy import sparse, stats

from arc_core.nn.affinity import affinity, sketch
from arc_core.nn.attention import NearestAttention
from arc_core.nn.discriminant import contrast, linear_discriminant, stacking_weights, standardised
from arc_core.nn.sparse import proximity, to_tensor
from arc_core.nn.tail import tail_score
from tests.graphs import graph_of, random_graph

CPU = torch.device("cpu")
EXCESS = 2.5, 20, 1.5


def test_the_tail_score_is_minus_log_of_the_mid_rank():
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(size=2000), np.full(500, -4.0)]
    expected = -np.log(stats.rankdata(-values) / (len(values) + 1))
    found = tail_score(torch.tensor(values).float(), *EXCESS).numpy()
    assert found[:2000] == pytest.approx(expected[:2000], abs=0.25)
    assert np.abs(found - expected).mean() < 0.02


def test_rounding_noise_does_not_separate_equal_nodes():
    values = torch.cat([1 + 1e-7 * torch.arange(500), torch.linspace(0, 2, 500)])
    assert np.ptp(tail_score(values, *EXCESS)[:500].numpy()) < 0.01


def test_a_far_outlier_scores_more_than_a_mere_maximum():
    bulk = torch.linspace(0, 1, 999)
    mere, far = (tail_score(torch.cat([bulk, torch.tensor([top])]), *EXCESS)[-1] for top in (1.1, 5))
    assert mere == pytest.approx(np.log(1001), abs=0.4)
    assert far > 2 * mere


@pytest.mark.parametrize("hops", [1, 2])
def test_affinity_is_the_mean_cosine_over_walks_that_end_elsewhere(hops):
    graph = random_graph()
    links = graph.adjacency.toarray()
    walks = np.linalg.matrix_power(links / links.sum(1, keepdims=True).clip(min=1), hops)
    np.fill_diagonal(walks, 0)
    directions = graph.attributes / np.linalg.norm(graph.attributes, axis=1, keepdims=True)
    found = affinity(torch.from_numpy(graph.attributes), to_tensor(graph.adjacency, CPU), hops, 5)
    assert found.cosine[:-1].numpy() == pytest.approx(
        (walks * (directions @ directions.T)).sum(1)[:-1], abs=1e-5
    )
    assert found.cosine[-1].isnan()
    assert found.homophily < 0.3  # the attributes are random


def test_the_sketch_keeps_who_shares_terms():
    terms = np.zeros((40, 4000), np.float32)
    for row in range(40):
        terms[row, row // 2 * 200 : row // 2 * 200 + 30] = 1
    hashed = sketch(sparse.csr_array(terms), 256, CPU, seed=0)
    likeness = (hashed @ hashed.T).fill_diagonal_(0)
    assert likeness.argmax(1).tolist() == [row ^ 1 for row in range(40)]


def test_nearest_attention_is_a_softmax_of_squared_distances():
    weights = NearestAttention(reach=2)(torch.tensor([[1.0, 0]]), torch.tensor([[0.0, 0], [3, 0]]))
    assert weights[0].tolist() == pytest.approx(np.exp([-0.5, -2]) / np.exp([-0.5, -2]).sum())


def test_proximity_counts_walks_to_other_marks():
    adjacency = to_tensor(graph_of([(0, 1), (1, 2), (2, 3)]).adjacency, CPU)
    found = proximity(adjacency, torch.tensor([0]))
    assert found.tolist() == pytest.approx(np.log1p(np.array([0, 0.5, 0.25, 0]) * 4 / 2))


def test_the_discriminant_finds_the_feature_that_the_marks_share_and_does_not_flatter_noise():
    features = torch.randn(30, 2000, generator=torch.Generator().manual_seed(0))
    anomalous = torch.arange(20)

    def values():
        rows = standardised(features)
        return linear_discriminant(rows, contrast(rows[:, 100:120], rows[:, :20], 10, 4), anomalous, 5)

    assert abs(values()[:20].mean()) < 0.7
    features[7, :60] += 4
    assert values()[20:60].mean() > 2


def test_a_predictor_that_the_marks_contradict_gets_no_weight():
    values = standardised(torch.randn(2, 2000, generator=torch.Generator().manual_seed(0)))
    assert stacking_weights(values, torch.tensor([-1.0, 2]), 0.3).tolist() == pytest.approx([0, 1], abs=0.01)
