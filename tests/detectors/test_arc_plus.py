import numpy as np
import pytest

from arc_core import ARCPlus
from arc_core.inspection.trials import accuracy, draw_marks, scorer, trials
from arc_core.research.synthetic import FAMILIES
from tests.graphs import graph_of


@pytest.fixture(scope="module")
def payments():
    made = FAMILIES["payments"](3000, seed=50)
    return ARCPlus().fit(made.graph), made.labels


def test_verdicts_improve_the_ranking(payments):
    detector, labels = payments
    budgets = [(10, 0), (10, 5), (80, 20)]
    draws = [[draw_marks(labels, *budget, seed) for seed in range(4)] for budget in budgets]
    none, few, many = (trials(scorer(detector), labels, each)["auroc"].mean() for each in draws)
    assert 70 < none < few < many


@pytest.mark.parametrize("count", [1, 1000])
def test_one_mark_works_and_so_do_a_thousand(payments, count):
    detector, labels = payments
    normal, _ = draw_marks(labels, count, 0, seed=0)
    assert accuracy(detector.score(normal).scores, labels, normal).auroc > 70


def test_the_parts_add_up_to_the_score(payments):
    detector, labels = payments
    result = detector.score(*draw_marks(labels, 10, 3, seed=0))
    assert sum(result.evidence.values()) == pytest.approx(result.values, rel=1e-4)


def test_a_normal_mark_that_looks_anomalous_is_pointed_out(payments):
    detector, labels = payments
    start = detector.score()
    mistake = start.scores[labels].idxmax()
    assert detector.score([*start.percentiles.nsmallest(1500).index[::150], mistake]).doubtful == [mistake]


def test_marking_a_kind_of_oddity_normal_lowers_its_like():
    rng = np.random.default_rng(0)
    attributes = rng.normal(size=(1000, 8)).astype(np.float32)
    attributes[:20, :4] += 8
    detector = ARCPlus().fit(
        graph_of(rng.integers(1000, size=(4000, 2)), 1000, attributes=attributes, directed=False)
    )
    before, after = (
        detector.score([*range(500, 510), *extra]).values[5:20].mean() for extra in ([], range(5))
    )
    assert after < 0.8 * before


def test_one_wild_value_is_flagged_among_many_ordinary_columns():
    graph = FAMILIES["social"](2000, anomaly_share=0, seed=50).graph
    graph.nodes.frame.loc[77, "photos"] = 10_000_000
    assert graph.ids[77] in ARCPlus().fit(graph).score().flagged().index
