"""An open case, shared by every tab that shows it: what is saved, its data in memory, and its scores."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from arc_core.cases import storage
from arc_core.cases.case import Case
from arc_core.cases.data import Data
from arc_core.cases.dataset import Dataset
from arc_core.cases.files import Files, verify
from arc_core.cases.library import untouched_case
from arc_core.cases.picture import has_patterns, scene_of
from arc_core.cases.revision import Revision
from arc_core.cases.samples import Sample
from arc_core.cases.scorer import Scorer
from arc_core.cases.settings import Settings, write_settings
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.upgrade import upgraded
from arc_core.errors import WorkbenchError
from arc_core.graph import Graph
from arc_core.progress import Progress, Step, silent


class Workspace:
    def __init__(self, case: Case, dataset: Dataset) -> None:
        self.dataset, self.data = dataset, dataset.data
        self.case = case.showing(self.data, dataset.graph if dataset.is_read else None)
        self.scorer = Scorer(self.case, dataset)
        self._prepared: tuple[str, str] | None = None

    @property
    def graph(self) -> Graph:
        return self.dataset.graph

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
                data = Data(paths, options or {})
                dataset = Dataset(data, data.read(progress, options))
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
    def open(
        cls,
        case: Case,
        progress: Progress = silent,
        answers: dict[str, Any] | None = None,
        *,
        lazily: bool = False,
    ) -> Workspace:
        """Read a saved case.

        Args:
            answers: Keywords of `read_graph`, in reply to an `UnsettledError`.
            lazily: Read the files only if their graph is needed, which adding to them seldom does.
        """
        progress(Step("Checking the saved files", 0))
        _ = case.settings, case.verdicts  # any damage shows now, and not on each page
        while True:
            data = case.data
            try:
                for _, path in data.paths:
                    verify(path)
                if data.schema is None:
                    return cls(case, upgraded(case, data, answers, progress))
                return cls(case, Dataset(data, None if lazily else data.read(progress)))
            except WorkbenchError:
                if case.data.version == data.version:  # or else another process has changed it meanwhile
                    raise

    def add_data(
        self, added: Files, progress: Progress = silent, *, replacing: bool = False, **answers: Any
    ) -> Workspace:
        """As `replace_data`, with further edge files, or another node table or labels, beside the rest.

        With `replacing`, the present edge files go. Files that the case has already change nothing.
        """
        files = self.data.files
        edges = added.edges if replacing else files.edges + added.edges
        joined = Files(edges, added.nodes or files.nodes, added.labels or files.labels)
        return self._revised(Revision(joined, answers, for_new_files=True), progress)

    def replace_data(self, files: Files, progress: Progress = silent, **answers: Any) -> Workspace:
        """The same case on these files. Any failure, or a change from elsewhere, leaves it as it was.

        New edge files end a date limit, and rows that the case has not had begin a period.
        `answers` are keywords of `read_graph`, for what the new files leave in doubt.
        """
        return self._revised(Revision(files, answers), progress)

    def correct(self, changes: dict[str, Any], progress: Progress = silent) -> Workspace:
        """The same files, with some reading options or column names changed; "" lifts a date limit."""
        return self._revised(Revision(self.data.files, changes), progress)

    def reread(self, files: Files, options: dict[str, Any], progress: Progress = silent) -> Workspace:
        """These files, guessing again whatever `options` leave open. The columns keep their names."""
        return self._revised(Revision(files, options, afresh=True), progress)

    def _revised(self, revision: Revision, progress: Progress) -> Workspace:
        # Files that are still arriving for a new case are guessed afresh, and nobody has seen its flags.
        seen = not revision.afresh or self._prepared or self.case.verdicts.undoable
        closing = partial(self._close_period, progress) if seen else None
        dataset = revision.apply(self.case, self.dataset, closing, progress)
        if dataset is self.dataset:
            return self
        self.close()
        return Workspace(self.case, dataset)

    def _close_period(self, progress: Progress, files_go: bool) -> list[str] | None:
        """Save what the next period will be set against. For mere links, that includes the flags."""
        # While the rows stay and nothing was judged, the next period's scores tell as much.
        if files_go or self.case.verdicts.undoable or not self.data.episodic:
            self.scorer.monitor.keep(progress)
        if self.data.episodic:
            return None
        repeated = self.case.settings.trained_on  # the flags that were seen are those of that run
        snapshot = (self.scorer.final_snapshot if repeated else self.scorer.snapshot)(progress)
        views = [snapshot.at(snapshot.settings.cut, kind) for kind in self.data.kinds] or [snapshot]
        return sorted({node for view in views for node in view.flagged["node"]})

    def close(self) -> None:
        self.scorer.close()

    def findings(self, progress: Progress = silent) -> Snapshot:
        """The case as it stands."""
        return self.scorer.snapshot(progress)

    def keep_evidence(self, snapshot: Snapshot) -> None:
        """Save it while it is at hand, which spares a later `add_data` the scoring."""
        if snapshot.basis.method != "arc":
            self.scorer.monitor.lines(self.case.verdicts)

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
        self.keep_evidence(snapshot)
        progress(Step("Looking for patterns", 0.85))
        has_patterns(snapshot)
        progress(Step("Laying out the graph", 0.9))
        scene_of(snapshot)
        self._prepared = needs


def _needs(settings: Settings) -> tuple[str, str]:
    return settings.detector, settings.device
