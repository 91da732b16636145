"""How a detector is measured: draw marks from the labels, score, and judge the other labelled nodes.

Labels are a boolean Series indexed by node id, True for an anomaly, with unlabelled nodes absent.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from arc_core.errors import InputError

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector

Scorer = Callable[[Sequence[str], Sequence[str]], pd.Series]  # normal and anomalous ids to scores
Draw = tuple[list[str], list[str]]


class Accuracy(NamedTuple):
    """In percent."""

    auroc: float
    auprc: float


def scorer(detector: Detector) -> Scorer:
    return lambda normal, anomalous: detector.score(normal, anomalous).scores


def accuracy(scores: pd.Series, labels: pd.Series, marked: Iterable[str] = ()) -> Accuracy:
    """Over the labelled nodes that are not marked."""
    from sklearn.metrics import average_precision_score, roc_auc_score

    judged = labels[~labels.index.isin(list(marked))]
    if judged.nunique() < 2:
        raise InputError("Measuring needs a normal and an anomalous node among the labelled, unmarked nodes.")
    found = scores.loc[judged.index]
    return Accuracy(100 * roc_auc_score(judged, found), 100 * average_precision_score(judged, found))


def draw_marks(labels: pd.Series, normal: int, anomalous: int, seed: int) -> Draw:
    """Random marks of each class, the normal ones first. At least one node of each class stays unmarked."""
    rng = np.random.default_rng(seed)
    drawn = []
    for name, ids, count in (
        ("normal", labels.index[~labels], normal),
        ("anomalous", labels.index[labels], anomalous),
    ):
        if len(ids) <= count:
            raise InputError(
                f"Drawing {count} {name} marks needs more than the {len(ids)} labelled {name} nodes."
            )
        drawn.append(ids[rng.choice(len(ids), count, replace=False)].tolist())
    return drawn[0], drawn[1]


def trials(score: Scorer, labels: pd.Series, draws: Iterable[Draw]) -> pd.DataFrame:
    """AUROC and AUPRC, one row for each draw."""
    return pd.DataFrame(accuracy(score(normal, odd), labels, normal + odd) for normal, odd in draws)
