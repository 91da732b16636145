import numpy as np
import pytest

from arc_core import ARCPlus
from arc_core.detectors.cut import descending, outlier_cut
from arc_core.research.synthetic import FAMILIES


def test_ties_keep_the_graphs_order():
    values = np.random.default_rng(0).integers(5, size=500).astype(float)
    assert descending(values).tolist() == np.argsort(-values, kind="stable").tolist()


@pytest.mark.parametrize("planted", [1, 60, 150])
def test_the_cut_finds_a_group_that_stands_apart(planted):
    rng = np.random.default_rng(0)
    scores = np.r_[rng.normal(9, 0.5, planted), rng.normal(size=3000)]
    flagged = scores > outlier_cut(scores)
    assert flagged[:planted].all()
    assert flagged[planted:].mean() < 0.02


def test_equal_scores_flag_nothing():
    assert outlier_cut(np.ones(50)) == 1


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [100, 101])
def test_at_most_one_in_a_hundred_is_flagged_without_anomalies(family, seed):
    graph = FAMILIES[family](3000, anomaly_share=0, seed=seed).graph
    assert len(ARCPlus().fit(graph).score().flagged()) <= 30


def test_a_small_graph_can_have_one_flag():
    scores = np.r_[np.linspace(0, 1, 30), 2]
    assert np.flatnonzero(scores > outlier_cut(scores)).tolist() == [30]
