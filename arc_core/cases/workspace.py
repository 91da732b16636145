"""An open case, shared by every tab that shows it: what is saved, its data in memory, and its scores."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from arc_core.cases import storage
from arc_core.cases.case import Case
from arc_core.cases.data import Data
from arc_core.cases.dataset import Dataset
from arc_core.cases.files import Files, verify
from arc_core.cases.library import untouched_case
from arc_core.cases.picture import scene_of
from arc_core.cases.samples import Sample
from arc_core.cases.scorer import Scorer
from arc_core.cases.settings import Settings, write_settings
from arc_core.cases.snapshot import Snapshot
from arc_core.progress import Progress, Step, silent


class Workspace:
    def __init__(self, case: Case, dataset: Dataset) -> None:
        self.dataset, self.data, self.graph = dataset, dataset.data, dataset.graph
        self.case = case.showing(self.data, self.graph)
        self.scorer = Scorer(self.case, dataset)
        self._prepared: tuple[str, str] | None = None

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
        with Case.new() as case:
            with storage.new_database(case.database) as database:
                write_settings(database, settings)
            with case.trying(files.listed(), None) as paths:
                dataset = Dataset(Data(paths, options or {}), progress)
                case.commit(dataset.data, "create", ", ".join(path.name for _, path in paths))
        return cls(case, dataset)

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
        return cls(case, Dataset(data, progress))

    def reread(self, files: Files, options: dict[str, Any], progress: Progress = silent) -> Workspace:
        """The same case on other files or reading options. If they cannot be read, the case is unchanged."""
        progress(Step("Copying the files into the case", 0))
        with self.case.trying(files.listed(), self.data) as paths:
            later = Files.of([*paths]).edges != self.data.files.edges
            dataset = Dataset(Data(paths, options, self.data.version + 1, self.data.period + later), progress)
            names = ", ".join(path.name for _, path in paths)
            self.case.commit(dataset.data, "replace", names, trained_on=None, sample=None)
        self.close()
        return Workspace(self.case, dataset)

    def replace_data(self, files: Files, progress: Progress = silent) -> Workspace:
        """Move on to a newer export, remembering what was flagged so that new flags stand out."""
        flagged = self.findings(progress).flagged["node"].tolist()
        successor = self.reread(files, self.data.options, progress)
        self.case.update(flagged_before=flagged)
        return successor

    def close(self) -> None:
        self.scorer.close()

    def findings(self, progress: Progress = silent) -> Snapshot:
        """The case as it stands."""
        return self.scorer.snapshot(progress)

    @property
    def ready(self) -> bool:
        """Whether `prepare` has been done for the present detector and device."""
        return self._prepared == _needs(self.case.settings)

    def prepare(self, progress: Progress = silent) -> None:
        """Do the slow work that the first look at the snapshot needs."""
        needs = _needs(self.case.settings)
        snapshot = self.findings(lambda step: progress(replace(step, done=0.8 * step.done)))
        progress(Step("Working out the reasons", 0.8))
        snapshot.result.explain(self.graph.ids[snapshot.order[0]])
        progress(Step("Laying out the graph", 0.9))
        scene_of(snapshot)
        self._prepared = needs


def _needs(settings: Settings) -> tuple[str, str]:
    return settings.detector, settings.device
