import numpy as np
from scipy.stats import zscore

from arc_core.inspection.features import AlignedFeatures, evidence_of_groups


def test_values_are_the_aligned_features_in_standard_deviations(result):
    aligned, expected = AlignedFeatures(result.profile), zscore(result.profile.alignment.values.cpu().numpy())
    np.testing.assert_allclose(aligned.of_all_nodes(2), expected[:, 1], atol=1e-4)
    np.testing.assert_allclose(aligned.of_groups({"Some": ["7", "3"]})["Some"], expected[[7, 3]], atol=1e-4)


def test_a_feature_can_be_rebuilt_from_its_makeup(result):
    profile = result.profile
    aligned, inputs = AlignedFeatures(profile), profile.features.scaled(profile.inputs)
    weights = aligned.makeup(3, limit=100)
    rebuilt = inputs @ weights[profile.input_names].to_numpy()
    np.testing.assert_allclose(zscore(rebuilt), aligned.of_all_nodes(3), atol=1e-3)
    assert weights.abs().is_monotonic_decreasing
    assert aligned.main_inputs[3] == weights.index[0]


def test_the_evidence_adds_up_to_the_score(result):
    parts = evidence_of_groups(result, {"Some": ["7", "3"]})["Some"]
    np.testing.assert_allclose(parts.sum(axis=1), result.scores[["7", "3"]], rtol=1e-5)
