"""The choices under Take."""

import hashlib
from typing import NamedTuple

from arc_core.cases import Snapshot
from arc_core.export import Scope
from arc_ui.analysis.memory import remembered

ALL, CONFIRMED = "all", "confirmed"
GROUP_OF = "group of "  # and a member, since the numbers change with the flags
GROUPS_OFFERED = 500


class Take(NamedTuple):
    label: str
    scope: Scope | None

    @property
    def contents(self) -> str:
        """A digest by which a click says which nodes it meant, and under which number."""
        meant = self.scope and (self.scope.title, sorted(self.scope.nodes))
        return hashlib.sha256(repr(meant).encode()).hexdigest()[:16]


@remembered
def takes(snapshot: Snapshot, chosen: str) -> dict[str, Take]:
    """By key. A `chosen` group keeps its key for as long as that member is in any group."""
    confirmed, ids = Scope.confirmed(snapshot), snapshot.graph.ids
    found = {
        ALL: Take(f"All flags ({len(snapshot.flagged):,})", None),
        CONFIRMED: Take(f"Marked anomalous ({len(confirmed.nodes):,})", confirmed),
    }
    (member,) = ids.get_indexer([chosen.removeprefix(GROUP_OF)]) if chosen not in found else [-1]
    for number, group in enumerate(snapshot.groups, 1):
        if member in group or number <= GROUPS_OFFERED:
            node = ids[member if member in group else group[0]]
            label = f"Group {number} ({len(group):,}), with {node}"
            found[GROUP_OF + node] = Take(label, Scope.group(snapshot, number))
    if chosen not in found:
        node = chosen.removeprefix(GROUP_OF)
        found[chosen] = Take(f"The group of {node} (none now)", Scope(f"The group of {node}", ()))
    return found
