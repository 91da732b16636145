"""How well a ranking and its flags match labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arc_core.inspection.trials import accuracy

CURVE_POINTS = 600


@dataclass(frozen=True, eq=False)
class Assessment:
    """Counts are of the labelled nodes. Rates are in percent."""

    auroc: float
    auprc: float
    nodes: int
    anomalies: int
    flagged: int
    hits: int
    roc: np.ndarray  # points: false alarm rate, recall
    precision_recall: np.ndarray  # points: recall, precision

    @property
    def precision(self) -> float | None:
        return 100 * self.hits / self.flagged if self.flagged else None

    @property
    def recall(self) -> float:
        return 100 * self.hits / self.anomalies

    @property
    def false_alarm_rate(self) -> float:
        return 100 * (self.flagged - self.hits) / (self.nodes - self.anomalies)

    @property
    def base_rate(self) -> float:
        """The precision of flagging at random."""
        return 100 * self.anomalies / self.nodes


def assess(scores: pd.Series, flagged: pd.Series, labels: pd.Series) -> Assessment:
    """`flagged` holds ids. Marked nodes should already be out of `labels`."""
    from sklearn.metrics import precision_recall_curve, roc_curve

    auroc, auprc = accuracy(scores, labels)
    found, raised = scores.loc[labels.index], labels[labels.index.isin(flagged)]
    false_alarms, caught, _ = roc_curve(labels, found)
    precision, recall, _ = precision_recall_curve(labels, found)
    return Assessment(
        auroc,
        auprc,
        nodes=len(labels),
        anomalies=int(labels.sum()),
        flagged=len(raised),
        hits=int(raised.sum()),
        roc=_thinned(false_alarms, caught),
        precision_recall=_thinned(recall[-2::-1], precision[-2::-1]),  # the last point has no threshold
    )


def _thinned(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Points of the curve, in percent; of a long one, some that are evenly spaced along it."""
    points = 100 * np.c_[x, y]
    if len(points) <= CURVE_POINTS:
        return points
    along = np.r_[0, np.abs(np.diff(points, axis=0)).sum(1).cumsum()]
    return points[np.unique(np.searchsorted(along, np.linspace(0, along[-1], CURVE_POINTS)))]
