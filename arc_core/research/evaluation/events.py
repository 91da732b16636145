"""Measures the row scores on a folder of labelled event tables."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.graph import Graph
from arc_core.inspection.trials import Scorer, accuracy, draw_marks
from arc_core.io import read_graph
from arc_core.progress import Progress, Step, silent
from arc_core.research.evaluation.baselines import ROW_BASELINES
from arc_core.research.evaluation.folder import Readings, csv_named, folders_with, read_truth
from arc_core.research.evaluation.tables import COLUMNS

BUDGETS = {"no-marks": (0, 0), "10+5": (10, 5), "80+20": (80, 20)}  # normal and anomalous rows
SEEDS = range(5)
ROW_ID = "row of the file"


def event_tables(folder: Path) -> list[Path]:
    return folders_with(folder, "events", "truth")


def read_event_table(folder: Path, **overrides: Any) -> tuple[Graph, pd.Series]:
    """The graph of events.csv, with each row's position from 0 as its id, and the labels by that id."""
    truth = read_truth(csv_named(folder, "truth"), "row", "label")
    events = pd.read_csv(csv_named(folder, "events"), dtype=str, keep_default_na=False)
    overrides["row_id"] = ROW_ID
    with TemporaryDirectory() as scratch:
        events.to_csv(numbered := Path(scratch) / f"{folder.name}.csv", index_label=ROW_ID)
        graph = read_graph(numbered, **overrides)
    graph.row_positions(truth["row"])  # refuses a label for a row that is not there
    return graph, truth.set_index("row")["label"]


def row_scorer(detector: Any) -> Scorer:
    return lambda normal, anomalous: detector.score(normal_rows=normal, anomalous_rows=anomalous).row_scores


def evaluate_events(
    folder: Path,
    methods: Sequence[str],
    settings: Sequence[str] = tuple(BUDGETS),
    seeds: Sequence[int] = SEEDS,
    progress: Progress = silent,
    readings: Readings | None = None,
    **detector_settings: Any,
) -> pd.DataFrame:
    """AUROC and average precision over the labelled, unmarked rows, for each method, table, setting and draw.

    Args:
        folder: Holds events.csv and truth.csv, which may be compressed, or subfolders that do.
        methods: Detectors and row baselines; others are left out.
        settings: Keys of `BUDGETS`; others are left out, as is one for which a table has too few labels.
        seeds: One for each draw of marks.
        progress: Told of each table and method.
        readings: For a subfolder's name, the reader's overrides, such as its `source` and `target`.
        detector_settings: Passed to each detector.
    """
    paths, figures = event_tables(folder), []
    for done, path in enumerate(paths):
        graph, labels = read_event_table(path, **(readings or {}).get(path.name, {}))
        for method in (method for method in methods if method in DETECTORS or method in ROW_BASELINES):
            progress(Step(f"Measuring {method} on {path.name}", done / len(paths)))
            if method in ROW_BASELINES:
                score = ROW_BASELINES[method](graph)
            else:
                score = row_scorer(make_detector(method, **detector_settings).fit(graph))
            for setting in (setting for setting in settings if setting in BUDGETS):
                with suppress(InputError):
                    found = _measure(score, labels, BUDGETS[setting], seeds)
                    figures += [(method, path.name, setting, *key, value) for key, value in found.items()]
    return pd.DataFrame(figures, columns=COLUMNS)


def _measure(
    score: Scorer, labels: pd.Series, budget: tuple[int, int], seeds: Sequence[int]
) -> Mapping[tuple[int, str], float]:
    found = {}
    for seed in seeds if any(budget) else seeds[:1]:  # without marks, all draws are the same
        normal, anomalous = draw_marks(labels, *budget, seed)
        found[seed, "row AUROC"], found[seed, "row AP"] = accuracy(
            score(normal, anomalous), labels, normal + anomalous
        )
    return found
