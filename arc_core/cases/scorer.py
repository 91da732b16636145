"""The fitted detectors of an open case, its LP-GAD run, and the snapshots that follow from them."""

from __future__ import annotations

from contextlib import suppress
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

from arc_core.background import Run
from arc_core.cases.basis import Basis
from arc_core.cases.case import Case
from arc_core.cases.dataset import Dataset
from arc_core.cases.settings import ARC_PLUS, LP_GAD, Settings
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.verdicts import Verdicts
from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.progress import Progress, Step, silent

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector
    from arc_core.detectors.result import Result

MARKS = ("normal", "anomalous", "normal_rows", "anomalous_rows")


class _Scored(NamedTuple):
    inputs: dict[str, Any]  # the marks and, for LP-GAD, its arguments and peers
    detector: Detector
    result: Result


class Scorer:
    def __init__(self, case: Case, dataset: Dataset) -> None:
        self.case, self.dataset, self.graph = case, dataset, dataset.graph
        self.training: Run[None] | None = None  # the latest LP-GAD run
        self._lock = RLock()
        self._detectors: dict[str, Detector] = {}
        self._results: dict[str, _Scored] = {}  # each detector's latest
        self._fit_for_peers: dict[str | None, bool] = {}
        self._latest: tuple[Verdicts, Snapshot] | None = None

    def close(self) -> None:
        if self.training:
            self.training.cancel()

    def detector(self, method: str, progress: Progress = silent) -> Detector:
        """The fitted detector, with its default arguments. All of them share one profile of the graph."""
        progress(Step("Loading the detector", 0))
        from arc_core.devices import choose_device

        settings = self.case.settings
        device, peers = choose_device(settings.device), self._peers(settings)
        with self._lock:
            fitted = {name: each for name, each in self._detectors.items() if each.device == device}
            if method not in fitted or fitted[method].peers != peers:
                detector = make_detector(method, device=str(device), peers=peers)
                other = next(iter(fitted.values()), None)
                fitted[method] = (
                    detector.adopt(other.profile, progress) if other else detector.fit(self.graph, progress)
                )
            self._detectors = fitted
            return fitted[method]

    def _peers(self, settings: Settings) -> str | None:
        """The chosen column, unless later data lacks it or has too few nodes to each of its values."""
        if settings.peers is not None and settings.peers not in self._fit_for_peers:
            from arc_core.features import GraphFeatures

            self._fit_for_peers[settings.peers] = False
            with suppress(InputError):
                GraphFeatures(self.graph).peers(settings.peers)
                self._fit_for_peers[settings.peers] = True
        return settings.peers if self._fit_for_peers.get(settings.peers) else None

    def snapshot(self, progress: Progress = silent) -> Snapshot:
        """The case as it stands. Only what has changed since the last call is worked out again."""
        with self._lock:
            settings, saved = self.case.settings, self.case.verdicts
            before = self._latest[1] if self._latest and self._latest[0] is saved else None
            verdicts = before.verdicts if before else saved.within(self.graph)
            basis = self._basis(settings, _marks(verdicts), progress)
            if before and before.settings == settings and vars(before.basis) == vars(basis):
                return before
            snapshot = Snapshot(self.case, self.dataset, settings, verdicts, basis)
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
        marks = _marks(self.case.verdicts.within(self.graph))
        self._start_training(self._inputs(marks, self.case.settings))

    def _inputs(self, marks: dict[str, Any], settings: Settings) -> dict[str, Any]:
        """All that a run of LP-GAD depends on, as `Settings.trained_on` keeps it."""
        peers = self._peers(settings)
        return marks | {"arguments": settings.lp_gad} | ({"peers": [peers]} if peers else {})

    def _basis(self, settings: Settings, marks: dict[str, Any], progress: Progress) -> Basis:
        kinds = [None] if self.graph.kinds is None else list(self.graph.kinds.categories)
        kind = settings.kind if settings.kind in kinds else kinds[0]
        if settings.detector != LP_GAD:
            return Basis(self._score(settings.detector, marks, progress), kind)
        if trained := self._results.get(LP_GAD):
            outdated = trained.inputs != self._inputs(marks, settings)
            return Basis(trained.result, kind, trained.inputs["arguments"], outdated)
        # In a reopened case the last run is repeated. Runs are seeded, so it ends the same.
        if settings.trained_on and self.training is None:
            self._start_training(settings.trained_on)
        awaited = bool(self.training and self.training.running)  # it cannot deliver while the lock is held
        stand_in = self._score(ARC_PLUS, marks, progress)
        return Basis(stand_in, kind, stands_in_for=DETECTORS[LP_GAD], awaited=awaited)

    def _score(self, method: str, marks: dict[str, Any], progress: Progress) -> Result:
        detector = self.detector(method, progress)
        if self._results.get(method, ())[:2] != (marks, detector):
            self._results[method] = _Scored(marks, detector, detector.score(**marks, progress=progress))
        return self._results[method].result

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
                self._results[LP_GAD] = _Scored(inputs, detector, result)

        with self._lock:
            self.close()
            self.training = Run(work)


def _marks(verdicts: Verdicts) -> dict[str, Any]:
    """Keywords of `score`. Runs that were saved before rows could be marked name only the nodes."""
    return {name: ids for name in MARKS if (ids := getattr(verdicts, name)) or name in MARKS[:2]}
