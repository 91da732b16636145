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
    members = {number: ids[group[0]] for number, group in enumerate(snapshot.groups[:GROUPS_OFFERED], 1)}
    member = chosen.removeprefix(GROUP_OF)
    if chosen not in found and member in ids and (number := snapshot.group_numbers[ids.get_loc(member)]):
        members[int(number)] = member
    for number, node in members.items():
        scope = Scope.group(snapshot, number)
        found[GROUP_OF + node] = Take(f"{scope.title} ({len(scope.nodes):,}), with {node}", scope)
    found.setdefault(chosen, Take(f"The group of {member} (none now)", Scope(f"The group of {member}", ())))
    return found
