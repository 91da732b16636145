"""What the latest data calls for: nodes with new evidence, and cleared ones that it reopens."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases.dataset import Dataset
from arc_core.cases.evidence import LISTED, ODD_ROW, PROFILE
from arc_core.cases.log import Verdict
from arc_core.cases.triage import NEW, REOPENED
from arc_core.cases.watchlists import Watchlists
from arc_core.explain.episodes import Episode
from arc_core.explain.patterns import GROUP_KINDS
from arc_core.explain.phrases import Phrases, counted

if TYPE_CHECKING:
    from arc_core.detectors.row_result import RowResult

__all__ = ["NEW", "REOPENED", "Alerts"]

_WAS = {Verdict.NORMAL: "marked normal", Verdict.DISMISSED: "dismissed", Verdict.VICTIM: "marked as a victim"}


@dataclass(frozen=True, eq=False)
class Alerts:
    """The alerts that await a verdict. A case's first period has none, since all of it is new.

    Sentences contain the analyst's text, so show them literally.
    """

    dataset: Dataset
    table: pd.DataFrame  # by node, most urgent first: status, the earlier verdict, note and time, and more
    rows: RowResult
    watchlists: Watchlists

    @cached_property
    def positions(self) -> np.ndarray:
        return self.dataset.graph.ids.get_indexer(self.table.index)

    def nodes(self, status: str) -> list[str]:
        return self.table.index[self.table["status"] == status].tolist()

    @cached_property
    def new_rows(self) -> np.ndarray:
        """By row number, whether the row came with the latest data."""
        period = self.dataset.data.period
        return (self.dataset.periods == period) & (period > 1)

    @cached_property
    def new_patterns(self) -> frozenset[int]:
        """The `Pattern.number` of each scheme that has new rows."""
        if not self.new_rows.any():
            return frozenset()
        schemes, timeline = self.rows.events.schemes, self.rows.events.timeline
        return frozenset(np.unique(schemes.numbers[self.new_rows[timeline.rows[schemes.events]]]).tolist())

    def onto(self, nodes: pd.DataFrame) -> pd.DataFrame:
        """A table with `node`, `reasons` and `verdict`, in which alerts lead the reasons.

        A reopened node shows the verdict that is on record for it.
        """
        alerted = nodes.loc[nodes["node"].isin(self.table.index), "node"]
        nodes, reasons = nodes.copy(), nodes.loc[alerted.index, "reasons"]
        nodes.loc[alerted.index, "reasons"] = [
            _joined(self.summary(node), others) for node, others in zip(alerted, reasons, strict=True)
        ]
        nodes.loc[alerted.index, "verdict"] = self.table.loc[alerted, "verdict"].tolist()
        return nodes

    def summary(self, node: str) -> str:
        """`change`, after the status and the earlier verdict."""
        alert = self.table.loc[node]
        if alert["status"] == NEW:
            return f"New: {self.change(node)}"
        return f"Reopened ({_WAS[alert['verdict']]} on {alert['time']:%Y-%m-%d}): {self.change(node)}"

    def change(self, node: str) -> str:
        """What raised the alert on this node, set against what it did before."""
        alert, position = self.table.loc[node], self.dataset.graph.ids.get_loc(node)
        if pd.isna(what := alert.get("what")):
            return "It is flagged now, and was not before the latest data."
        timeline = self.rows.events.timeline
        since = alert["period"] if alert["status"] == REOPENED else alert["first found"] - 1
        events = timeline.events_of(position)
        if not len(events):  # an identifier, or a node of the node table
            events = np.sort(timeline.events[timeline.graph.rows_naming(np.array([position]))])
        periods = self.dataset.periods[timeline.rows[events]]
        later, earlier = events[periods > since], events[periods <= since]
        if alert["own period"] not in periods:
            found = f"{counted(int(alert['rows']), 'row')} in a pattern ({what})"
            found = "unusual rows" if what in (ODD_ROW, PROFILE, LISTED) else found
            return f"It had {found} in period {int(alert['own period'])}, whose file has been replaced since."
        return " ".join(filter(None, [self._news(position, what, later), self._before(earlier, later)]))

    def _news(self, position: int, what: str, later: np.ndarray) -> str:
        from arc_core.detectors.row_reasons import explain_rows

        events, timeline = self.rows.events, self.rows.events.timeline
        if what == ODD_ROW and len(later):
            later = later[[events.oddness[later].argmax()]]
            why = explain_rows(self.rows, timeline.rows[later], 2)[0]
            return f"It {Episode(timeline, later).part_of(position)}. {why}"
        if what == LISTED:
            return f"{self._listed(position, later)} It {Episode(timeline, later).part_of(position)}."
        for pattern, _ in () if what == PROFILE else self.rows.patterns_of(position):
            own = later[np.isin(later, events.schemes.events_of(pattern.number))]
            if len(own):
                whole = f" {pattern.text}" * (pattern.kind in GROUP_KINDS)  # its own part says little there
                part = Episode(timeline, own).part_of(position)
                return f"It {part}. That is in a pattern ({pattern.kind}).{whole}"
            if not len(later) or pattern.number in self.new_patterns:
                return f"A pattern with earlier rows of it goes on ({pattern.kind}). {pattern.text}"
        return f"It {Episode(timeline, later).part_of(position)}." if len(later) else ""

    def _listed(self, position: int, later: np.ndarray) -> str:
        """The list that has the node, or an identifier that its later rows name."""
        graph = self.dataset.graph
        named = np.concatenate(
            [[position], *(each[later] for each in self.rows.events.timeline.parties.values())]
        )
        for node in named[np.isin(named, self.watchlists.bad)][:1]:
            lists = [name for name, each in self.watchlists.lists.items() if node in each.entries.index]
            subject = "It" if node == position else f"Its rows name {graph.ids[node]}, which"
            return f"{subject} is on the watchlist {' and '.join(lists)}."
        return "It was on a watchlist."

    def _before(self, earlier: np.ndarray, later: np.ndarray) -> str:
        timeline = self.rows.events.timeline
        if not len(earlier):
            return "The case holds no earlier row of it."
        say = Phrases(timeline)
        text = f"In the earlier data it has {counted(len(earlier), say.noun)}"
        if timeline.priced:
            largest = earlier[timeline.worth[earlier].argmax()]
            others = " in that currency" * bool(np.ptp(timeline.currencies[earlier]))
            text += f", none{others} above {say.money(timeline.amounts[largest], largest)}"
        return f"{text}."


def _joined(summary: str, reasons: str) -> str:
    """Without a first reason that only says again what the node did in its pattern."""
    first = re.match(r"[\w -]+: (.+?)\.( |$)", reasons)
    return f"{summary} {reasons[first.end() :] if first and first[1] in summary else reasons}".strip()
