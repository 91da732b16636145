"""Runs the papers' experiments on those of their graphs that are at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from arc_core.detectors import make_detector
from arc_core.detectors.profile import Profile
from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.inspection import studies
from arc_core.inspection.trials import Scorer, draw_marks, scorer, trials
from arc_core.io import read_labelled
from arc_core.progress import Progress, Step, silent
from arc_core.research.evaluation.baselines import degree_and_norm
from arc_core.research.evaluation.folder import labelled_paths
from arc_core.research.evaluation.protocol import SEEDS
from arc_core.research.reproduction import published
from arc_core.research.reproduction.variants import WithoutAlignment, WithoutContext, WithoutResidual
from arc_core.research.synthetic import FAMILIES

ARC_MARKS = 10, 0  # normal, anomalous
LP_GAD_MARKS = 80, 20  # the abstract gives no number
TESTED = list(dict.fromkeys([*published.ARC_TESTS, *published.LP_GAD.index]))
GENERATED_SIZE = 2000


def find_graphs(folders: Iterable[Path]) -> dict[str, Path]:
    """The papers' graphs, by their file names in any letter case. An earlier folder wins."""
    paths: dict[str, Path] = {}
    for folder in folders:
        paths = {path.stem.lower(): path for path in labelled_paths(folder)} | paths
    found = {name: paths[name.lower()] for name in published.SIZES.index if name.lower() in paths}
    if found.keys().isdisjoint(TESTED):
        raise InputError(
            f"No graph here is named as in the papers: {', '.join(TESTED)}. "
            "Give a folder with files such as cora.mat, or measure other graphs with `arc-gad evaluate`."
        )
    return found


class Experiments:
    """`figures` has a row for each experiment, graph, variant and draw; `sizes` one for each graph."""

    def __init__(self, paths: dict[str, Path], seeds: Sequence[int] = SEEDS, **settings: Any) -> None:
        self.paths, self.seeds, self.settings = paths, seeds, settings
        self.training = [name for name in published.ARC_TRAINING if name in paths]
        self.sizes = published.SIZES.iloc[:0].copy()
        self.figures = pd.DataFrame()

    def run(self, progress: Progress = silent) -> Experiments:
        progress(Step("Fitting the classifier of w/o C", 0))
        head = WithoutContext((self._profile(graph), labels) for graph, labels in self._training_graphs())
        names, found = [name for name in TESTED if name in self.paths], []
        for done, name in enumerate(names):
            graph, labels = self._read(name)
            try:
                for experiment, rows in self._measure(name, self._profile(graph), labels, head):
                    progress(Step(f"Measuring on {name}", done / len(names)))
                    found.append(rows.assign(experiment=experiment, graph=name))
            except InputError as error:
                raise InputError(f"{self.paths[name]} is too small to be {name}. {error}") from error
        self.figures = pd.concat(found, ignore_index=True)
        return self

    def _measure(
        self, name: str, profile: Profile, labels: pd.Series, head: WithoutContext
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        def compare(marks: tuple[int, int], variants: dict[str, Scorer]) -> pd.DataFrame:
            draws = [draw_marks(labels, *marks, seed) for seed in self.seeds]
            return pd.concat(trials(score, labels, draws).assign(variant=v) for v, score in variants.items())

        rivals = {"ARC+": self._scorer("arc+", profile), "degree and norm": degree_and_norm(profile.graph)}
        if name in published.ARC_TESTS:
            arc = self._scorer("arc", profile)
            yield "arc", compare(ARC_MARKS, {"ARC": arc} | rivals)
            variants = {
                "ARC": arc,
                "w/o A": self._scorer("arc", self._profile(profile.graph, WithoutAlignment)),
                "w/o R": self._scorer("arc", self._profile(profile.graph, WithoutResidual)),
                "w/o C": head.scorer(profile),
            }
            yield "ablation", compare(ARC_MARKS, variants)
            by_size = studies.accuracy_by_context_size(arc, labels, seeds=self.seeds)
            yield "context", by_size.rename(columns={"size": "variant"})
            by_fifth = studies.accuracy_by_smoothness(profile, labels, self.seeds)
            yield "smoothness", by_fifth.rename(columns={"fifth": "variant"})
        if name in published.LP_GAD.index:
            yield "lp-gad", compare(LP_GAD_MARKS, {"LP-GAD": self._scorer("lp-gad", profile)} | rivals)

    def _training_graphs(self) -> Iterator[tuple[Graph, pd.Series]]:
        """The paper's training graphs; generated ones if none is here."""
        yield from map(self._read, self.training)
        if not self.training:
            for family in FAMILIES.values():
                generated = family(GENERATED_SIZE)
                yield generated.graph, generated.labels

    def _read(self, name: str) -> tuple[Graph, pd.Series]:
        graph, labels = read_labelled(self.paths[name])
        width = 0 if graph.attributes is None else graph.attributes.shape[1]
        self.sizes.loc[name] = graph.num_nodes, graph.num_edges, width, labels.sum()
        return graph, labels

    def _profile(self, graph: Graph, variant: type[Profile] = Profile) -> Profile:
        arc = make_detector("arc", **self.settings)
        return variant(graph, arc.network, arc.device, arc.seed)

    def _scorer(self, method: str, profile: Profile) -> Scorer:
        return scorer(make_detector(method, **self.settings).adopt(profile))
