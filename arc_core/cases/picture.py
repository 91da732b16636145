"""What is drawn of a snapshot, and in which colours."""

from __future__ import annotations

import numpy as np
import pandas as pd

from arc_core.cases.snapshot import Snapshot
from arc_core.investigate.scene import PART_CENTRES, Scene


def heat_of(snapshot: Snapshot, positions: np.ndarray) -> np.ndarray:
    """Scores for colouring: 0 for the lower three quarters, 0.6 at the cut, 1 at the top."""
    values, order = snapshot.result.values, snapshot.order
    cut = min(max(len(snapshot.flagged) - 1, 1), len(order) // 8)
    # Anchored at ranks, so that a few extreme scores do not wash out the rest.
    anchors = values[order.take([max(len(order) // 4, 1), cut, cut // 2, cut // 8], mode="clip")]
    if anchors[0] == anchors[-1]:
        return np.zeros(len(positions))
    return np.interp(values[positions], anchors, [0, 0.6, 0.8, 1])


def scene_of(snapshot: Snapshot, node: str | None = None, *, steady: bool = False) -> Scene:
    """What to draw of the graph, `node` included. If `steady`, a new ranking does not move it."""
    verdicts, ids, stage = snapshot.verdicts, snapshot.graph.ids, snapshot.dataset.stage
    if steady and stage.current and node in stage.current.ids:
        return stage.current
    marks = ids.get_indexer([*verdicts.anomalous, *verdicts.normal][: PART_CENTRES // 4])
    wanted = pd.unique(np.concatenate([marks, snapshot.order[:PART_CENTRES]]))
    return stage.scene(wanted, snapshot.result.values, None if node is None else ids.get_loc(node))
