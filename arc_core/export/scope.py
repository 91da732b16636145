"""The part of a case that is handed over alone."""

from __future__ import annotations

from dataclasses import dataclass

from arc_core.cases import Snapshot


@dataclass(frozen=True)
class Scope:
    title: str  # as on screen, such as "Group 3"
    nodes: tuple[str, ...]  # flagged or not, in the order in which they are listed
    rows: tuple[str, ...] | None = None  # row ids; by default, every row that names one of the nodes

    @classmethod
    def confirmed(cls, snapshot: Snapshot) -> Scope:
        """The nodes that are marked anomalous."""
        nodes = snapshot.flagged["node"]
        return cls("Marked anomalous", tuple(nodes[nodes.isin(snapshot.verdicts.anomalous)]))

    @classmethod
    def group(cls, snapshot: Snapshot, number: int) -> Scope:
        """The group that has this `number` on screen, counted from 1."""
        return cls(f"Group {number}", tuple(snapshot.graph.ids[snapshot.groups[number - 1]]))
