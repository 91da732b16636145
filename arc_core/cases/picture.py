"""What is drawn of a snapshot, and in which colours."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from arc_core.cases.finding import FINDING
from arc_core.cases.findings import findings_of
from arc_core.cases.items import Item, pattern_of, patterns_holding
from arc_core.cases.log import NODE, ROW
from arc_core.cases.snapshot import Snapshot
from arc_core.graph import NOBODY
from arc_core.investigate.roles import flows
from arc_core.investigate.scene import PART_CENTRES, Scene

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern

SMALL_PATTERN = 12  # nodes
AROUND_A_ROW = 3  # rows before it and after it


class Story(NamedTuple):
    """The rows that tell what happened to an item."""

    title: str
    rows: np.ndarray
    nodes: np.ndarray  # positions that must be in the picture


def has_patterns(snapshot: Snapshot) -> bool:
    """Whether the rows show any scheme, whatever the marks. A bare edge list is not searched for this."""
    from arc_core.detectors.row_result import WEAKEST_PATTERN

    events = snapshot.result.rows.events
    return events.episodic and events.schemes.strengths.max(initial=0) >= WEAKEST_PATTERN


def story_of(snapshot: Snapshot, item: Item) -> Story | None:
    """A pattern's or finding's rows, or those of a row's or node's episode. None where links tell more."""
    from arc_core.detectors.row_reasons import WEAKEST_PART

    graph, scored, nobody = snapshot.graph, snapshot.result.rows, np.empty(0, int)
    if pattern := pattern_of(snapshot, item):
        return Story("", pattern.row_numbers, nobody)
    if item.what == FINDING:
        contents = findings_of(snapshot)[item.key].within(graph)
        return Story("", contents.rows, contents.positions)
    if item.what == ROW:
        row = graph.row_positions(item.rows)
        ends = np.setdiff1d([graph.sources[row], graph.targets[row]], [NOBODY])
        for pattern in patterns_holding(snapshot, row):
            return Story(f"The {pattern.kind} that the row is part of", pattern.row_numbers, ends)
        around = _around(snapshot, row[0])
        return Story("The row, with what led to it and followed" if len(around) > 1 else "", around, ends)
    if item.what == NODE and scored.events.episodic:
        position = graph.positions(item.nodes)
        for pattern, part in scored.patterns_of(position[0])[:1]:
            if part >= WEAKEST_PART:
                return _part_in(snapshot, pattern, position)
    return None


def _part_in(snapshot: Snapshot, pattern: Pattern, position: np.ndarray) -> Story:
    """In a large pattern, the node's own partners would be folded away among the others."""
    graph, rows = snapshot.graph, pattern.row_numbers
    own = rows[np.any([nodes[rows] == position for nodes in graph.parties.values()], 0)]
    if len(pattern.positions) > SMALL_PATTERN and flows(graph) and 1 < len(own) < len(rows):
        return Story(f"Its own part in the {pattern.kind}", own, position)
    return Story(f"The {pattern.kind} that it is part of", rows, position)


def _around(snapshot: Snapshot, row: int) -> np.ndarray:
    """The row, the last few that reached its source before it, and the first few that left its target."""
    timeline, (source, target) = snapshot.result.rows.events.timeline, snapshot.graph.relations[0]
    if not timeline.timed:
        return np.array([row])
    event = timeline.events[row]
    into, out = (
        timeline.events_of(timeline.sources[event], target),
        timeline.events_of(timeline.targets[event], source),
    )
    return timeline.rows[np.r_[into[into < event][-AROUND_A_ROW:], event, out[out > event][:AROUND_A_ROW]]]


def heat_of(snapshot: Snapshot, positions: np.ndarray) -> np.ndarray:
    """Scores for colouring: 0 for the lower three quarters, 0.6 at the cut, 1 at the top."""
    values, order = snapshot.result.values, snapshot.order
    cut = min(max(len(snapshot.flagged) - 1, 1), len(order) // 8)
    # Anchored at ranks, so that a few extreme scores do not wash out the rest.
    anchors = values[order.take([max(len(order) // 4, 1), cut, cut // 2, cut // 8], mode="clip")]
    if anchors[0] == anchors[-1]:
        return np.zeros(len(positions))
    return np.interp(values[positions], anchors, [0, 0.6, 0.8, 1])


def scene_of(snapshot: Snapshot, node: str | None = None, *, steady: bool = False) -> Scene:
    """What to draw of the graph, `node` included. If `steady`, a new ranking does not move it."""
    verdicts, ids, stage = snapshot.verdicts, snapshot.graph.ids, snapshot.dataset.stage
    if steady and stage.current and node in stage.current.ids:
        return stage.current
    marks = ids.get_indexer([*verdicts.anomalous, *verdicts.normal][: PART_CENTRES // 4])
    wanted = pd.unique(np.concatenate([marks, snapshot.order[:PART_CENTRES]]))
    return stage.scene(wanted, snapshot.result.values, None if node is None else ids.get_loc(node))
