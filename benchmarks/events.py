"""From event rows to node scores, row scores and patterns, beside IBM's pattern preprocessor."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from arc_core import read_graph
from arc_core.detectors import make_detector
from arc_core.graph import Graph
from arc_core.research.synthetic.events import EVENT_FAMILIES
from benchmarks.engine import seconds

PUBLIC = ("scenarios/bank/q1.csv.gz", "events/tide/events.csv.gz")
BATCH, DAY = 2048, 86_400
TOLD = 30  # patterns whose sentences are written


def whole_job(graph: Graph, device: torch.device) -> None:
    result = make_detector("arc+", device=str(device)).fit(replace(graph)).score()
    _ = result.scores, result.row_scores, [pattern.text for pattern in result.patterns[:TOLD]]


def preprocess(graph: Graph) -> None:
    """All its patterns, on two threads. It makes features, and neither scores nor finds anything."""
    from snapml import GraphFeaturePreprocessor

    frame, windows = graph.rows.frame, dict.fromkeys(("fan", "degree", "temp-cycle", "lc-cycle"), DAY)
    windows["scatter-gather"] = DAY // 4
    preprocessor = GraphFeaturePreprocessor()
    preprocessor.set_params(
        {"num_threads": 2, "time_window": DAY, "vertex_stats_tw": DAY, "vertex_stats_cols": [4]}
        | dict.fromkeys(windows, True)
        | {f"{pattern}_tw": window for pattern, window in windows.items()}
    )
    times = frame[graph.time_column].to_numpy("datetime64[s]").astype(np.int64)
    columns = (
        np.arange(graph.num_rows),
        graph.sources + 1,
        graph.targets + 1,
        times,
        frame[graph.amount_column],
    )
    edges = np.column_stack(columns)[np.argsort(times, kind="stable")]
    for start in range(0, len(edges), BATCH):
        preprocessor.transform(edges[start : start + BATCH])


def run(folder: Path, device: torch.device) -> Iterator[tuple[str, pd.DataFrame]]:
    graphs = {name: read_graph(path) for name in PUBLIC if (path := folder.parents[1] / name).exists()}
    graphs["a generated bank"] = EVENT_FAMILIES["bank"](
        20_000, days=90, resolution="second", outside="none"
    ).graph
    table = pd.DataFrame(
        {
            name: {
                "rows": graph.num_rows,
                "snapml s": seconds(partial(preprocess, graph)),
                "ARC+ s": seconds(partial(whole_job, graph, device)),
            }
            for name, graph in graphs.items()
        }
    ).T
    yield "Rows to scores and patterns", table.assign(ratio=table["snapml s"] / table["ARC+ s"])
