"""Measures what a detector makes of planted schemes with no marks: ranks, row scores, patterns and flags."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from arc_core.detectors import DETECTORS, make_detector
from arc_core.errors import InputError
from arc_core.graph import NOBODY
from arc_core.inspection.trials import accuracy
from arc_core.io import read_graph
from arc_core.progress import Progress, Step, silent
from arc_core.research.evaluation.folder import Readings, csv_named, folders_with, read_truth
from arc_core.research.evaluation.tables import COLUMNS

TOPS = (10, 50, 100)  # of the nodes of each kind
FIRST_PATTERNS = (10, 30)


def scenarios(folder: Path) -> list[Path]:
    """Folders whose truth.csv is about nodes."""
    return [path for path in folders_with(folder, "truth") if "node" in _header(csv_named(path, "truth"))]


def judge(result: Any, nodes: pd.DataFrame, rows: pd.DataFrame | None = None) -> dict[str, float]:
    """A result's figures against the truth, as `EventTable.truth` gives it.

    A pattern finds a scheme if at least half of its rows are the scheme's; without `rows`, half of its nodes
    that act. Schemes with no row in the result's graph, as those of another period, count as not planted.

    Args:
        result: What a detector's `score` returned.
        nodes: `node`, `label` and, optionally, `scheme`.
        rows: The planted rows: their ids in the first column, and `scheme`.
    """
    graph, planted = result.graph, nodes[nodes["label"].astype(bool)]
    if rows is not None:
        scheme_of = rows.set_index(rows.columns[0])["scheme"]
        scheme_of = scheme_of[scheme_of.index.isin(graph.row_ids)]
        planted = planted[planted["scheme"].isin(scheme_of)] if "scheme" in planted else planted
    places = graph.find(planted["node"])  # one that the reader lost is planted all the same, and missed
    planted, ids, count = planted[places != NOBODY], graph.ids[places[places != NOBODY]], len(places)
    ranks, flagged = result.ranks[ids].to_numpy(), result.flagged().index
    figures: dict[str, float] = {"planted nodes": count}
    figures |= {f"planted nodes in the top {top}": (ranks <= top).sum() for top in TOPS}
    figures |= {"nodes flagged": len(flagged), "planted nodes flagged": ids.isin(flagged).sum()}

    if rows is not None:
        members = [pd.Index(pattern.rows) for pattern in result.patterns[: max(FIRST_PATTERNS)]]
        if len(scheme_of):
            labels = pd.Series(graph.row_ids.isin(scheme_of.index), graph.row_ids)
            figures["AP of the planted rows"] = accuracy(result.row_scores, labels).auprc
    elif "scheme" in planted:
        scheme_of = planted["scheme"].set_axis(ids)
        acting = graph.ids if graph.kinds is None else graph.ids[~graph.kinds.isin(graph.identifier_kinds)]
        members = [acting.intersection(pattern.nodes) for pattern in result.patterns[: max(FIRST_PATTERNS)]]
    else:
        return figures
    figures["schemes"] = scheme_of.nunique()
    if "scheme" in planted:
        figures["schemes with a node in the top 50"] = planted["scheme"][ranks <= 50].nunique()
    shares = [scheme_of.reindex(part).value_counts() / max(1, len(part)) for part in members]
    for first in FIRST_PATTERNS:
        found = {scheme for share in shares[:first] for scheme in share.index[share >= 0.5]}
        figures[f"schemes among the first {first} patterns"] = len(found)
    return figures


def evaluate_scenarios(
    folder: Path,
    methods: Sequence[str],
    progress: Progress = silent,
    readings: Readings | None = None,
    **detector_settings: Any,
) -> pd.DataFrame:
    """The figures of `judge`, for each method and each file of events on its own.

    Args:
        folder: Holds truth.csv, maybe truth_rows.csv, and the data; or subfolders that do. The largest CSV
            file and those with its header are events, and one with another header is the node table.
        methods: Detectors; others are left out.
        progress: Told of each file and method.
        readings: For a subfolder's name, the reader's overrides.
        detector_settings: Passed to each detector.
    """
    paths, figures = scenarios(folder), []
    for done, path in enumerate(paths):
        nodes = read_truth(csv_named(path, "truth"), "node", "label")
        rows = (
            read_truth(csv_named(path, "truth_rows"), "scheme") if folders_with(path, "truth_rows") else None
        )
        periods, node_table = _data_files(path)
        overrides = dict((readings or {}).get(path.name, {}))
        if rows is not None:
            overrides.setdefault("row_id", rows.columns[0])
        for period in periods:
            name = path.name if len(periods) == 1 else f"{path.name}/{period.name.partition('.')[0]}"
            graph = read_graph(period, node_table, **overrides)
            for method in (method for method in methods if method in DETECTORS):
                progress(Step(f"Measuring {method} on {name}", done / len(paths)))
                found = judge(make_detector(method, **detector_settings).fit(graph).score(), nodes, rows)
                figures += [(method, name, "no-marks", 0, *figure) for figure in found.items()]
    return pd.DataFrame(figures, columns=COLUMNS)


def _header(path: Path) -> list[str]:
    return list(pd.read_csv(path, nrows=0))


def _data_files(folder: Path) -> tuple[list[Path], Path | None]:
    files = sorted(path for path in folder.glob("*.csv*") if not path.name.startswith("truth"))
    if not files:
        raise InputError(f"{folder} has a truth but no data. Add a CSV file of events.")
    events = _header(max(files, key=lambda path: path.stat().st_size))
    if len(others := [path for path in files if _header(path) != events]) > 1:
        raise InputError(f"{folder} has several files that are not events. Keep at most one, the node table.")
    return [path for path in files if path not in others], next(iter(others), None)
