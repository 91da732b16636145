"""An open case's snapshots, and its LP-GAD run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from arc_core.background import Run
from arc_core.cases.basis import Basis
from arc_core.cases.case import Case
from arc_core.cases.dataset import Dataset
from arc_core.cases.fitted import Fitted, Scored
from arc_core.cases.monitor import Monitor
from arc_core.cases.settings import ARC_PLUS, LP_GAD, Settings
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.triage import REOPENED
from arc_core.cases.verdicts import Verdicts
from arc_core.detectors import DETECTORS, make_detector
from arc_core.graph import Graph
from arc_core.progress import Progress, Step, silent

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector
    from arc_core.detectors.result import Result

MARKS = ("normal", "anomalous", "normal_rows", "anomalous_rows")


class Scorer:
    def __init__(self, case: Case, dataset: Dataset) -> None:
        self.case, self.dataset = case, dataset
        self.training: Run[None] | None = None  # the latest LP-GAD run
        self._fitted = Fitted(case, dataset)
        self._lock, self._results = self._fitted.lock, self._fitted.results
        self._latest: tuple[Verdicts, Snapshot] | None = None
        self.monitor = Monitor(self._fitted)

    @property
    def graph(self) -> Graph:
        return self.dataset.graph

    def close(self) -> None:
        if self.training:
            self.training.cancel()

    def detector(self, method: str, progress: Progress = silent) -> Detector:
        """The fitted detector, with its default arguments."""
        return self._fitted.detector(method, progress)

    def snapshot(self, progress: Progress = silent) -> Snapshot:
        """The case as it stands. Only what has changed since the last call is worked out again."""
        with self._lock:
            settings, saved = self.case.settings, self.case.verdicts
            before = self._latest[1] if self._latest and self._latest[0] is saved else None
            if before and before.settings.peers == settings.peers:
                verdicts, raised = before.verdicts, before.raised
            else:
                verdicts, raised = self._standing(saved, progress)
            basis = self._basis(settings, _marks(verdicts), progress)
            if before and before.settings == settings and vars(before.basis) == vars(basis):
                return before
            snapshot = Snapshot(
                self.case, self.dataset, settings, verdicts, basis, raised, self.monitor.watchlists(saved)
            )
            self._latest = saved, snapshot
            return snapshot

    def final_snapshot(self, progress: Progress = silent) -> Snapshot:
        """As `snapshot`, but waits for LP-GAD where ARC+ would stand in for a run that is under way."""
        while (snapshot := self.snapshot(progress)).basis.awaited and (run := self.training):
            while not run.wait(0.2):
                progress(run.step)
            if not run.cancelled:
                run.result()
        return snapshot

    @property
    def trained(self) -> Result | None:
        """The result of the last LP-GAD run that finished."""
        return self._results[LP_GAD].result if LP_GAD in self._results else None

    def train(self) -> None:
        """Start LP-GAD in the background, on the present marks and arguments."""
        marks = _marks(self._standing(self.case.verdicts, silent)[0])
        self._start_training(self._inputs(marks, self.case.settings))

    def _standing(self, saved: Verdicts, progress: Progress) -> tuple[Verdicts, pd.DataFrame]:
        """The verdicts that still hold on this data, and the alerts that await one."""
        raised = self.monitor.awaiting(saved, progress)
        return saved.within(self.graph, raised.index[raised["status"] == REOPENED]), raised

    def _inputs(self, marks: dict[str, Any], settings: Settings) -> dict[str, Any]:
        """All that a run of LP-GAD depends on, as `Settings.trained_on` keeps it."""
        peers = self._fitted.peers(settings)
        return marks | {"arguments": settings.lp_gad} | ({"peers": [peers]} if peers else {})

    def _basis(self, settings: Settings, marks: dict[str, Any], progress: Progress) -> Basis:
        kinds = [None] if self.graph.kinds is None else list(self.graph.kinds.categories)
        kind = settings.kind if settings.kind in kinds else kinds[0]
        if settings.detector != LP_GAD:
            return Basis(self._fitted.score(settings.detector, marks, progress), kind)
        if trained := self._results.get(LP_GAD):
            outdated = trained.inputs != self._inputs(marks, settings)
            return Basis(trained.result, kind, trained.inputs["arguments"], outdated)
        # In a reopened case the last run is repeated. Runs are seeded, so it ends the same.
        if settings.trained_on and self.training is None:
            self._start_training(settings.trained_on)
        awaited = bool(self.training and self.training.running)  # it cannot deliver while the lock is held
        stand_in = self._fitted.score(ARC_PLUS, marks, progress)
        return Basis(stand_in, kind, stands_in_for=DETECTORS[LP_GAD], awaited=awaited)

    def _start_training(self, inputs: dict[str, Any]) -> None:
        def work(progress: Progress) -> None:
            profile = self.detector(ARC_PLUS, progress).profile
            peers = next(iter(inputs.get("peers", ())), None)
            detector = make_detector(LP_GAD, device=str(profile.device), peers=peers, **inputs["arguments"])
            marks = {name: inputs[name] for name in MARKS if name in inputs}
            result = detector.adopt(profile, progress).score(**marks, progress=progress)
            with self._lock:
                progress(Step("Saving", 1))  # a run that was cancelled or superseded stops here
                self.case.update(trained_on=inputs)
                self._results[LP_GAD] = Scored(inputs, detector, result)

        with self._lock:
            self.close()
            self.training = Run(work)


def _marks(verdicts: Verdicts) -> dict[str, Any]:
    """Keywords of `score`. Runs that were saved before rows could be marked name only the nodes."""
    return {name: ids for name in MARKS if (ids := getattr(verdicts, name)) or name in MARKS[:2]}
