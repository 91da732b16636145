"""ARC against a plain float64 transcription of the paper, with the departures listed in the model card."""

import numpy as np
import pytest
import torch
from scipy.special import softmax

from arc_core import ARC
from arc_core.nn import chunks
from arc_core.nn.alignment import project
from arc_core.nn.attention import cosine_margin_loss
from tests.graphs import graph_of, random_graph


def oracle(projected, links, weights, context):
    scaled = (projected - projected.min(0)) / np.ptp(projected, axis=0)
    i, j = np.nonzero(links)
    smoothness = -((scaled[i] - scaled[j]) ** 2).mean(0)  # Eq. 2
    x = projected[:, np.argsort(smoothness)]
    x = x / np.sqrt((x**2).sum(1).mean())
    x = x / np.linalg.norm(x, axis=1, keepdims=True) ** 0.5
    x = np.pad(x, ((0, 0), (0, 64 - x.shape[1])))

    def mlp(rows):
        hidden = rows @ weights["encoder.hidden.0.weight"].T + weights["encoder.hidden.0.bias"]
        return np.where(hidden > 0, hidden, np.expm1(hidden)) @ weights["encoder.output.weight"].T

    looped = links + np.eye(len(links))
    a = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
    mean = links / np.maximum(links.sum(1, keepdims=True), 1)
    h = np.hstack(
        [mlp(step) - mlp(x) for step in (a @ x, a @ a @ x, 0.4 * x + 0.6 * mean @ x)]
    )  # Eq. 3 and 4

    q, k = h @ weights["attention.weight"], h[context] @ weights["attention.weight"]
    attention = softmax(q @ k.T / (h[context] ** 2).sum(1).mean(), axis=1)  # Eq. 5
    return np.sort(smoothness), h, attention, attention @ h[context]


@pytest.mark.parametrize("width", [5, 100])
def test_the_fast_form_agrees_with_the_equations(width, monkeypatch):
    monkeypatch.setattr(chunks, "CPU_CELLS", 10_000)
    graph, context = random_graph(width=width), np.arange(5, 65, 6)
    detector = ARC(device="cpu").fit(graph)
    result, profile = detector.score(graph.ids[context]), detector.profile
    projected = (
        project(profile.features.scaled(profile.inputs), None, 64, detector.device, 0)[0].double().numpy()
    )
    weights = {name: tensor.double().numpy() for name, tensor in detector.network.state_dict().items()}
    smoothness, h, attention, rebuilt = oracle(
        projected, graph.adjacency.toarray().astype(float), weights, context
    )

    queries = np.setdiff1d(np.arange(graph.num_nodes), context)
    assert profile.alignment.smoothness.numpy() == pytest.approx(smoothness, rel=1e-3)
    assert result.attention(graph.ids[queries]).to_numpy() == pytest.approx(attention[queries], rel=1e-3)
    assert result.values[queries] == pytest.approx(np.linalg.norm(h - rebuilt, axis=1)[queries], rel=1e-3)

    odd = queries % 2 == 1
    cosine = ((h * rebuilt).sum(1) / np.linalg.norm(h, axis=1) / np.linalg.norm(rebuilt, axis=1))[queries]
    expected = np.where(odd, np.maximum(0, cosine - 0.2), 1 - cosine).mean()  # Eq. 6
    tensors = map(torch.from_numpy, (*result.embeddings(graph.ids[queries]), odd))
    assert cosine_margin_loss(*tensors, margin=0.2).item() == pytest.approx(expected, rel=1e-3)


def test_nodes_attend_to_examples_of_their_own_kind():
    """Fig. 4b: buyers and sellers are both normal, and each is reconstructed from its own."""
    rng = np.random.default_rng(0)
    seller = np.arange(400) >= 200
    attributes = (rng.normal(size=(400, 8)) + 3 * seller[:, None]).astype(np.float32)
    pairs = np.c_[np.repeat(np.arange(200), 4), rng.integers(200, 400, 800)]
    graph = graph_of(pairs, 400, attributes=attributes, directed=False)
    attention = ARC().fit(graph).score(graph.ids[195:205]).attention(graph.ids).to_numpy()
    own_kind = np.where(seller, attention[:, 5:].sum(1), attention[:, :5].sum(1))
    assert own_kind.mean() > 0.9
    assert (own_kind > 0.5).all()
