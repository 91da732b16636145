import numpy as np
import pandas as pd
import pytest
import torch
from scipy.io import savemat

from arc_core import ARCPlus
from arc_core.nn.network import Architecture, ARCNetwork
from arc_core.research.training import corpus, fusion
from arc_core.research.training.pretrain import pretrain
from tests.graphs import random_graph


def test_pretraining_is_seeded_and_writes_weights_that_load(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "GENERATED_PER_FAMILY", 1)
    monkeypatch.setattr(fusion, "STEPS", 3)
    graph = random_graph(300)
    savemat(
        tmp_path / "clean.mat",
        {"Network": graph.adjacency, "Attributes": graph.attributes, "Label": np.zeros(300)},
    )
    steps = []
    for name in "ab":
        record = pretrain(
            tmp_path, tmp_path / name, epochs=2, generated_size=200, device="cpu", progress=steps.append
        )
    first, second = (ARCPlus(weights=tmp_path / name).network.checksum for name in "ab")
    assert first == second != ARCNetwork(Architecture()).checksum
    assert "injected: clean" in record["fusion"]["by_family"]
    assert sum(step.loss is not None for step in steps) == 4


def test_sources_and_families_weigh_equally():
    names = [("given", "a"), ("given", "a"), ("given", "b"), ("generated", "c")]
    weights = corpus.balance([corpus.Dataset(*name, None, None) for name in names])
    assert weights.tolist() == pytest.approx([1 / 8, 1 / 8, 1 / 4, 1 / 2])


def test_the_fusion_learns_which_signal_tells():
    labels = pd.Series(np.arange(500) < 50)
    tails = torch.rand(2, 500, 5, generator=torch.Generator().manual_seed(0))
    tails[:, :50, 3] += 0.7
    episodes = fusion.Episodes(
        corpus.Dataset("given", "a", None, labels), [[], []], tails, dict.fromkeys("edcba", 1.0)
    )
    trained = fusion.fit_fusion([episodes], seed=0)
    assert max(trained.log_weights, key=trained.log_weights.get) == "b"
    assert episodes.accuracy(trained)[0] > episodes.accuracy(fusion.Fusion())[0] + 10
