"""An open case: its graph, its fitted detectors and its LP-GAD run, shared by every tab that shows it."""

from __future__ import annotations

from dataclasses import replace
from threading import RLock
from typing import TYPE_CHECKING, Any

import pandas as pd

from arc_core.background import Run
from arc_core.cases.case import Case, Data, untouched_case
from arc_core.cases.files import Files, verify
from arc_core.cases.findings import Findings
from arc_core.cases.naming import reading_options, renamed
from arc_core.cases.settings import ARC_PLUS, LP_GAD, Settings
from arc_core.cases.verdicts import Verdicts
from arc_core.detectors import make_detector
from arc_core.graph import Graph, Role
from arc_core.io import labels_from, read_graph, read_labels
from arc_core.progress import Progress, Step, silent
from arc_core.samples import Sample
from arc_core.scene import Stage

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector
    from arc_core.detectors.result import Result


class Workspace:
    def __init__(self, case: Case, data: Data, progress: Progress = silent) -> None:
        self.case, self.data = case, data
        files = data.files
        self.as_read: Graph = read_graph(
            files.edges, files.nodes, progress=progress, **reading_options(data.options)
        )
        self.graph = renamed(self.as_read, data.options)
        self.stage = Stage(self.graph)
        self.training: Run[None] | None = None  # the latest LP-GAD run
        self._file_labels = None if files.labels is None else read_labels(files.labels, self.graph)
        self._column_labels: dict[tuple[str, str | None], pd.Series] = {}
        self._lock = RLock()
        self._prepared: tuple[str, str] | None = None
        self._detectors: dict[str, Detector] = {}
        self._results: dict[str, tuple[dict[str, Any], Detector, Result]] = {}  # each detector's latest
        self._findings: tuple[Verdicts, Findings] | None = None

    @classmethod
    def create(
        cls,
        settings: Settings,
        files: Files,
        options: dict[str, Any] | None = None,
        progress: Progress = silent,
    ) -> Workspace:
        """Read the files and save them as a new case. Nothing is saved if they cannot be read."""
        progress(Step("Copying the files into the case", 0))
        with Case.new(settings) as case, case.changing_data(files.listed(), options or {}) as data:
            return cls(case, data, progress)

    @classmethod
    def of_sample(cls, sample: Sample, progress: Progress = silent) -> Workspace:
        """The sample as shipped. Cases in which it has been worked on are left as they are."""
        settings = Settings(sample.title, sample.name)
        if case := untouched_case(settings):
            return cls.open(case, progress)
        return cls.create(settings, Files((sample.edges,), sample.nodes, sample.labels), {}, progress)

    @classmethod
    def open(cls, case: Case, progress: Progress = silent) -> Workspace:
        progress(Step("Checking the saved files", 0))
        data = case.data
        for _, path in data.paths:
            verify(path)
        return cls(case, data, progress)

    def reread(self, files: Files, options: dict[str, Any], progress: Progress = silent) -> Workspace:
        """The same case on other files or reading options. If they cannot be read, the case is unchanged."""
        progress(Step("Copying the files into the case", 0))
        with self._lock, self.case.changing_data(files.listed(), options) as data:
            successor = Workspace(self.case, data, progress)
        self.close()
        self.case.update(trained_on=None, sample=None)
        return successor

    def replace_data(self, files: Files, progress: Progress = silent) -> Workspace:
        """Move on to a newer export, remembering what was flagged so that new flags stand out."""
        flagged = self.findings(progress).flagged["node"].tolist()
        successor = self.reread(files, self.data.options, progress)
        self.case.update(flagged_before=flagged)
        return successor

    def close(self) -> None:
        if self.training:
            self.training.cancel()

    def labels(self, settings: Settings) -> pd.Series | None:
        """Ground truth, True for anomalous: from the chosen column, or else from the file of labels."""
        column, end = settings.label_column, settings.label_end
        table = self.graph.nodes if end is None else self.graph.edges
        if column is None or column not in table.columns(Role.LABEL):
            return self._file_labels
        return self.column_labels(column, end)

    def column_labels(self, column: str, end: str | None) -> pd.Series:
        if (column, end) not in self._column_labels:
            self._column_labels[column, end] = labels_from(self.graph, column, end)
        return self._column_labels[column, end]

    def detector(self, method: str, progress: Progress = silent) -> Detector:
        """The fitted detector, with its default arguments. All of them share one profile of the graph."""
        progress(Step("Loading the detector", 0))
        from arc_core.devices import choose_device

        device = choose_device(self.case.settings.device)
        with self._lock:
            fitted = {name: each for name, each in self._detectors.items() if each.device == device}
            if method not in fitted:
                detector, other = make_detector(method, device=str(device)), next(iter(fitted.values()), None)
                fitted[method] = (
                    detector.adopt(other.profile, progress) if other else detector.fit(self.graph, progress)
                )
            self._detectors = fitted
            return fitted[method]

    @property
    def ready(self) -> bool:
        """Whether `prepare` has been done for the present detector and device."""
        return self._prepared == _needs(self.case.settings)

    def prepare(self, progress: Progress = silent) -> None:
        """Do the slow work that the first look at the findings needs."""
        needs = _needs(self.case.settings)
        findings = self.findings(lambda step: progress(replace(step, done=0.8 * step.done)))
        progress(Step("Working out the reasons", 0.8))
        findings.result.explain(self.graph.ids[findings.order[0]])
        progress(Step("Laying out the graph", 0.9))
        findings.scene()
        self._prepared = needs

    def findings(self, progress: Progress = silent) -> Findings:
        """The case as it stands. Only what has changed since the last call is worked out again."""
        with self._lock:
            settings, saved = self.case.settings, self.case.verdicts
            before = self._findings[1] if self._findings and self._findings[0] is saved else None
            verdicts = before.verdicts if before else saved.within(self.graph.ids)
            method = self._method_on_show(settings)
            if method != LP_GAD:
                self._score(method, _marks(verdicts), progress)
            scored_on, detector, result = self._results[method]
            if before and before.result is result and before.settings == settings:
                return before
            outdated = method == LP_GAD and scored_on != _marks(verdicts) | {"arguments": settings.lp_gad}
            findings = Findings(self, settings, verdicts, method, detector, result, outdated)
            self._findings = saved, findings
            return findings

    @property
    def trained(self) -> Result | None:
        """The result of the last LP-GAD run that finished."""
        return self._results[LP_GAD][2] if LP_GAD in self._results else None

    def train(self) -> None:
        """Start LP-GAD in the background, on the present marks and arguments."""
        marks = _marks(self.case.verdicts.within(self.graph.ids))
        self._start_training(marks | {"arguments": self.case.settings.lp_gad})

    def _method_on_show(self, settings: Settings) -> str:
        """ARC+ stands in for LP-GAD until a run has finished."""
        if settings.detector != LP_GAD or LP_GAD in self._results:
            return settings.detector
        # In a reopened case the last run is repeated. Runs are seeded, so it ends the same.
        if settings.trained_on and self.training is None:
            self._start_training(settings.trained_on)
        return ARC_PLUS

    def _score(self, method: str, marks: dict[str, Any], progress: Progress) -> None:
        detector = self.detector(method, progress)
        if self._results.get(method, ())[:2] != (marks, detector):
            self._results[method] = marks, detector, detector.score(**marks, progress=progress)

    def _start_training(self, inputs: dict[str, Any]) -> None:
        def work(progress: Progress) -> None:
            profile = self.detector(ARC_PLUS, progress).profile
            detector = make_detector(LP_GAD, device=str(profile.device), **inputs["arguments"])
            result = detector.adopt(profile, progress).score(inputs["normal"], inputs["anomalous"], progress)
            self.case.update(trained_on=inputs)
            self._results[LP_GAD] = inputs, detector, result

        self.close()
        self.training = Run(work)


def _marks(verdicts: Verdicts) -> dict[str, Any]:
    return {"normal": verdicts.normal, "anomalous": verdicts.anomalous}


def _needs(settings: Settings) -> tuple[str, str]:
    return settings.detector, settings.device
