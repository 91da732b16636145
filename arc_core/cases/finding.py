"""A finding: the members and rows that an analyst has put together under a name, and how the log keeps it."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from arc_core.cases.identities import locate
from arc_core.cases.log import NODE, ROW, Moved, State, Step, Subject
from arc_core.cases.storage import parsing, texts
from arc_core.cases.verdicts import Verdicts
from arc_core.graph import NOBODY, Graph
from arc_core.investigate.roles import roles_in

FINDING = "finding"
# Each part is a subject of its own, so that a step holds only what it changed.
NAME, MEMBERS, ROWS, NARRATIVE = PARTS = "name", "members", "rows", "narrative"
NAMED = 50  # ids in a step's reason


class Member(NamedTuple):
    kind: str  # "" where there is only one
    id: str  # bare
    role: str = ""  # as the analyst gave it; "" leaves it to the finding's rows


class Contents(NamedTuple):
    """A finding in one graph. What that graph lacks stays in the finding, and is counted here."""

    positions: np.ndarray  # of the members
    nodes: list[str]  # their ids, as shown
    roles: list[str]  # the analyst's, or else what the rows say: source, intermediary, destination…
    rows: np.ndarray  # their numbers in the file, ascending
    absent_members: int
    absent_rows: int


@dataclass(frozen=True)
class Finding:
    """It changes only when the analyst changes it: never with the cut, the marks or later data."""

    id: str  # random, so it can stand in an address
    name: str
    origin: str  # what it was made from: a kind of pattern, "group", "node", "trace" or ""
    members: tuple[Member, ...]
    rows: tuple[str, ...]  # ids
    narrative: str  # the analyst's own; "" until one is written
    written_on: str  # what `facts` gave when the narrative was saved
    author: str  # who made it
    created: datetime
    step: int  # the last one in the log that changed it

    def within(self, graph: Graph) -> Contents:
        """Its members and rows in this `graph`."""
        found = locate(graph, [Subject(NODE, kind, name) for kind, name, _ in self.members])
        rows = graph.row_ids.get_indexer(list(self.rows)) if self.rows else np.empty(0, np.intp)
        positions, present = found[found != NOBODY].astype(np.intp), np.sort(rows[rows >= 0])
        given = [member.role for member, at in zip(self.members, found, strict=True) if at != NOBODY]
        roles = [own or part for own, part in zip(given, roles_in(graph, present, positions), strict=True)]
        absent = len(found) - len(positions), len(rows) - len(present)
        return Contents(positions, graph.ids[positions].tolist(), roles, present, *absent)

    def facts(self, graph: Graph, verdicts: Verdicts) -> str:
        """A digest of what a narrative tells of: the members, their verdicts, and the rows."""
        found = locate(graph, [Subject(NODE, kind, name) for kind, name, _ in self.members])
        given = verdicts.of(graph.ids[found[found != NOBODY]])
        told = [
            sorted(member.id for member in self.members),
            sorted(given[given != ""].items()),
            sorted(self.rows),
        ]
        return hashlib.sha256(json.dumps(told).encode()).hexdigest()[:16]

    def outdated(self, graph: Graph, verdicts: Verdicts) -> bool:
        """Whether members, rows or `verdicts` have changed since the analyst wrote the narrative."""
        return bool(self.narrative) and self.written_on != self.facts(graph, verdicts)


def listing(items: Iterable[object], version: int) -> dict[str, str]:
    """The state of MEMBERS or ROWS, as the data of this `version` names them."""
    return {"detail": json.dumps({"version": version, "items": list(items)})}


def change_in_words(before: Finding | None, parts: Mapping[str, Mapping[str, str]]) -> str:
    """For the audit log: what these new states of its parts do to a finding."""
    was = before.name if before else ""
    if not (name := parts.get(NAME, {}).get("note", was)):
        return f"{was} is gone."
    told = [f"was {was}"] if was and was != name else []
    for part in (part for part in (MEMBERS, ROWS) if part in parts):
        new = {subject.id: role for subject, role in _listed(part, parts[part]["detail"])[1]}
        old: dict[str, str] = {}
        if before:
            old = (
                dict.fromkeys(before.rows, "")
                if part == ROWS
                else {each.id: each.role for each in before.members}
            )
        changes = {
            f"{part} added": [each for each in new if each not in old],
            f"{part} removed": [each for each in old if each not in new],
            "roles": [f"{each} = {role}" for each, role in new.items() if role != old.get(each, "")],
        }
        told += [
            f"{what} {', '.join(ids[:NAMED])}" + f" and {len(ids) - NAMED:,} more" * (len(ids) > NAMED)
            for what, ids in changes.items()
            if ids
        ]
    return f"{name}: {'; '.join(told)}." if told else f"{name}."


def findings_after(steps: Iterable[Step], moved: Moved) -> dict[str, Finding]:
    """By id, oldest first: the findings that stand after these steps of a log."""
    states: dict[str, dict[str, State]] = {}
    first: dict[str, Step] = {}
    last: dict[str, int] = {}
    for step in steps:
        for (about, part, key), state in step.entries.items():
            if about == FINDING:
                states.setdefault(key, dict.fromkeys(PARTS, State()))[part] = state
                first.setdefault(key, step)
                last[key] = step.number
    with parsing("findings"):
        return {
            key: Finding(key, *_contents(parts, moved), first[key].author, first[key].time, last[key])
            for key, parts in states.items()
            if parts[NAME].note
        }


def subjects_in_findings(database: sqlite3.Connection) -> list[tuple[int, Subject]]:
    """As `log.saved_subjects`, for the members and rows of findings."""
    saved = database.execute("SELECT kind, detail FROM entries WHERE about = ? AND detail != ''", [FINDING])
    with parsing("findings"):
        lists = [_listed(part, detail) for part, detail in saved if part in (MEMBERS, ROWS)]
    return list({(version, subject) for version, items in lists for subject, _ in items})


def _contents(
    parts: Mapping[str, State], moved: Moved
) -> tuple[str, str, tuple[Member, ...], tuple[str, ...], str, str]:
    def now(part: str) -> dict[Subject, str]:
        version, items = _listed(part, parts[part].detail)
        return {moved.get((version, subject), subject): role for subject, role in items}

    (origin,) = texts(json.loads(parts[NAME].detail)["origin"])
    members = tuple(Member(node.kind, node.id, role) for node, role in now(MEMBERS).items())
    rows, story = tuple(row.id for row in now(ROWS)), parts[NARRATIVE]
    return parts[NAME].note, origin, members, rows, story.note, story.detail and json.loads(story.detail)


def _listed(part: str, detail: str) -> tuple[int, list[tuple[Subject, str]]]:
    saved = json.loads(detail)
    if part == ROWS:
        return int(saved["version"]), [(Subject(ROW, "", row), "") for row in texts(*saved["items"])]
    members = (texts(*member) for member in saved["items"])
    return int(saved["version"]), [(Subject(NODE, kind, name), role) for kind, name, role in members]
