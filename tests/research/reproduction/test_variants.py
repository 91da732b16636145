import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import arc_core
from arc_core.nn.encoder import root_normalised
from arc_core.research.reproduction.variants import WithoutAlignment, WithoutContext, WithoutResidual
from tests.graphs import random_graph


def profile_of(graph, variant=None):
    profile = arc_core.ARC("cpu").fit(graph).profile
    return variant(graph, profile.network, profile.device, 0) if variant else profile


def test_a_random_projection_keeps_distances_but_sorts_nothing():
    profile = profile_of(random_graph(), WithoutAlignment)
    before, after = profile.features.scaled(profile.inputs), profile.alignment.values.numpy()
    gaps = [np.linalg.norm(np.diff(values, axis=0), axis=1) for values in (before, after)]
    assert np.corrcoef(gaps)[0, 1] > 0.85
    assert np.square(after).sum(1).mean() == pytest.approx(1, rel=1e-4)
    assert not pd.Series(profile.alignment.smoothness).is_monotonic_increasing


def test_without_the_residual_the_encoder_is_a_gcn():
    profile = profile_of(random_graph(), WithoutResidual)
    links = profile.graph.adjacency.toarray() + np.eye(120)
    spread = links / np.sqrt(np.outer(links.sum(1), links.sum(1)))
    weights = {name: each.numpy() for name, each in profile.network.encoder.state_dict().items()}
    features = root_normalised(profile.alignment.values).numpy()
    hidden = spread @ features @ weights["hidden.0.weight"][:, :12].T + weights["hidden.0.bias"]
    expected = spread @ np.where(hidden > 0, hidden, np.expm1(hidden)) @ weights["output.weight"].T
    np.testing.assert_allclose(profile.residual.embeddings, np.tile(expected, 3), atol=1e-5)


def test_the_classifier_learns_its_training_labels_and_ignores_the_marks():
    profile = profile_of(random_graph())
    labels = pd.Series(profile.graph.attributes[:, 0] > 1, profile.graph.ids)[::-1]
    score = WithoutContext([(profile, labels)]).scorer(profile)
    assert roc_auc_score(labels, score([], []).loc[labels.index]) > 0.9
    assert score(["1", "2"], []).equals(score(["3"], []))
