"""Narrowing a worklist. A filter changes what is listed and reviewed, never what is flagged or exported."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arc_core.cases.log import NODE, Verdict
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.worklists import WORKLISTS, Worklist

ALL, UNREVIEWED = "All", "Not reviewed"
FLAGGED, NEW, NOTED = "Flagged", "New or reopened", "With a note"
SUGGESTED, WATCHED = "Suggested normal", "On a watchlist"
_JUDGED = {
    "Marked anomalous": Verdict.ANOMALOUS,
    "Marked normal": Verdict.NORMAL,
    "Victims": Verdict.VICTIM,
    "Dismissed": Verdict.DISMISSED,
}
_MEMBERS: dict[str, Callable[[Worklist], Any]] = {
    NEW: lambda entries: entries.new(),
    FLAGGED: lambda entries: entries.flagged(),
    NOTED: lambda entries: entries.standing.index[entries.standing["note"] != ""],
    SUGGESTED: lambda entries: entries.graph.ids.get_indexer(entries.snapshot.suggestions),
    WATCHED: lambda entries: np.nonzero(
        np.array(list(entries.snapshot.watchlists.distances.values()), ndmin=2) == 0
    )[1],
}

Bounds = tuple[Any, Any]  # both included; None leaves that end open


def statuses(what: str) -> list[str]:
    """What this worklist can be narrowed to."""
    return [ALL, UNREVIEWED, NEW, FLAGGED, *_JUDGED, NOTED, *([WATCHED, SUGGESTED] if what == NODE else [])]


@dataclass(frozen=True)
class Filter:
    status: str = ALL  # what is dismissed is listed only under its own status
    scores: Bounds = (None, None)
    column: str | None = None  # one of the worklist's
    between: Bounds = (None, None)  # for a column of numbers or dates
    containing: str = ""  # for a column of text
    among: tuple[str, ...] = ()  # for a column of categories
    what: str = NODE  # a key of `WORKLISTS`

    @property
    def lists_judged(self) -> bool:
        """Whether it asks for entries that have a verdict, which a review then goes through again."""
        return self.status in _JUDGED

    def apply(self, snapshot: Snapshot) -> np.ndarray:
        """The numbers of the entries that pass, most urgent first."""
        entries = WORKLISTS[self.what](snapshot)
        passing = self._by_status(entries) & _within(pd.Series(entries.scores, copy=False), self.scores)
        if self.column is not None:
            values = entries.columns()[self.column]()
            passing &= _within(values, self.between)
            if self.among:
                passing &= values.isin(self.among).to_numpy()
            if self.containing:
                found = values.str.contains(self.containing, case=False, regex=False, na=False)
                passing &= found.to_numpy(bool)
        order = entries.order()
        return order[passing[order]]

    def _by_status(self, entries: Worklist) -> np.ndarray:
        verdicts, named = entries.standing["verdict"], self.status not in (ALL, UNREVIEWED)
        if self.status in _MEMBERS:
            numbers = _MEMBERS[self.status](entries)
        elif self.status == UNREVIEWED:
            numbers = entries.judged
        else:
            numbers = verdicts.index[verdicts == _JUDGED.get(self.status, Verdict.DISMISSED)]
        passing = np.full(len(entries.scores) + 1, not named)  # the spare last place takes any -1
        passing[numbers] = named
        return passing[:-1]


def _within(values: pd.Series, bounds: Bounds) -> np.ndarray:
    low, high = bounds
    passing = np.ones(len(values), bool)
    if low is not None:
        passing &= (values >= low).to_numpy(bool, na_value=False)
    if high is not None:
        passing &= (values <= high).to_numpy(bool, na_value=False)
    return passing
