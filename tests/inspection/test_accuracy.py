import numpy as np
import pandas as pd
import pytest

from arc_core.inspection.accuracy import CURVE_POINTS, assess

SCORES = pd.Series({"marked": 9, "a": 5, "b": 4, "c": 3, "d": 2, "e": 1})
LABELS = pd.Series({"a": True, "b": False, "c": True, "d": False, "e": False})


def test_a_ranking_worked_out_by_hand():
    found = assess(SCORES, pd.Series(["marked", "a", "b"]), LABELS)
    assert (found.auroc, found.auprc) == pytest.approx((100 * 5 / 6, 100 * (1 + 2 / 3) / 2))
    assert (found.flagged, found.hits, found.precision, found.recall, found.base_rate) == (2, 1, 50, 50, 40)
    assert found.false_alarm_rate == pytest.approx(100 / 3)
    np.testing.assert_allclose(found.roc, [[0, 0], [0, 50], [100 / 3, 50], [100 / 3, 100], [100, 100]])
    np.testing.assert_allclose(
        found.precision_recall, [[50, 100], [50, 50], [100, 200 / 3], [100, 50], [100, 40]]
    )


def test_without_flags_there_is_no_precision():
    assert assess(SCORES, pd.Series([], dtype=str), LABELS).precision is None


def test_a_long_curve_is_thinned_and_keeps_its_area():
    rng = np.random.default_rng(0)
    labels = pd.Series(rng.random(50_000) < 0.05)
    found = assess(labels + rng.normal(size=len(labels)), pd.Series([0]), labels)
    assert max(len(found.roc), len(found.precision_recall)) <= CURVE_POINTS
    assert np.trapezoid(found.roc[:, 1], found.roc[:, 0]) / 100 == pytest.approx(found.auroc, abs=0.05)
