"""A case at one moment: the one source of what every page shows and every download holds."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases.alerts import NEW, REOPENED, Alerts
from arc_core.cases.basis import Basis
from arc_core.cases.case import Case
from arc_core.cases.dataset import Dataset
from arc_core.cases.flags import flagged_rows_at, flags_at
from arc_core.cases.settings import Cut, Settings
from arc_core.cases.verdicts import Verdict, Verdicts
from arc_core.cases.watchlists import Watchlists
from arc_core.graph import Graph
from arc_core.investigate.groups import flagged_groups, group_numbers

if TYPE_CHECKING:
    from arc_core.detectors.result import Result


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One ranking and its flags. The same object is handed out until something in it changes."""

    case: Case  # where changes go; a snapshot reads nothing from it
    dataset: Dataset
    settings: Settings
    verdicts: Verdicts  # as they stand, on the nodes that are in the graph; a reopened one has none
    basis: Basis  # the scores, and the marks that they rest on
    raised: pd.DataFrame  # as `Monitor.awaiting`
    watchlists: Watchlists

    @property
    def graph(self) -> Graph:
        return self.dataset.graph

    @property
    def result(self) -> Result:
        return self.basis.result

    @property
    def kind(self) -> str | None:
        """Of several kinds of node, the one being ranked."""
        return self.basis.kind

    @property
    def labels(self) -> pd.Series | None:
        """True for anomalous, indexed by the ids of the labelled nodes."""
        return self.dataset.labels(self.settings)

    def at(self, cut: Cut, kind: str | None) -> Snapshot:
        """The same scores and verdicts at this `cut`, ranking this `kind` of node."""
        if (cut, kind) == (self.settings.cut, self.kind):
            return self
        settings = replace(self.settings, cut=cut, kind=kind)
        return replace(self, settings=settings, basis=replace(self.basis, kind=kind))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two snapshots that `at` makes the same, also in another process."""
        data, marks = self.dataset.data, self.result.marks
        parts = [
            [self.case.id, data.checksums, data.options, self.result.detector, self.basis.arguments],
            [
                data.period,
                self.watchlists.steps,
                self.basis.peers,
                *(marked.tolist() for marked in vars(marks).values()),
            ],
            *(
                table[["verdict", "note"]].sort_index().to_records().tolist()
                for table in (self.verdicts.nodes, self.verdicts.rows)
            ),
        ]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    @cached_property
    def order(self) -> np.ndarray:
        """Positions of the nodes of the ranked kind, most anomalous first."""
        order = self.result.order
        return order if self.kind is None else order[np.asarray(self.graph.kinds == self.kind)[order]]

    @cached_property
    def within_cut(self) -> pd.DataFrame:
        """As `flagged`, with the nodes that a verdict takes off the list without teaching the detector."""
        from arc_core.detectors.marks import Marks

        result, verdicts = self.result, self.verdicts
        if self.basis.outdated:  # the newer marks overrule the scores all the same
            result = replace(result, marks=Marks.on(self.graph, verdicts.normal, verdicts.anomalous))
        # A cut of the analyst's own leaves out the new alerts below it, but never a reopened node.
        alerts = self.raised[(self.raised["status"] == REOPENED) | (not self.settings.cut.keywords)]
        return flags_at(result, self.settings.cut, self.kind, self.graph.ids.get_indexer(alerts.index))

    @cached_property
    def flagged(self) -> pd.DataFrame:
        """As `Result.flagged`: the ranked kind's flags, then alerts and other kinds' confirmed nodes."""
        verdicts = self.verdicts.of(self.within_cut.index)
        return self.within_cut[verdicts.isin([Verdict.NONE, Verdict.ANOMALOUS]).to_numpy()]

    @cached_property
    def flagged_rows(self) -> np.ndarray:
        """The numbers of the rows that the rows' own cut flags, the highest first."""
        return flagged_rows_at(self.result, self.settings.row_cut, self.verdicts.rows["verdict"])

    @cached_property
    def flagged_positions(self) -> np.ndarray:
        return self.graph.ids.get_indexer(self.flagged.index)

    @cached_property
    def alerts(self) -> Alerts:
        """What is new or reopened with the latest data, and awaits a verdict."""
        table = self.raised
        if (before := self.settings.flagged_before) is not None:
            nodes = self.verdicts.of(self.flagged.index.difference([*before, *table.index], sort=False))
            more = pd.DataFrame(
                {"status": NEW, "verdict": "", "note": ""}, nodes.index[nodes == Verdict.NONE]
            )
            table = pd.concat([table, more])
        return Alerts(self.dataset, table, self.result.rows, self.watchlists)

    @cached_property
    def groups(self) -> list[np.ndarray]:
        """Positions of the connected flagged nodes. Group 1, which has the highest rank, is first."""
        return flagged_groups(self.result, self.flagged_positions)

    @cached_property
    def group_numbers(self) -> np.ndarray:
        """Each node's group, by position; 0 for none."""
        return group_numbers(self.graph, self.groups)

    def group_of(self, node: str) -> list[str]:
        """The members of the node's group; empty if it is in none."""
        number = self.group_numbers[self.graph.ids.get_loc(node)]
        return self.graph.ids[self.groups[number - 1]].tolist() if number else []

    @cached_property
    def suggestions(self) -> list[str]:
        return self.basis.suggested

    @cached_property
    def candidates(self) -> list[str]:
        """LP-GAD's stand-ins for anomalous marks that still await a verdict."""
        verdicts = self.verdicts.of(self.basis.provisional)
        return verdicts.index[verdicts == Verdict.NONE].tolist()

    @property
    def cut_score(self) -> float | None:
        """Where the cut lies among the scores; None if it flags nothing by count."""
        cut = self.settings.cut
        if cut.top is None and cut.share is None:
            return self.result.cut if cut.above is None else cut.above
        forced = [*self.verdicts.anomalous, *self.raised.index[self.raised["status"] == REOPENED]]
        by_score = self.flagged.loc[~self.flagged["node"].isin(forced), "score"]
        return float(by_score.min()) if len(by_score) else None
