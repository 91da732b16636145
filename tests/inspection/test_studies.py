from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import arc_core
from arc_core.graph import Graph, Role, Table
from arc_core.inspection.studies import FIFTHS, accuracy_by_context_size, accuracy_by_smoothness
from arc_core.inspection.trials import draw_marks, scorer, trials

IDS = pd.RangeIndex(300).astype(str)
LABELS = pd.Series(np.arange(300) % 20 == 0, IDS)
RING = Graph.of_edges(IDS, np.arange(300, dtype=np.int32), (np.arange(300, dtype=np.int32) + 1) % 300)


def waves():
    """Fifteen columns, each rougher than the last. Only the three roughest show the anomalies."""
    values = np.sin(2 * np.pi * np.outer(np.arange(300), np.arange(1, 16)) / 300)
    values += 0.1 * np.sin(2 * np.pi * np.arange(300) / 300 + 1)[:, None] ** 2  # PCA's signs need some skew
    values[LABELS, -3:] = 3
    return values


def with_columns(values):
    frame = pd.DataFrame(values).add_prefix("x")
    return replace(RING, nodes=Table(frame, dict.fromkeys(frame, Role.NUMBER)))


def test_each_context_size_is_drawn_and_left_out_of_the_metrics():
    sizes = []

    def score(normal, anomalous):
        sizes.append((len(normal), len(anomalous)))
        return LABELS + 2 * IDS.isin(normal)  # perfect, if the marks do not count

    found = accuracy_by_context_size(score, LABELS, sizes=(2, 50, 285), seeds=range(2))
    assert sizes == [(2, 0), (2, 0), (50, 0), (50, 0)]
    np.testing.assert_allclose(found, [[2, 100, 100]] * 2 + [[50, 100, 100]] * 2)


def test_a_fifth_scores_as_arc_does_on_those_columns_alone():
    found = accuracy_by_smoothness(arc_core.ARC().fit(with_columns(waves())).profile, LABELS, seeds=[0])
    assert found["fifth"].tolist() == list(FIFTHS)
    for row, columns in ((0, slice(12, 15)), (4, slice(0, 3))):
        alone = arc_core.ARC().fit(with_columns(waves()[:, columns]))
        expected = trials(scorer(alone), LABELS, [draw_marks(LABELS, 10, 0, 0)])
        assert found["auroc"][row] == pytest.approx(expected["auroc"][0], abs=0.5)
    assert found["auroc"][0] > 95 > 70 > found["auroc"][4]


def test_sparse_attributes_are_split_too():
    regions = np.arange(300)[:, None] // 3 == np.arange(100)
    words = np.c_[regions, np.tile(LABELS.to_numpy()[:, None], 25), np.zeros((300, 200))]
    graph = replace(RING, attributes=sparse.csr_array(words.astype(np.float32)))
    found = accuracy_by_smoothness(arc_core.ARC().fit(graph).profile, LABELS, seeds=[0])
    assert found["auroc"][0] == pytest.approx(100)
    assert found["auroc"][1:].max() < 70


def test_too_few_features_cannot_be_split():
    with pytest.raises(arc_core.InputError, match="this graph has 3"):
        accuracy_by_smoothness(arc_core.ARC().fit(with_columns(waves()[:, :3])).profile, LABELS)
