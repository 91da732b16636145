"""Measures the node scores on a folder of labelled graphs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.inspection.trials import Draw, Scorer, accuracy, draw_marks, scorer
from arc_core.progress import Progress, Step, silent
from arc_core.research.evaluation import protocol
from arc_core.research.evaluation.baselines import BASELINES
from arc_core.research.evaluation.folder import labelled_graphs, labelled_paths
from arc_core.research.evaluation.tables import COLUMNS

_DRAWS: dict[str, Callable[[Graph, pd.Series, int], Draw]] = {
    "10+0": lambda graph, labels, seed: draw_marks(labels, 10, 0, seed),
    "10+5": lambda graph, labels, seed: draw_marks(labels, 10, 5, seed),
    "80+20": lambda graph, labels, seed: draw_marks(labels, 80, 20, seed),
    "no-marks": lambda graph, labels, seed: ([], []),
    "one-wrong": lambda graph, labels, seed: protocol.draw_with_mistake(labels, seed),
    "one-neighbourhood": protocol.draw_from_neighbourhood,
}
REVIEW = "review"
SETTINGS = (*_DRAWS, REVIEW)
METHODS = (*DETECTORS, *BASELINES)


def evaluate(
    folder: Path,
    methods: Sequence[str],
    settings: Sequence[str] = SETTINGS,
    seeds: Sequence[int] = protocol.SEEDS,
    progress: Progress = silent,
    **detector_settings: Any,
) -> pd.DataFrame:
    """One row for each method, graph, setting, draw and metric.

    A setting is left out where the graph has too few labels for it, or the method cannot use it.
    """
    total, rows = len(labelled_paths(folder)), []
    for done, (name, graph, labels) in enumerate(labelled_graphs(folder)):
        for method in (method for method in methods if method in METHODS):
            progress(Step(f"Measuring {method} on {name}", done / total))
            if method in BASELINES:
                score = BASELINES[method](graph)
            else:
                score = scorer(make_detector(method, **detector_settings).fit(graph))
            for setting in settings:
                with suppress(InputError):
                    found = list(_measure(score, graph, labels, setting, seeds))
                    rows += [(method, name, setting, *figure) for figure in found]
    if not rows:
        raise InputError(
            f"Nothing could be measured in {folder}. A graph needs labelled nodes of both classes, "
            "and more of each than the marks that are drawn."
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def _measure(
    score: Scorer, graph: Graph, labels: pd.Series, setting: str, seeds: Sequence[int]
) -> Iterator[tuple[int, str, float]]:
    for seed in seeds:
        if setting != REVIEW:
            normal, anomalous = _DRAWS[setting](graph, labels, seed)
            found = accuracy(score(normal, anomalous), labels, normal + anomalous)
            yield from ((seed, "AUROC", found.auroc), (seed, "AUPRC", found.auprc))
        elif seed in protocol.REVIEW_SEEDS:
            yield seed, "Anomalies in 100 reviews", protocol.review_loop(score, labels, seed)
