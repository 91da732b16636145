"""How a detector is measured: draw marks from the labels, score, and judge the other labelled nodes.

Labels are a boolean Series indexed by node id, True for an anomaly, with unlabelled nodes absent.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import shortest_path

from arc_core.errors import InputError
from arc_core.graph import Graph

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector

Scorer = Callable[[Sequence[str], Sequence[str]], pd.Series]  # normal and anomalous ids to scores
Draw = tuple[list[str], list[str]]

SEEDS = range(10)
REVIEW_SEEDS = range(3)
REVIEW_ROUNDS, REVIEW_BATCH = 20, 5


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


def draw_with_mistake(labels: pd.Series, seed: int) -> Draw:
    """Ten normal marks, of which one is in truth an anomaly."""
    normal, anomalous = draw_marks(labels, 10, 1, seed)
    return normal[:9] + anomalous, []


def draw_from_neighbourhood(graph: Graph, labels: pd.Series, seed: int) -> Draw:
    """The ten normal nodes that are fewest hops from a random one."""
    (start,), _ = draw_marks(labels, 1, 0, seed)
    normal = labels.index[~labels]
    hops = shortest_path(graph.adjacency, unweighted=True, indices=graph.positions([start])[0])
    ties = np.random.default_rng(seed).random(len(normal))
    return normal[np.lexsort((ties, hops[graph.positions(normal)]))[:10]].tolist(), []


def trials(score: Scorer, labels: pd.Series, draws: Iterable[Draw]) -> pd.DataFrame:
    """AUROC and AUPRC, one row for each draw."""
    return pd.DataFrame(accuracy(score(normal, odd), labels, normal + odd) for normal, odd in draws)


def review_loop(score: Scorer, labels: pd.Series, seed: int) -> int:
    """Anomalies found in 100 reviews, when each batch of verdicts is added to the marks."""
    normal, anomalous = draw_marks(labels, 10, 0, seed)
    for _ in range(REVIEW_ROUNDS):
        waiting = score(normal, anomalous).loc[labels.index].drop(normal + anomalous)
        for node in waiting.nlargest(REVIEW_BATCH).index:
            (anomalous if labels[node] else normal).append(node)
    return len(anomalous)
