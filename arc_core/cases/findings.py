"""Making and changing a case's findings. Each change is one step of the log, so it can be undone."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from arc_core.cases import storage
from arc_core.cases.case import Case
from arc_core.cases.dataset import Dataset
from arc_core.cases.finding import (
    FINDING,
    MEMBERS,
    NAME,
    NARRATIVE,
    PARTS,
    ROWS,
    Finding,
    Member,
    change_in_words,
    findings_after,
    listing,
)
from arc_core.cases.log import State, Subject
from arc_core.cases.snapshot import Snapshot
from arc_core.cases.storage import OutdatedError
from arc_core.cases.verdicts import Verdicts
from arc_core.errors import InputError
from arc_core.investigate.roles import flows, is_identifier, parties_involved, rows_among

if TYPE_CHECKING:
    from arc_core.explain.patterns import Pattern

Nodes = Iterable[str] | Mapping[str, str]  # ids as `Graph.find` takes them, each perhaps with its role
Parts = dict[str, dict[str, str]]

_NOTHING: Parts = dict.fromkeys(PARTS, State()._asdict())
_read: WeakKeyDictionary[Verdicts, dict[str, Finding]] = WeakKeyDictionary()


class Opened(Protocol):
    """A `Workspace` or a `Snapshot`."""

    @property
    def case(self) -> Case: ...
    @property
    def dataset(self) -> Dataset: ...


def findings_of(snapshot: Snapshot) -> dict[str, Finding]:
    """By id, oldest first: the findings as they stood at this snapshot."""
    return _standing(snapshot.verdicts, snapshot.dataset)


class Findings:
    """The findings of an open case, read from the disk and written to it. Ids are those of its graph."""

    def __init__(self, opened: Opened) -> None:
        self._case, self._dataset, self._graph = opened.case, opened.dataset, opened.dataset.graph

    def all(self) -> dict[str, Finding]:
        """By id, oldest first."""
        return _standing(self._case.verdicts, self._dataset)

    def __getitem__(self, finding: str) -> Finding:
        if (found := self.all().get(finding)) is None:
            raise OutdatedError("That finding has been deleted or merged into another. Undo brings it back.")
        return found

    def create(
        self, name: str = "", nodes: Nodes = (), rows: Iterable[str] = (), origin: str = ""
    ) -> Finding:
        """A new finding.

        Args:
            name: By default it is numbered after its `origin`.
            nodes: Its members, besides the parties of its rows.
            rows: Their ids.
            origin: What it is made from, such as "trace".
        """
        finding, rows = secrets.token_hex(6), list(rows)
        with self._editing():
            title = {"note": name.strip() or self._unused(origin), "detail": json.dumps({"origin": origin})}
            self._save(
                "new finding", {finding: {NAME: title} | self._lists(self._members(nodes, rows), rows)}
            )
        return self[finding]

    def from_pattern(self, pattern: Pattern, name: str = "") -> Finding:
        return self.create(name, pattern.nodes, pattern.rows, pattern.kind)

    def from_group(self, nodes: Iterable[str], name: str = "") -> Finding:
        """With the rows that tie these `nodes` together."""
        rows = rows_among(self._graph, self._graph.positions(nodes := list(nodes)))
        return self.create(name, nodes, self._graph.row_ids[rows], "group")

    def from_node(self, node: str, rows: Iterable[str] = (), name: str = "") -> Finding:
        return self.create(name, [node], rows, "node")

    def rename(self, finding: str, name: str) -> None:
        if not name.strip():
            raise InputError("A finding needs a name. Type one.")
        with self._editing():
            self._save("renaming", {self[finding].id: {NAME: {"note": name.strip()}}})

    def add(self, finding: str, nodes: Nodes = (), rows: Iterable[str] = ()) -> None:
        """Add `nodes`, and `rows` with their parties. A role that is given replaces a member's."""
        with self._editing():
            old, rows = self[finding], list(rows)
            members = self._members(nodes, rows, old)
            self._save("addition", {finding: self._lists(members, [*old.rows, *rows])})

    def remove(self, finding: str, nodes: Iterable[str] = (), rows: Iterable[str] = ()) -> None:
        """Take out `rows`, and `nodes` with the rows that they send or receive."""
        graph = self._graph
        with self._editing():
            old, positions = self[finding], graph.positions(nodes)
            held = old.within(graph).rows
            ends = [graph.sources[held], graph.targets[held]] if flows(graph) else [graph.sources[held]]
            theirs = held[np.isin(ends, positions).any(0)]
            gone = {*graph.identities(positions), *rows, *(graph.row_ids[theirs] if len(theirs) else ())}
            members = [member for member in old.members if member[:2] not in gone]
            self._save(
                "removal", {finding: self._lists(members, [row for row in old.rows if row not in gone])}
            )

    def merge(self, finding: str, other: str) -> None:
        """Move all of `other` into `finding`, which keeps its name and roles, and gains its narrative."""
        if finding == other:
            raise InputError("A finding cannot be merged with itself. Choose another.")
        with self._editing():
            one, two = self[finding], self[other]
            roles = {each[:2]: each.role for each in (*two.members, *one.members) if each.role}
            members = [Member(*each[:2], roles.get(each[:2], "")) for each in (*one.members, *two.members)]
            story = {"note": "\n\n".join(filter(None, [one.narrative, two.narrative]))}
            parts = self._lists(members, one.rows + two.rows) | {NARRATIVE: story}
            self._save("merger", {finding: parts, other: _NOTHING})

    def delete(self, finding: str) -> None:
        with self._editing():
            self._save("deletion", {self[finding].id: _NOTHING})

    def narrate(self, finding: str, text: str, was: str | None = None) -> None:
        """Save the narrative. With `was`, the one that `text` replaces, one written elsewhere is kept too."""
        with storage.exclusively(self._case.folder / "findings.lock"):
            old = self[finding]
            kept = "" if was is None or old.narrative in (was, text) else old.narrative
            text = "\n\n".join(filter(None, [kept, text]))
            facts = json.dumps(old.facts(self._graph, self._case.verdicts)) if text else ""
            self._save("narrative", {finding: {NARRATIVE: {"note": text, "detail": facts}}})

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """No other tab's change comes between reading a finding and saving it."""
        with storage.exclusively(self._case.folder / "findings.lock"):
            if self._case.data.version != self._dataset.data.version:
                raise OutdatedError("The case's data had just changed, so this was not done. Look again.")
            yield

    def _members(self, nodes: Nodes, rows: list[str], old: Finding | None = None) -> list[Member]:
        """Rows bring their parties, and what they newly share unless the caller has chosen the nodes."""
        graph, roles = self._graph, {member[:2]: member.role for member in (old.members if old else ())}
        named, held = (
            graph.identities(graph.positions(nodes)),
            old.within(graph).rows if old else np.empty(0, int),
        )
        brought = parties_involved(graph, np.r_[held, graph.row_positions(rows)])
        brought = brought[~np.isin(brought, parties_involved(graph, held))]
        for identity in named + graph.identities(
            brought[~is_identifier(graph, brought)] if named else brought
        ):
            roles.setdefault(identity, "")
        if isinstance(nodes, Mapping):
            roles.update(zip(named, map(str.strip, nodes.values()), strict=True))
        return [Member(*identity, role) for identity, role in roles.items()]

    def _lists(self, members: Iterable[Member], rows: Iterable[str]) -> Parts:
        version = self._dataset.data.version
        return {
            MEMBERS: listing(dict.fromkeys(members), version),
            ROWS: listing(dict.fromkeys(rows), version),
        }

    def _unused(self, origin: str) -> str:
        taken = {finding.name for finding in self.all().values()}
        names = (f"{origin.capitalize() or 'Finding'} {number}" for number in count(1))
        return next(name for name in names if name not in taken)

    def _save(self, action: str, findings: Mapping[str, Parts]) -> None:
        changes = {
            Subject(FINDING, part, finding): fields
            for finding, parts in findings.items()
            for part, fields in parts.items()
        }
        before = self.all()
        reason = " ".join(change_in_words(before.get(key), parts) for key, parts in findings.items())
        self._case.change(changes, action, reason=reason)


def _standing(verdicts: Verdicts, dataset: Dataset) -> dict[str, Finding]:
    if verdicts not in _read:
        _read[verdicts] = findings_after(verdicts.steps, dataset.data.moved)
    return _read[verdicts]
