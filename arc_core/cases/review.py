"""Which node the analyst looks at next."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from arc_core.cases.snapshot import Snapshot


def next_to_review(snapshot: Snapshot, skipped: Collection[str] = ()) -> str | None:
    """The highest-ranked node that has no verdict and was not skipped."""
    verdicts = snapshot.verdicts
    passed = {*verdicts.normal, *verdicts.anomalous, *verdicts.dismissed, *skipped}
    return next(
        (node for node in snapshot.graph.ids[snapshot.order[: len(passed) + 1]] if node not in passed), None
    )


def find(snapshot: Snapshot, text: str) -> str | None:
    """The node with this id; failing that, the highest-ranked one whose id contains the text."""
    ids, order = snapshot.graph.ids, snapshot.result.order
    if text in ids:
        return text
    matches = order[np.asarray(ids.str.contains(text.strip(), case=False, regex=False))[order]]
    return ids[matches[0]] if len(matches) else None
