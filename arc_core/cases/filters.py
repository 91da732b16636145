"""Narrowing the ranking. A filter changes what is listed, never what is flagged or exported."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arc_core.cases.findings import Findings

_MEMBERS: dict[str, Callable[[Findings], Any]] = {
    "Flagged": lambda findings: findings.flagged["node"],
    "Newly flagged": lambda findings: findings.newly_flagged,
    "Marked normal": lambda findings: findings.verdicts.normal,
    "Marked anomalous": lambda findings: findings.verdicts.anomalous,
    "Dismissed": lambda findings: findings.verdicts.dismissed,
    "With a note": lambda findings: findings.verdicts.table.query("note != ''").index,
    "Suggested normal": lambda findings: findings.suggestions,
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

    def apply(self, findings: Findings) -> np.ndarray:
        """The positions that pass, most anomalous first."""
        passing = self._by_status(findings) & _within(findings.result.scores, self.scores)
        if self.column is not None:
            values = filter_columns(findings)[self.column]
            passing &= _within(values, self.between)
            if self.among:
                passing &= values.isin(self.among).to_numpy()
            if self.containing:
                passing &= values.str.contains(self.containing, case=False, regex=False, na=False).to_numpy(
                    bool
                )
        return findings.order[passing[findings.order]]

    def _by_status(self, findings: Findings) -> np.ndarray:
        verdicts, listed = findings.verdicts, self.status in _MEMBERS
        if listed:
            nodes = _MEMBERS[self.status](findings)
        else:
            nodes = verdicts.dismissed + ([] if self.status == ALL else verdicts.normal + verdicts.anomalous)
        passing = np.full(findings.graph.num_nodes, not listed)
        passing[findings.graph.ids.get_indexer(nodes)] = listed
        return passing


def filter_columns(findings: Findings) -> dict[str, pd.Series]:
    """The node table's columns, then what was measured from the edges."""
    features = findings.result.profile.features
    measured = {
        each.name: pd.Series(each.values, copy=False) for each in features.activity + features.structure
    }
    own = dict(findings.graph.nodes.frame.items())
    return own | measured | own


def _within(values: pd.Series, bounds: Bounds) -> np.ndarray:
    low, high = bounds
    passing = np.ones(len(values), bool)
    if low is not None:
        passing &= (values >= low).to_numpy(bool, na_value=False)
    if high is not None:
        passing &= (values <= high).to_numpy(bool, na_value=False)
    return passing
