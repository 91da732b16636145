"""What one verdict is about: a node, a row, a group, a pattern or one of the analyst's own findings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from arc_core.cases.finding import FINDING, Finding
from arc_core.cases.findings import findings_of
from arc_core.cases.log import NODE, ROW, Verdict
from arc_core.cases.snapshot import Snapshot
from arc_core.explain.phrases import counted
from arc_core.investigate.roles import INTERMEDIARY, is_identifier

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern

GROUP, PATTERN = "group", "pattern"


@dataclass(frozen=True)
class Item:
    """Its members are those that were on screen, however the ranking has moved since."""

    nodes: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()  # a pattern's follow from its key, and are named only when it is judged
    what: str = NODE
    focus: str | None = None  # the member that is being looked at
    key: str = ""  # of a pattern, its data's version and its number; of a finding, its id

    @property
    def node(self) -> str | None:
        return self.focus if self.focus in self.nodes else next(iter(self.nodes), None)

    def __str__(self) -> str:
        if len(ids := self.nodes + self.rows) == 1 and not self.key:
            return ids[0] if self.nodes else f"row {ids[0]}"
        parts = [counted(len(each), noun) for each, noun in [(self.rows, ROW), (self.nodes, NODE)] if each]
        members = " and ".join(parts)
        if self.key:
            return f"the {self.what}'s {members}" if self.rows else f"the {self.what}"
        return members


def pattern_key(snapshot: Snapshot, number: int) -> str:
    return f"{snapshot.dataset.data.version}-{number}"


def pattern_of(snapshot: Snapshot, item: Item) -> Pattern | None:
    """None unless the item is a pattern of this snapshot's data."""
    version, _, number = item.key.partition("-")
    current = item.what == PATTERN and version == str(snapshot.dataset.data.version)
    return snapshot.result.rows.pattern(int(number)) if current else None


def pattern_item(snapshot: Snapshot, pattern: Pattern) -> Item:
    """With its core, and never its mere counterparties."""
    verdict = verdict_on(snapshot, pattern.rows if len(snapshot.verdicts.rows) else [])
    core = _open_to(snapshot, pattern.positions[: len(pattern.core)], verdict)
    return Item(core, what=PATTERN, key=pattern_key(snapshot, pattern.number))


def finding_item(snapshot: Snapshot, finding: Finding) -> Item:
    """With its rows and its core: a group's members, or else those that carry a pattern or pass things on."""
    graph = snapshot.graph
    contents = finding.within(graph)
    rows = tuple(graph.row_ids[contents.rows]) if len(contents.rows) else ()
    if finding.origin == GROUP or not rows:
        core = contents.positions
    else:
        carriers = [each.positions[: len(each.core)] for each in patterns_holding(snapshot, contents.rows)]
        subject = contents.positions[: int(finding.origin == NODE)]
        carries = np.isin(contents.positions, np.concatenate([subject, *carriers]))
        core = contents.positions[carries | (np.array(contents.roles, str) == INTERMEDIARY)]
    verdict = verdict_on(snapshot, list(rows), graph.ids[core].tolist())
    return Item(_open_to(snapshot, core, verdict), rows, FINDING, key=finding.id)


def renewed(snapshot: Snapshot, item: Item) -> Item | None:
    """The item as it stands in this snapshot; None if it is gone, or new data has taken part of it away."""
    if item.what == PATTERN:
        return pattern_item(snapshot, pattern) if (pattern := pattern_of(snapshot, item)) else None
    if item.what == FINDING:
        return finding_item(snapshot, finding) if (finding := findings_of(snapshot).get(item.key)) else None
    graph = snapshot.graph
    whole = all(node in graph.ids for node in item.nodes) and all(row in graph.row_ids for row in item.rows)
    return item if whole else None


def with_rows(snapshot: Snapshot, item: Item) -> Item:
    """A pattern with the ids of its rows; anything else as it is."""
    return replace(item, rows=tuple(pattern.rows)) if (pattern := pattern_of(snapshot, item)) else item


def verdict_on(snapshot: Snapshot, rows: list[str], nodes: list[str] | None = None) -> str:
    """The verdict that all of these `rows` have or, if there are none, all of the `nodes`; otherwise ""."""
    table = snapshot.verdicts.rows if rows else snapshot.verdicts.nodes
    verdicts = table["verdict"].reindex(rows or nodes or [], fill_value="").unique()
    return verdicts[0] if len(verdicts) == 1 else ""


def pattern_numbers(snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
    """For each of the `rows`, the `Pattern.number` of its scheme; -1 if there is none worth listing."""
    from arc_core.detectors.row_result import WEAKEST_PATTERN

    events = snapshot.result.rows.events
    schemes, wanted = events.schemes, events.timeline.events[rows]
    if not len(schemes.events):
        return np.full(len(rows), -1)
    places = np.searchsorted(schemes.events, wanted).clip(max=len(schemes.events) - 1)
    numbers = schemes.numbers[places]
    return np.where(
        (schemes.events[places] == wanted) & (schemes.strengths[numbers] >= WEAKEST_PATTERN), numbers, -1
    )


def patterns_holding(snapshot: Snapshot, rows: np.ndarray) -> list[Pattern]:
    numbers = pd.unique(pattern_numbers(snapshot, rows))
    return [snapshot.result.rows.pattern(number) for number in numbers[numbers >= 0].tolist()]


def _open_to(snapshot: Snapshot, core: np.ndarray, verdict: str) -> tuple[str, ...]:
    """Those of the `core` that a unit's verdict may change: not those that were judged otherwise."""
    graph = snapshot.graph
    own = snapshot.verdicts.of(graph.ids[core[~is_identifier(graph, core)]])
    return tuple(own.index[own.isin([verdict, Verdict.NONE])])
