"""The detectors tried on a case: against its labels, or against anomalies planted in a copy of its graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from arc_core.cases import Snapshot
from arc_core.cases.settings import LP_GAD
from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.inspection.accuracy import Assessment, assess
from arc_core.inspection.injection.inject import inject
from arc_core.inspection.studies import SEEDS, accuracy_by_context_size, accuracy_by_smoothness
from arc_core.inspection.trials import scorer
from arc_core.progress import Progress, Step, silent

if TYPE_CHECKING:
    from arc_core.detectors.base import Detector
    from arc_core.detectors.profile import Profile

TRAINED_SEEDS = range(2)  # LP-GAD trains for each draw


@dataclass(frozen=True, eq=False)
class _Bench:
    profile: Profile
    labels: pd.Series
    normal: list[str]
    anomalous: list[str]
    kind: str | None
    peers: str | None
    row_marks: dict[str, list[str]] = field(default_factory=dict)


def assess_snapshot(snapshot: Snapshot) -> Assessment:
    """The ranking on screen and the flags that are exported, against the case's labels."""
    return assess(snapshot.result.scores, snapshot.flagged["node"], _open_labels(snapshot))


def compare_detectors(
    snapshot: Snapshot, planted: bool, progress: Progress = silent
) -> dict[str, Assessment]:
    """Each detector, by title, from the case's marks and at its cut."""
    bench = _bench(snapshot, planted, _part(progress, "Preparing", 0, len(DETECTORS) + 1))
    cut = snapshot.settings.cut
    # One detector's scores mean nothing to another, so a cut by score becomes a cut by number.
    rule = (
        cut.keywords
        if cut.above is None
        else {"top": int(snapshot.within_cut.index.isin(snapshot.graph.ids[snapshot.order]).sum())}
    )
    if planted and not rule and snapshot.result.fixed_cut is not None:  # that level is set for schemes
        rule = {"top": int(bench.labels.sum())}
    assessed = {}
    for done, (method, title) in enumerate(DETECTORS.items(), 1):
        if method == snapshot.basis.method and not (planted or snapshot.basis.outdated):
            assessed[title] = assess_snapshot(snapshot)
            continue
        report = _part(progress, title, done, len(DETECTORS) + 1)
        detector = _detector(snapshot, bench, method, report)
        result = detector.score(bench.normal, bench.anomalous, report, **bench.row_marks)
        assessed[title] = assess(result.scores, result.flagged(**rule, kind=bench.kind)["node"], bench.labels)
    return assessed


def compare_context_sizes(
    snapshot: Snapshot, planted: bool, methods: Sequence[str], progress: Progress = silent
) -> dict[str, pd.DataFrame]:
    """`accuracy_by_context_size` for each method, by title."""
    bench = _bench(snapshot, planted, _part(progress, "Preparing", 0, len(methods) + 1))
    found = {}
    for done, method in enumerate(methods, 1):
        report = _part(progress, DETECTORS[method], done, len(methods) + 1)
        score = scorer(_detector(snapshot, bench, method, report))
        seeds = TRAINED_SEEDS if method == LP_GAD else SEEDS
        found[DETECTORS[method]] = accuracy_by_context_size(score, bench.labels, seeds=seeds, progress=report)
    return found


def compare_fifths(snapshot: Snapshot, progress: Progress = silent) -> pd.DataFrame:
    return accuracy_by_smoothness(snapshot.result.profile, _open_labels(snapshot), progress=progress)


def _bench(snapshot: Snapshot, planted: bool, progress: Progress) -> _Bench:
    profile, verdicts = snapshot.result.profile, snapshot.verdicts
    if not planted:
        rows = {"normal_rows": verdicts.normal_rows, "anomalous_rows": verdicts.anomalous_rows}
        marks = verdicts.normal, verdicts.anomalous
        return _Bench(profile, _open_labels(snapshot), *marks, snapshot.kind, snapshot.basis.peers, rows)
    progress(Step("Planting anomalies in a copy of the graph", 0))
    try:
        graph, labels = inject(snapshot.graph, among=snapshot.kind)
    except InputError as error:  # its remedies are arguments, which the app does not offer
        raise InputError(
            "This graph is too small or too uniform to plant anomalies in. Add labels on the Data page."
        ) from error
    profile = make_detector("arc", device=str(profile.device)).fit(graph, progress).profile
    # Anomalous marks would send the detectors after the real anomalies, which count as normal here.
    normal = [node for node in verdicts.normal if not labels.get(node, False)]
    return _Bench(profile, _unmarked(snapshot, labels), normal, [], snapshot.kind, snapshot.basis.peers)


def _detector(snapshot: Snapshot, bench: _Bench, method: str, progress: Progress) -> Detector:
    arguments = snapshot.settings.lp_gad if method == LP_GAD else {}
    detector = make_detector(method, device=str(bench.profile.device), peers=bench.peers, **arguments)
    return detector.adopt(bench.profile, progress)


def _open_labels(snapshot: Snapshot) -> pd.Series:
    """The labels that count: those of the kind being ranked, on nodes without a verdict."""
    labels, graph = snapshot.labels, snapshot.graph
    if labels is None:
        raise InputError("This case has no labels. Add them on the Data page, or use planted anomalies.")
    if graph.kinds is not None:
        labels = labels[graph.kinds[graph.ids.get_indexer(labels.index)] == snapshot.kind]
    labels = _unmarked(snapshot, labels)
    if labels.nunique() < 2:
        raise InputError(
            "Measuring needs both normal and anomalous labels among the unmarked nodes that are ranked. "
            "Add labels on the Data page, or use planted anomalies."
        )
    return labels


def _unmarked(snapshot: Snapshot, labels: pd.Series) -> pd.Series:
    verdicts, scored_on, ids = snapshot.verdicts, snapshot.result.marks, snapshot.graph.ids
    marked = verdicts.table.query("verdict != ''").index
    # An outdated LP-GAD run was trained on marks that may have been taken back since.
    return labels[~labels.index.isin([*marked, *ids[scored_on.normal], *ids[scored_on.anomalous]])]


def _part(progress: Progress, title: str, number: int, parts: int) -> Progress:
    return lambda step: progress(Step(f"{title} · {step.stage}", (number + step.done) / parts))
