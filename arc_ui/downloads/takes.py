"""The choices under Take. Each has a key that keeps its meaning while the flags change."""

import hashlib
from typing import NamedTuple

from arc_core.cases import Snapshot
from arc_core.cases.finding import Finding
from arc_core.cases.findings import findings_of
from arc_core.explain.patterns import Pattern
from arc_core.explain.phrases import counted
from arc_core.export import Scope
from arc_ui.memory import remembered

ALL, CONFIRMED = "all", "confirmed"
GROUP_OF = "group of "  # and a member, since the numbers change with the flags
PATTERN, FINDING = "pattern ", "finding "
GROUPS_OFFERED, PATTERNS_OFFERED = 500, 50


class Take(NamedTuple):
    label: str
    contents: str = ""  # a digest by which a click says what it meant
    heading: str = ""  # under which it is listed


@remembered
def takes(snapshot: Snapshot, chosen: str) -> dict[str, Take]:
    """By key. A `chosen` group keeps its key for as long as that member is in any group."""
    confirmed = Scope.confirmed(snapshot).nodes
    found = {
        ALL: Take(f"All flags ({len(snapshot.flagged):,})"),
        CONFIRMED: Take(f"Marked anomalous ({len(confirmed):,})", _digest(sorted(confirmed))),
    }
    for finding in findings_of(snapshot).values():
        found[FINDING + finding.id] = finding_take(finding)
    for place, pattern in enumerate(snapshot.result.patterns):
        if place < PATTERNS_OFFERED or (chosen.startswith(PATTERN) and chosen == pattern_key(pattern)):
            rows = counted(len(pattern.row_numbers), "row")
            label = f"{place + 1}. {pattern.kind.capitalize()} ({rows}), with {pattern.nodes[0]}"
            found[pattern_key(pattern)] = Take(label, heading="Patterns")
    members = {
        number: snapshot.graph.ids[group[0]]
        for number, group in enumerate(snapshot.groups[:GROUPS_OFFERED], 1)
    }
    if number := _group_number(snapshot, chosen):
        members[number] = chosen.removeprefix(GROUP_OF)
    for number, node in members.items():
        scope = Scope.group(snapshot, number)
        label = f"{scope.title} ({len(scope.nodes):,}), with {node}"
        found[GROUP_OF + node] = Take(label, _digest(number, sorted(scope.nodes)), "Groups")
    found.setdefault(chosen, Take(f"{_vanished(chosen)} (none now)"))
    return found


def scope_of(snapshot: Snapshot, key: str) -> Scope | None:
    """What is taken under this key: None for all, and a scope without nodes for what has gone."""
    if key in (ALL, CONFIRMED):
        return None if key == ALL else Scope.confirmed(snapshot)
    if number := _group_number(snapshot, key):
        return Scope.group(snapshot, number)
    if finding := findings_of(snapshot).get(key.removeprefix(FINDING)):
        return Scope.finding(snapshot, finding)
    patterns = snapshot.result.patterns if key.startswith(PATTERN) else []
    pattern = next((pattern for pattern in patterns if pattern_key(pattern) == key), None)
    return Scope.pattern(pattern) if pattern else Scope(_vanished(key), ())


def finding_take(finding: Finding) -> Take:
    return Take(
        f"{finding.name} ({counted(len(finding.rows), 'row')})",
        _digest(finding.members, finding.rows),
        "Findings",
    )


def pattern_key(pattern: Pattern) -> str:
    """By its rows, since its number holds for one version of the data only."""
    return PATTERN + _digest(pattern.row_numbers.tobytes(), pattern.positions.tobytes())


def _group_number(snapshot: Snapshot, key: str) -> int:
    member, ids = key.removeprefix(GROUP_OF), snapshot.graph.ids
    return int(snapshot.group_numbers[ids.get_loc(member)]) if member != key and member in ids else 0


def _vanished(key: str) -> str:
    return f"The {key}" if key.startswith(GROUP_OF) else f"The chosen {key.partition(' ')[0]}"


def _digest(*meant: object) -> str:
    return hashlib.sha256(repr(meant).encode()).hexdigest()[:16]
