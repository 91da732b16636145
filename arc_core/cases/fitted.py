"""The detectors that have been fitted to an open case's graph, and the latest result of each."""

from __future__ import annotations

from contextlib import suppress
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

from arc_core.cases.case import Case
from arc_core.cases.dataset import Dataset
from arc_core.cases.settings import ARC_PLUS, Settings
from arc_core.detectors import make_detector
from arc_core.errors import InputError
from arc_core.progress import Progress, Step, silent

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector
    from arc_core.detectors.result import Result


class Scored(NamedTuple):
    inputs: dict[str, Any]  # the marks and, for LP-GAD, its arguments and peers
    detector: Detector
    result: Result


class Fitted:
    def __init__(self, case: Case, dataset: Dataset) -> None:
        self.case, self.dataset, self.lock = case, dataset, RLock()
        self.results: dict[str, Scored] = {}
        self._detectors: dict[str, Detector] = {}
        self._gives_peers: dict[str | None, bool] = {None: False}

    def detector(self, method: str, progress: Progress = silent) -> Detector:
        """With its default arguments. All of them share one profile of the graph."""
        progress(Step("Loading the detector", 0))
        from arc_core.devices import choose_device

        settings = self.case.settings
        with self.lock:
            device, peers = choose_device(settings.device), self.peers(settings)
            fitted = {name: each for name, each in self._detectors.items() if each.device == device}
            if method not in fitted or fitted[method].peers != peers:
                detector = make_detector(method, device=str(device), peers=peers)
                other = next(iter(fitted.values()), None)
                fitted[method] = (
                    detector.adopt(other.profile, progress)
                    if other
                    else detector.fit(self.dataset.graph, progress)
                )
            self._detectors = fitted
            return fitted[method]

    def peers(self, settings: Settings) -> str | None:
        """The chosen column, unless later data lacks it or has too few nodes to each of its values."""
        with self.lock:
            if settings.peers not in self._gives_peers:
                from arc_core.features import GraphFeatures

                self._gives_peers[settings.peers] = False
                with suppress(InputError):
                    GraphFeatures(self.dataset.graph).peers(settings.peers)
                    self._gives_peers[settings.peers] = True
            return settings.peers if self._gives_peers[settings.peers] else None

    def score(self, method: str, marks: dict[str, Any], progress: Progress) -> Result:
        detector = self.detector(method, progress)
        if self.results.get(method, ())[:2] != (marks, detector):
            self.results[method] = Scored(marks, detector, detector.score(**marks, progress=progress))
        return self.results[method].result

    def unmarked(self, progress: Progress) -> Result:
        """ARC+ without any mark. It does not take the place of the latest result."""
        detector, latest = self.detector(ARC_PLUS, progress), self.results.get(ARC_PLUS)
        if latest and latest.detector is detector and not any(latest.inputs.values()):
            return latest.result
        return detector.score(progress=progress)
