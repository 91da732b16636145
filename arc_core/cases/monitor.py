"""An open case's evidence over all its periods, and the alerts that follow from it and the verdicts."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from arc_core.cases import ledger
from arc_core.cases.evidence import LISTED, evidence_in, listed_lines
from arc_core.cases.fitted import Fitted
from arc_core.cases.log import NODE
from arc_core.cases.storage import CaseError
from arc_core.cases.triage import triage
from arc_core.cases.verdicts import Verdicts
from arc_core.cases.watchlists import WATCHLIST, Watchlists, steps_of
from arc_core.progress import Progress, Step, silent


class Monitor:
    """Evidence is that of ARC+ without marks, so neither the chosen detector nor today's work moves an alert.

    Nothing is scored if the case has saved this data's evidence already.
    """

    def __init__(self, fitted: Fitted) -> None:
        self.case, self.dataset, self.period = fitted.case, fitted.dataset, fitted.dataset.data.period
        self._unmarked, self._lock = fitted.unmarked, fitted.lock
        self._lists: Watchlists | None = None
        self._lines: tuple[dict[str, Any], pd.DataFrame] | None = None
        self._raised: dict[tuple[int, int], tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]] = {}

    def watchlists(self, saved: Verdicts) -> Watchlists:
        standing = saved.about(WATCHLIST)
        with self._lock:
            if self._lists is None or self._lists.steps != steps_of(standing):
                self._lists = Watchlists(standing, self.dataset.graph)
            return self._lists

    def keep(self, progress: Progress = silent) -> None:
        """See to it that this period's evidence is saved. If it is, nothing is read or scored."""
        with self._lock:
            saved = self.case.verdicts
            if ledger.saved_bases(self.case).get(self.period) != (basis := self._basis(saved)):
                lines = self.lines(saved, progress)
                if ledger.saved_bases(self.case).get(self.period) != basis:  # fails again, and says why
                    self._save(basis, lines[lines["found"] == self.period])

    def lines(self, saved: Verdicts, progress: Progress = silent) -> pd.DataFrame:
        """The evidence of all periods, as `triage` takes it."""
        with self._lock:
            basis = self._basis(saved)
            if self._lines is None or self._lines[0] != basis:
                self._lines = (
                    basis,
                    pd.concat([self._earlier, self._newest(basis, saved, progress)], ignore_index=True),
                )
            return self._lines[1]

    def given(self, saved: Verdicts) -> pd.DataFrame:
        """`Verdicts.by_period` of the nodes, indexed by their numbers."""
        table = saved.by_period(NODE)
        with self._lock:
            numbers = self._numbering(list(zip(table.pop("kind"), table.pop("id"), strict=True)))
        return table.set_axis(numbers)

    def raised(self, period: int, lines: pd.DataFrame, given: pd.DataFrame, since: int) -> pd.DataFrame:
        """As `triage`, judged or not, each with the `verdict`, `note` and `time` that it began with."""
        earlier = given[given["period"] < period]
        earlier = earlier[~earlier.index.duplicated(keep="last")]
        covering = earlier[["verdict", "period", "step"]].sort_index()
        with self._lock:
            known = self._raised.get((period, since))
            if known is None or known[0] is not lines or not known[1].equals(covering):
                known = self._raised[period, since] = lines, covering, triage(lines, covering, period, since)
        return known[2].join(earlier).fillna({"verdict": "", "note": ""})

    def awaiting(self, saved: Verdicts, progress: Progress = silent) -> pd.DataFrame:
        """By node id, the alerts that have no verdict on the present data. The first period has none."""
        if self.period == 1:
            return pd.DataFrame(columns=["status", "verdict", "note", "time"], index=pd.Index([], str))
        given = self.given(saved)
        alerts = self.raised(self.period, self.lines(saved, progress), given, since=2)
        alerts = alerts[(alerts.index >= 0) & ~alerts.index.isin(given.index[given["period"] >= self.period])]
        return alerts.set_axis(self.dataset.graph.ids[alerts.index.to_numpy(int)])

    @cached_property
    def _numbering(self) -> ledger.Numbering:
        return ledger.Numbering(self.dataset.graph)

    @cached_property
    def _earlier(self) -> pd.DataFrame:
        return ledger.read_lines(self.case, range(self.period), self._numbering)

    def _basis(self, saved: Verdicts) -> dict[str, Any]:
        scores = [self.dataset.data.version, self.case.settings.peers]
        return {"scores": scores, "lists": steps_of(saved.about(WATCHLIST))}

    def _newest(self, basis: dict[str, Any], saved: Verdicts, progress: Progress) -> pd.DataFrame:
        graph, periods, stored = self.dataset.graph, self.dataset.periods, ledger.saved_bases(self.case)
        if stored.get(self.period, {}).get("scores") == basis["scores"]:
            lines = ledger.read_lines(self.case, range(self.period, self.period + 1), self._numbering)
            lines = lines[(lines["what"] != LISTED) & (lines["node"] >= 0)]
        else:
            result = self._unmarked(progress)
            progress(Step("Looking for what is new", 1))
            lines = evidence_in(result, periods)
            # Older evidence is kept only to be compared with the node's new evidence.
            lines = lines[lines["node"].isin(lines.loc[lines["until"] == self.period, "node"])]
        listed = listed_lines(
            graph, self.watchlists(saved).bad, np.flatnonzero(periods == self.period), self.period
        )
        lines = pd.concat(
            [lines, listed.assign(rows=max(basis["lists"], default=0))], ignore_index=True
        ).assign(found=self.period)
        if stored.get(self.period) != basis:
            with suppress(CaseError):  # a full disk must not hide the alerts
                self._save(basis, lines)
        return lines

    def _save(self, basis: dict[str, Any], lines: pd.DataFrame) -> None:
        ledger.save_lines(self.case, self.dataset.data, basis, lines, self.dataset.graph)
