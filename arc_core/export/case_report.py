"""What a report prints of a whole case, or of a set of its flags."""

from __future__ import annotations

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from arc_core.export.evidence import Evidence
from arc_core.export.handover import Handover
from arc_core.export.printed import Printed, column, picture, printed
from arc_core.export.rows import patterns_taken
from arc_core.export.scheme_report import decisions, scheme_parts
from arc_core.export.summary import case_narrative
from arc_core.investigate.groups import with_shared_partners
from arc_core.investigate.histogram import score_histogram
from arc_core.investigate.layout import lay_out
from arc_core.investigate.names import display_names

LISTED = 5_000  # flagged nodes; a browser is slow with more
LINES_OF_A_FINDING = 200
PATTERNS_LISTED, PATTERNS_DRAWN = 20, 3
COLUMNS_SHOWN = 12
GROUPS_DRAWN = 6
LARGEST_DRAWN = 150
BARS = 60


def case_parts(handover: Handover) -> dict[str, Any]:
    """What templates/case.html shows."""
    graph, scope, groups = handover.graph, handover.scope, _groups(handover)
    taken, judged, rows = graph.ids[handover.positions], handover.decisions, handover.row_decisions
    if scope:
        judged = judged[judged.index.isin(taken)]
        rows = rows[np.isin(graph.row_positions(rows.index), handover.edge_rows)]
        counts = {"Nodes in this report": len(taken), "Edge rows behind them": len(handover.edge_rows)}
    else:
        counts = {"Nodes scored": graph.num_nodes, "Flagged": len(taken), "Findings": len(handover.findings)}
    counts |= {"Marked anomalous": (judged["verdict"] == "anomalous").sum(), "Connected groups": len(groups)}
    verdicts, patterns = judged["verdict"].to_dict(), patterns_taken(handover)
    pictures = [
        (f"Pattern {place}: {pattern.kind}", picture(graph, pattern.row_numbers, verdicts, {}))
        for place, pattern in islice(patterns.items(), PATTERNS_DRAWN)
    ]
    others = judged[(judged["note"] != "") & ~judged.index.isin(taken)]
    return {
        "facts": [(name, f"{count:,}") for name, count in counts.items()],
        "narrative": case_narrative(handover),
        "findings": [
            (evidence.scope.title, scheme_parts(evidence, LINES_OF_A_FINDING))
            for evidence in map(Evidence, handover.each_finding())
        ],
        "patterns": _patterns(handover),
        "pattern_pictures": [(name, drawn) for name, drawn in pictures if drawn],
        "flagged": len(taken),
        "nodes": _entries(handover),
        "group_count": len(groups),
        "groups": [_drawing(handover, *group) for group in islice(groups.items(), GROUPS_DRAWN)],
        "histogram": None if scope else _histogram(handover),
        "others": decisions(others, rows[rows["note"] != ""], LISTED),
    }


def _patterns(handover: Handover) -> Printed | None:
    patterns = patterns_taken(handover)
    lines = [
        (place, each.kind, each.text, len(each.positions), len(each.row_numbers), f"{each.strength:.1f}")
        for place, each in islice(patterns.items(), PATTERNS_LISTED)
    ]
    table = pd.DataFrame(lines, columns=["No.", "Kind", "What happened", "Nodes", "Rows", "Strength"])
    *columns, strength = (column(*each) for each in table.items())
    return printed([*columns, strength._replace(look="number")], len(patterns))


def _groups(handover: Handover) -> dict[int, np.ndarray]:
    """By number, the groups of which two or more members are handed over."""
    members = pd.Series(handover.positions).groupby(handover.groups[handover.positions])
    return {number: nodes.to_numpy() for number, nodes in members if number and len(nodes) > 1}


def _entries(handover: Handover) -> list[dict[str, Any]]:
    graph, positions = handover.graph, handover.positions[:LISTED]
    judged = handover.decisions.to_dict("index")
    cells = handover.node_cells(positions, as_written=True).drop(
        columns=graph.name_column or [], errors="ignore"
    )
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
            "reasons": [*_alert(handover, row["node"]), *reasons],
            "group": group,
            "decision": judged.get(row["node"]),
            "columns": [
                (column, _shown(cell))
                for column, cell in zip(cells, own, strict=True)
                if pd.notna(cell) and cell != bare
            ][:COLUMNS_SHOWN],
        }
        for row, bare, name, reasons, group, own in zip(*columns, strict=True)
    ]


def _alert(handover: Handover, node: str) -> list[str]:
    alerts = None if handover.scope else handover.alerts  # they may tell of other findings
    return [alerts.summary(node)] if alerts and node in alerts.table.index else []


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
