"""The flags as one HTML file that needs nothing else, and prints."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from arc_core.cases.basis import Basis
from arc_core.export.handover import Handover
from arc_core.export.record import changed_marks
from arc_core.investigate.groups import with_shared_partners
from arc_core.investigate.histogram import score_histogram
from arc_core.investigate.layout import lay_out
from arc_core.investigate.names import display_names

LISTED = 5_000  # flagged nodes; a browser is slow with more
COLUMNS_SHOWN = 12
GROUPS_DRAWN = 6
LARGEST_DRAWN = 150
BARS = 60


def write_report(handover: Handover, stream: IO[bytes]) -> None:
    """Writes the report on a `handover` into `stream`. With a scope, it counts and names only that."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    graph, decisions, scope = handover.graph, handover.decisions, handover.scope
    taken, basis = graph.ids[handover.positions], Basis(handover.result, handover.kind)
    if scope:
        decisions = decisions[decisions.index.isin(taken)]
    changes, groups = changed_marks(Basis(handover.result), handover.decisions["verdict"]), _groups(handover)
    others = decisions[(decisions["note"] != "") & ~decisions.index.isin(taken)]
    page = environment.get_template("report.html").render(
        title=handover.title,
        scope=scope and scope.title,
        detector=handover.result.detector,
        suggested=bool(basis.suggested),
        changes=changes,
        record=handover.record(),
        total=graph.num_nodes,
        rows=len(handover.edge_rows),
        flagged=len(taken),
        confirmed=int((decisions["verdict"] == "anomalous").sum()),
        group_count=len(groups),
        groups=[_drawing(handover, *group) for group in islice(groups.items(), GROUPS_DRAWN)],
        histogram=None if scope else _histogram(handover),
        nodes=_entries(handover),
        cleared=list(others[["verdict", "note"]].itertuples()),
    )
    stream.write(page.encode())


def _groups(handover: Handover) -> dict[int, np.ndarray]:
    """By number, the groups of which two or more members are handed over."""
    members = pd.Series(handover.positions).groupby(handover.groups[handover.positions])
    return {number: nodes.to_numpy() for number, nodes in members if number and len(nodes) > 1}


def _entries(handover: Handover) -> list[dict[str, Any]]:
    graph, positions = handover.graph, handover.positions[:LISTED]
    decisions = handover.decisions.to_dict("index")
    cells = graph.nodes.cells(positions).drop(columns=graph.name_column or [], errors="ignore")
    columns = (
        handover.result.table(positions).to_dict("records"),
        graph.bare_ids[positions],
        display_names(graph, positions),
        handover.reasons(positions),
        handover.groups[positions],
        cells.astype(object).to_numpy(),
    )
    return [
        {
            **row,
            "name": name,
            "reasons": reasons,
            "group": group,
            "decision": decisions.get(row["node"]),
            "columns": [
                (column, _shown(cell))
                for column, cell in zip(cells, own, strict=True)
                if pd.notna(cell) and cell != bare
            ][:COLUMNS_SHOWN],
        }
        for row, bare, name, reasons, group, own in zip(*columns, strict=True)
    ]


def _shown(value: Any) -> str:
    return np.format_float_positional(value, trim="-") if pd.api.types.is_float(value) else str(value)


def _histogram(handover: Handover) -> dict[str, Any]:
    """Of the ranked kind. Heights are square roots of counts, from 0 to 1, so that the thin tail shows."""
    scores, kinds = handover.result.values, handover.graph.kinds
    ranked = np.asarray(kinds == handover.kind) if handover.kind else np.ones(len(scores), bool)
    edges, counts, flagged = score_histogram(scores[ranked], scores[ranked & handover.is_flagged[:-1]], BARS)
    heights = np.sqrt(counts / counts.max())
    return {
        "bars": list(zip(heights, heights * flagged / counts.clip(min=1), strict=True)),
        "ticks": edges[:: BARS // 4],
    }


def _drawing(handover: Handover, number: int, members: np.ndarray) -> dict[str, Any]:
    """A group in a square from -1 to 1."""
    graph = handover.graph
    drawn = with_shared_partners(graph, members, LARGEST_DRAWN)
    drawn = drawn[~handover.withheld.nodes[drawn]]
    adjacency = graph.adjacency[drawn][:, drawn]
    points = lay_out(adjacency)
    points -= (points.min(0) + points.max(0)) / 2
    points /= max(np.abs(points).max(), 1e-9)
    links = adjacency.tocoo()
    once = links.row < links.col
    return {
        "number": number,
        "size": len(members),
        "ids": graph.ids[drawn].tolist(),
        "flagged": handover.is_flagged[drawn].tolist(),
        "points": points.tolist(),
        "links": np.hstack([points[links.row[once]], points[links.col[once]]]).tolist(),
    }
