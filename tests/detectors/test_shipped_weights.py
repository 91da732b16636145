"""Guards the shipped weights, and the features under them.

After training again, `python -m tests.detectors.test_shipped_weights` rewrites the stored predictions.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from arc_core import ARC, ARCPlus
from arc_core.cases.samples import GRAPH_SAMPLES
from arc_core.detectors import make_detector
from arc_core.inspection.trials import draw_marks
from arc_core.io import read_labelled
from arc_core.research.evaluation.measure import evaluate
from arc_core.research.evaluation.tables import GROUPS

STORED = Path(__file__).with_name("stored_predictions.json")


def predict(method, sample):
    graph, labels = read_labelled(GRAPH_SAMPLES[sample].edges.parent)
    scores = make_detector(method, device="cpu").fit(graph).score(*draw_marks(labels, 10, 0, seed=0)).scores
    return scores.sort_index().iloc[::60].round(4).to_dict()


@pytest.mark.parametrize("method", ["arc", "arc+"])
@pytest.mark.parametrize("sample", GRAPH_SAMPLES)
def test_predictions_are_as_stored(method, sample):
    assert predict(method, sample) == pytest.approx(json.loads(STORED.read_text())[method][sample], rel=0.01)


@pytest.fixture(scope="module")
def figures(shared):
    found = evaluate(shared / "graphs/dev", ["arc", "arc+"], ["10+0", "10+5", "80+20"])
    return found.groupby(["method", "setting", "metric", "graph"])["value"].mean()


@pytest.mark.shared
@pytest.mark.parametrize(
    ("method", "setting", "metric", "graphs", "floor"),
    [
        ("arc", "10+0", "AUROC", GROUPS["paper graphs"], 77.3),
        ("arc", "10+0", "AUPRC", GROUPS["paper graphs"], 30.4),
        ("arc+", "10+0", "AUROC", GROUPS["paper graphs"], 85),
        ("arc+", "10+0", "AUPRC", GROUPS["paper graphs"], 46),
        ("arc+", "10+0", "AUROC", GROUPS["field graphs"], 72),
        ("arc+", "10+0", "AUROC", ["pages_camouflaged"], 90),
        ("arc+", "10+5", "AUROC", GROUPS["field graphs"], 80),
        ("arc+", "80+20", "AUROC", GROUPS["field graphs"], 85),
    ],
)
def test_accuracy_floors(figures, method, setting, metric, graphs, floor):
    assert figures[method, setting, metric][graphs].mean() >= floor


@pytest.mark.shared
def test_verdicts_do_no_harm(figures):
    assert (figures["arc+", "10+5", "AUROC"] - figures["arc+", "10+0", "AUROC"]).min() > -1


@pytest.mark.shared
def test_attention_carries_information(shared):
    tops = []
    for name in GROUPS["paper graphs"]:
        graph, labels = read_labelled(shared / f"graphs/dev/{name}.mat")
        detector = ARC().fit(graph)
        for seed in range(10):
            normal, _ = draw_marks(labels, 10, 0, seed)
            tops.append(detector.score(normal).attention(graph.ids.drop(normal)).max(axis=1).mean())
    assert np.mean(tops) >= 0.18


@pytest.mark.shared
def test_the_automatic_cut_spares_clean_graphs_and_finds_injected_anomalies(shared):
    for path in (shared / "graphs/train").glob("*_clean.mat"):
        graph, _ = read_labelled(path)
        assert len(ARCPlus().fit(graph).score().flagged()) <= 0.02 * graph.num_nodes
    for name in ("cora", "citeseer"):
        graph, labels = read_labelled(shared / f"graphs/dev/{name}.mat")
        flagged = ARCPlus().fit(graph).score(*draw_marks(labels, 10, 0, seed=0)).flagged()
        assert labels[flagged.index].sum() >= labels.sum() / 2


if __name__ == "__main__":
    stored = {
        method: {sample: predict(method, sample) for sample in GRAPH_SAMPLES} for method in ("arc", "arc+")
    }
    STORED.write_text(json.dumps(stored, indent=1) + "\n")
