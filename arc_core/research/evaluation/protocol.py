"""The published protocol's further settings: imperfect marks, and the review loop."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import shortest_path

from arc_core.graph import Graph
from arc_core.inspection.trials import Draw, Scorer, draw_marks

SEEDS = range(10)
REVIEW_SEEDS = range(3)
REVIEW_ROUNDS, REVIEW_BATCH = 20, 5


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


def review_loop(score: Scorer, labels: pd.Series, seed: int) -> int:
    """Anomalies found in 100 reviews, when each batch of verdicts is added to the marks."""
    normal, anomalous = draw_marks(labels, 10, 0, seed)
    for _ in range(REVIEW_ROUNDS):
        waiting = score(normal, anomalous).loc[labels.index].drop(normal + anomalous)
        for node in waiting.nlargest(REVIEW_BATCH).index:
            (anomalous if labels[node] else normal).append(node)
    return len(anomalous)
