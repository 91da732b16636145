"""The flags as one HTML file that needs nothing else, and prints."""

from __future__ import annotations

from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from arc_core.export.handover import Handover
from arc_core.investigate.groups import group_numbers, with_shared_partners
from arc_core.investigate.layout import lay_out

LISTED = 5_000  # flagged nodes; a browser is slow with more
REASONS = 3
COLUMNS_SHOWN = 12
GROUPS_DRAWN = 6
LARGEST_DRAWN = 150
BARS = 60


def write_report(handover: Handover, stream: IO[bytes]) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    graph, decisions, groups = handover.result.graph, handover.decisions, handover.groups
    page = environment.get_template("report.html").render(
        title=handover.title,
        detector=handover.result.detector,
        suggested=handover.result.suggested,
        record=handover.record(),
        total=graph.num_nodes,
        flagged=len(handover.flagged),
        confirmed=int((decisions["verdict"] == "anomalous").sum()),
        group_count=len(groups),
        groups=[_drawing(handover, members) for members in groups[:GROUPS_DRAWN]],
        histogram=_histogram(handover),
        nodes=_entries(handover),
        cleared=[
            (node, verdict, note)
            for node, verdict, note in decisions[["verdict", "note"]].itertuples()
            if note and not handover.is_flagged[graph.ids.get_loc(node)]
        ],
    )
    stream.write(page.encode())


def _entries(handover: Handover) -> list[dict[str, Any]]:
    from arc_core.explain.reasons import explain  # loads torch

    result, graph, positions = handover.result, handover.result.graph, handover.positions[:LISTED]
    group_of = group_numbers(graph, handover.groups)
    own = list(graph.nodes.frame.iloc[:, :COLUMNS_SHOWN].items())
    decisions = handover.decisions.to_dict("index")
    rows = result.table(positions).to_dict("records")
    return [
        {
            **row,
            "reasons": [reason.text for reason in explanation.reasons],
            "group": group_of[position],
            "decision": decisions.get(row["node"]),
            "columns": [(name, _shown(values.iloc[position])) for name, values in own],
        }
        for position, row, explanation in zip(
            positions, rows, explain(result, positions, REASONS), strict=True
        )
    ]


def _shown(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return np.format_float_positional(value, trim="-") if pd.api.types.is_float(value) else str(value)


def _histogram(handover: Handover) -> dict[str, Any]:
    """Heights are square roots of counts, from 0 to 1, so that the thin tail shows."""
    scores = handover.result.values
    everyone, edges = np.histogram(scores, BARS)
    flagged, _ = np.histogram(scores[handover.positions], edges)
    heights = np.sqrt(everyone / everyone.max())
    return {
        "bars": list(zip(heights, heights * flagged / everyone.clip(min=1), strict=True)),
        "ticks": np.linspace(edges[0], edges[-1], 5),
    }


def _drawing(handover: Handover, members: np.ndarray) -> dict[str, Any]:
    """A group in a square from -1 to 1."""
    graph = handover.result.graph
    drawn = with_shared_partners(graph, members, LARGEST_DRAWN)
    adjacency = graph.adjacency[drawn][:, drawn]
    points = lay_out(adjacency)
    points -= (points.min(0) + points.max(0)) / 2
    points /= max(np.abs(points).max(), 1e-9)
    links = adjacency.tocoo()
    once = links.row < links.col
    return {
        "size": len(members),
        "ids": graph.ids[drawn].tolist(),
        "flagged": handover.is_flagged[drawn].tolist(),
        "points": points.tolist(),
        "links": np.hstack([points[links.row[once]], points[links.col[once]]]).tolist(),
    }
