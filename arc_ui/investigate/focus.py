"""What the Investigate page is open on, and how that is written in its address."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from arc_core.cases import Snapshot
from arc_core.cases.findings import findings_of
from arc_core.cases.storage import OutdatedError

NODE, ROW, PATTERN, GROUP, FINDING = "node", "row", "pattern", "group", "finding"
_NUMBERED = re.compile(rf"({NODE}|{ROW}|{PATTERN}|{GROUP})-(\d{{1,12}})-(\d{{1,9}})")
_STALE = "The case's data has changed since that {} was opened. Find it again."


@dataclass(frozen=True)
class Focus:
    what: str
    number: int = (
        0  # a node's position, a row's number, a pattern's, or the position of a group's first member
    )
    version: int = 0  # of the data that the number holds for
    ids: tuple[str, ...] = ()  # of the node, the group's members or the finding

    @classmethod
    def node(cls, snapshot: Snapshot, node: str) -> Focus:
        return replace(cls.group(snapshot, [node]), what=NODE)

    @classmethod
    def group(cls, snapshot: Snapshot, nodes: Iterable[str]) -> Focus:
        positions = snapshot.graph.positions(nodes)
        return cls(GROUP, int(positions[0]), _version(snapshot), tuple(snapshot.graph.ids[positions]))

    @classmethod
    def row(cls, snapshot: Snapshot, row: str | int) -> Focus:
        """`row` is its id, or its number in the file."""
        number = snapshot.graph.row_positions([row])[0] if isinstance(row, str) else row
        return cls(ROW, int(number), _version(snapshot))

    @classmethod
    def pattern(cls, snapshot: Snapshot, number: int) -> Focus:
        return cls(PATTERN, int(number), _version(snapshot))

    @classmethod
    def finding(cls, finding: str) -> Focus:
        return cls(FINDING, ids=(finding,))

    @property
    def address(self) -> str:
        """It holds numbers and never an id, since browsers keep and synchronise addresses."""
        if self.what == FINDING:
            return f"{FINDING}-{self.ids[0]}"
        return f"{self.what}-{self.number}-{self.version}"

    @classmethod
    def at(cls, snapshot: Snapshot, address: str) -> Focus:
        """The focus with this `address`; an `OutdatedError` if there is none."""
        if address.startswith(f"{FINDING}-"):
            return cls.finding(address.removeprefix(f"{FINDING}-")).on(snapshot)
        if not (match := _NUMBERED.fullmatch(address)):
            raise OutdatedError("This link names nothing in the case. Use Find.")
        what, number, graph = match[1], int(match[2]), snapshot.graph
        sizes = {ROW: graph.num_rows, PATTERN: len(snapshot.result.rows.scored.strengths)}
        if int(match[3]) != _version(snapshot) or number >= sizes.get(what, graph.num_nodes):
            raise OutdatedError(_STALE.format(what))
        if what == GROUP and (members := snapshot.group_of(graph.ids[number])):
            return cls.group(snapshot, members)
        return (
            cls.node(snapshot, graph.ids[number])
            if what in (NODE, GROUP)
            else cls(what, number, int(match[3]))
        )

    def on(self, snapshot: Snapshot) -> Focus:
        """The same thing in this snapshot, whose data may be newer; an `OutdatedError` if it is gone."""
        if self.what == FINDING:
            if self.ids[0] not in findings_of(snapshot):
                raise OutdatedError("That finding has been deleted or merged into another.")
        elif self.version != _version(snapshot):
            if not self.ids or (snapshot.graph.find(self.ids) < 0).any():
                raise OutdatedError(_STALE.format(self.what))
            return replace(Focus.group(snapshot, self.ids), what=self.what)
        return self


def _version(snapshot: Snapshot) -> int:
    return snapshot.dataset.data.version
