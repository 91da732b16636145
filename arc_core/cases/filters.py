"""Narrowing the ranking. A filter changes what is listed and reviewed, never what is flagged or exported."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arc_core.cases.snapshot import Snapshot

_Members = dict[str, Callable[[Snapshot], Any]]
_JUDGED: _Members = {
    "Marked normal": lambda snapshot: snapshot.verdicts.normal,
    "Marked anomalous": lambda snapshot: snapshot.verdicts.anomalous,
    "Dismissed": lambda snapshot: snapshot.verdicts.dismissed,
}
_MEMBERS: _Members = {
    "Flagged": lambda snapshot: snapshot.flagged["node"],
    "Newly flagged": lambda snapshot: snapshot.newly_flagged,
    **_JUDGED,
    "With a note": lambda snapshot: snapshot.verdicts.table.query("note != ''").index,
    "Suggested normal": lambda snapshot: snapshot.suggestions,
}
ALL, UNREVIEWED = "All nodes", "Not reviewed"
STATUSES = [ALL, UNREVIEWED, *_MEMBERS]

Bounds = tuple[Any, Any]  # both included; None leaves that end open


@dataclass(frozen=True)
class Filter:
    status: str = ALL  # dismissed nodes are listed only under their own status
    scores: Bounds = (None, None)
    column: str | None = None  # a key of `filter_columns`
    between: Bounds = (None, None)  # for a column of numbers or dates
    containing: str = ""  # for a column of text
    among: tuple[str, ...] = ()  # for a column of categories

    @property
    def lists_judged(self) -> bool:
        """Whether it asks for nodes that have a verdict, which a review then goes through again."""
        return self.status in _JUDGED

    def apply(self, snapshot: Snapshot) -> np.ndarray:
        """The positions that pass, most anomalous first."""
        passing = self._by_status(snapshot) & _within(snapshot.result.scores, self.scores)
        if self.column is not None:
            values = filter_columns(snapshot)[self.column]
            passing &= _within(values, self.between)
            if self.among:
                passing &= values.isin(self.among).to_numpy()
            if self.containing:
                passing &= values.str.contains(self.containing, case=False, regex=False, na=False).to_numpy(
                    bool
                )
        return snapshot.order[passing[snapshot.order]]

    def _by_status(self, snapshot: Snapshot) -> np.ndarray:
        verdicts, listed = snapshot.verdicts, self.status in _MEMBERS
        if listed:
            nodes = _MEMBERS[self.status](snapshot)
        else:
            nodes = verdicts.dismissed if self.status == ALL else verdicts.table.query("verdict != ''").index
        passing = np.full(snapshot.graph.num_nodes, not listed)
        passing[snapshot.graph.ids.get_indexer(nodes)] = listed
        return passing


def filter_columns(snapshot: Snapshot) -> dict[str, pd.Series]:
    """The node table's columns, then what was measured from the edges."""
    features = snapshot.result.profile.features
    measured = {
        each.name: pd.Series(each.values, copy=False) for each in features.activity + features.structure
    }
    own = dict(snapshot.graph.nodes.frame.items())
    return own | measured | own


def _within(values: pd.Series, bounds: Bounds) -> np.ndarray:
    low, high = bounds
    passing = np.ones(len(values), bool)
    if low is not None:
        passing &= (values >= low).to_numpy(bool, na_value=False)
    if high is not None:
        passing &= (values <= high).to_numpy(bool, na_value=False)
    return passing
