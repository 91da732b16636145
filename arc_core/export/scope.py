"""The part of a case that is handed over alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from arc_core.cases import Snapshot
from arc_core.cases.finding import Finding
from arc_core.explain.phrases import counted

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern


@dataclass(frozen=True)
class Scope:
    """With `rows` it is one scheme, and its report tells what happened in them."""

    title: str  # as on screen, such as "Group 3"
    nodes: tuple[str, ...]  # flagged or not, in the order in which they are listed
    rows: tuple[str, ...] | None = None  # row ids; by default, every row that names one of the nodes
    roles: tuple[str, ...] = ()  # of the nodes; by default, what the rows say
    narrative: str = ""  # the analyst's; by default one is drafted
    remarks: tuple[tuple[str, str], ...] = ()  # further lines of the record
    outdated: bool = False  # members, rows or verdicts have changed since the narrative was written

    @classmethod
    def confirmed(cls, snapshot: Snapshot) -> Scope:
        """The nodes that are marked anomalous."""
        nodes = snapshot.flagged["node"]
        return cls("Marked anomalous", tuple(nodes[nodes.isin(snapshot.verdicts.anomalous)]))

    @classmethod
    def group(cls, snapshot: Snapshot, number: int) -> Scope:
        """The group that has this `number` on screen, counted from 1."""
        return cls(f"Group {number}", tuple(snapshot.graph.ids[snapshot.groups[number - 1]]))

    @classmethod
    def pattern(cls, pattern: Pattern) -> Scope:
        """All that take part in a `pattern`, and its rows."""
        title = f"{pattern.kind.capitalize()} with {pattern.nodes[0]}"
        return cls(title, tuple(pattern.nodes), tuple(pattern.rows))

    @classmethod
    def finding(cls, snapshot: Snapshot, finding: Finding) -> Scope:
        """As much of a `finding` as this `snapshot` holds. The record says what it lacks."""
        graph = snapshot.graph
        held = finding.within(graph)
        remarks = [("Finding opened", f"{finding.created:%Y-%m-%d %H:%M} UTC, by {finding.author}")]
        if held.absent_members or held.absent_rows:
            absent = f"{counted(held.absent_members, 'member')} and {counted(held.absent_rows, 'row')}"
            remarks.append(("Not in the present data", f"{absent} of this finding. They are in no figure."))
        rows = tuple(graph.row_ids[held.rows]) if len(held.rows) else ()
        told = finding.narrative, tuple(remarks), finding.outdated(graph, snapshot.verdicts)
        return cls(finding.name, tuple(held.nodes), rows, tuple(held.roles), *told)
