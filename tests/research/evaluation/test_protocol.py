import numpy as np
import pandas as pd
import pytest

from arc_core import InputError
from arc_core.inspection.trials import accuracy, draw_marks, trials
from arc_core.research.evaluation import protocol
from arc_core.research.evaluation.baselines import degree_and_norm, rf_graph
from arc_core.research.evaluation.tables import tables
from tests.graphs import graph_of

LABELS = pd.Series(np.arange(300) % 10 == 0, [str(node) for node in range(300)])


def test_accuracy_leaves_marked_and_unlabelled_nodes_out():
    scores = pd.Series([9, 8, 4, 3, 2, 1], list("mxabcd"))
    labels = pd.Series([False, True, False, True, False], list("mabcd"))
    assert accuracy(scores, labels, ["m"]) == pytest.approx((75, 100 * (1 + 2 / 3) / 2))


def test_marks_are_drawn_by_one_generator_normal_first():
    rng = np.random.default_rng(3)
    expected = [
        rng.choice(LABELS.index[odd == LABELS], count, replace=False).tolist()
        for odd, count in [(False, 10), (True, 5)]
    ]
    assert list(draw_marks(LABELS, 10, 5, seed=3)) == expected
    with pytest.raises(InputError, match="30 labelled anomalous"):
        draw_marks(LABELS, 10, 30, seed=0)


def test_imperfect_marks():
    assert LABELS[protocol.draw_with_mistake(LABELS, 0)[0]].tolist() == [False] * 9 + [True]
    near, _ = protocol.draw_from_neighbourhood(graph_of((node, node + 1) for node in range(299)), LABELS, 0)
    assert len(near) == 10
    assert np.ptp([int(node) for node in near]) <= 11


@pytest.mark.parametrize(("sign", "found"), [(1, 30), (-1, 0)])
def test_the_review_loop_counts_anomalies(sign, found):
    assert protocol.review_loop(lambda normal, odd: sign * LABELS.astype(float), LABELS, 0) == found


def test_baselines():
    graph = graph_of([(0, 1), (0, 2), (0, 3), (1, 2)], attributes=np.float32([[1], [2], [3], [9]]))
    assert degree_and_norm(graph)([], []).tolist() == [4, 2.5, 3, 4]
    ring = graph_of([(node, (node + 1) % 300) for node in range(300)], nodes={"x": LABELS.to_numpy(float)})
    assert trials(rf_graph(ring), LABELS, [draw_marks(LABELS, 10, 5, 0)])["auroc"][0] == 100


def test_tables_give_the_mean_and_spread():
    rows = [
        ("arc", graph, "10+0", draw, "AUROC", value)
        for graph, draw, value in [("a", 0, 60), ("a", 1, 80), ("b", 0, 90), ("b", 1, 90)]
    ]
    figures = pd.DataFrame(rows, columns=["method", "graph", "setting", "draw", "metric", "value"])
    assert tables(figures)["ARC: AUROC"]["10+0"].to_dict() == {
        "a": "70.0 ± 10.0",
        "b": "90.0 ± 0.0",
        "mean of all graphs": "80.0 ± 5.0",
    }
