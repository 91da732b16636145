"""A case's log: who did what, when, why, and on which data. It only grows; undo and redo are steps too."""

from __future__ import annotations

import getpass
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from arc_core.cases.storage import parsing, texts

NODE, ROW = "node", "row"
AS_SHOWN = "?"  # in place of a kind, in a case whose files have not been read since format 1
VERDICT, NOTE, UNDO, REDO = "verdict", "note", "undo", "redo"

_STEPS = """SELECT step, time, author, action, reason, version, period, reviewed, reverts
    FROM steps LEFT JOIN versions USING (version) WHERE step > ? ORDER BY step"""
_ENTRIES = """SELECT step, version, about, kind, id, verdict, note, detail
    FROM entries JOIN steps USING (step) WHERE step > ? ORDER BY step, entries.rowid"""


class Verdict(StrEnum):
    NORMAL = "normal"
    ANOMALOUS = "anomalous"
    DISMISSED = "dismissed"  # off the list, without teaching the detector anything
    VICTIM = "victim"  # involved, but neither a suspect nor a normal example
    NONE = ""


class Subject(NamedTuple):
    """What an entry is about: a node by its identity, a row, or anything else that a case keeps by id."""

    about: str
    kind: str  # of a node, where there are several
    id: str


# What the present data calls the subjects that were saved, on some version, under another identity.
Moved = Mapping[tuple[int, Subject], Subject]


class State(NamedTuple):
    verdict: str = ""
    note: str = ""
    detail: str = ""  # JSON, for a subject that is more than its id, such as a named finding


class Step(NamedTuple):
    number: int
    time: datetime
    author: str
    action: str  # VERDICT, NOTE, UNDO, REDO, or what was done to the data
    reason: str
    version: int  # of the data that it was given on
    period: int  # of that data
    reviewed: bool  # given in the review queue
    reverts: int | None  # the step that an undo takes back, or that a redo repeats
    entries: Mapping[Subject, State]  # what it leaves; none for a change of the data


class Standing(NamedTuple):
    state: State
    changed: Step
    judged: Step  # a later note leaves a verdict with the data that it was given on


class Change(NamedTuple):
    """A step that can be taken back or repeated, with what stood on the other side of it."""

    step: Step
    replaced: Mapping[Subject, Standing | None]


@dataclass(frozen=True, eq=False)
class Log:
    """The steps, and what follows from them. A longer log is made from a shorter one and the new steps."""

    moved: Moved = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    standing: Mapping[Subject, Standing] = field(default_factory=dict)
    done: tuple[Change, ...] = ()  # the last is the next to be undone
    undone: tuple[Change, ...] = ()

    def state(self, subject: Subject) -> State:
        return self.standing[subject].state if subject in self.standing else State()

    def caught_up(self, database: sqlite3.Connection) -> Log:
        """With the steps that have been saved since; itself if there are none."""
        with parsing("log"):
            steps = self._read(database, self.steps[-1].number if self.steps else 0)
            return self._extended(steps) if steps else self

    def _read(self, database: sqlite3.Connection, last: int) -> list[Step]:
        entries: dict[int, dict[Subject, State]] = defaultdict(dict)
        for number, version, about, kind, name, verdict, note, detail in database.execute(_ENTRIES, [last]):
            subject = Subject(*texts(about, kind, name))
            state = State(Verdict(verdict).value, *texts(note, detail))
            entries[number][self.moved.get((version, subject), subject)] = state
        return [
            Step._make(
                (number, _utc(time), *texts(*words), version, int(period), bool(seen), old, entries[number])
            )
            for number, time, *words, version, period, seen, old in database.execute(_STEPS, [last])
        ]

    def _extended(self, steps: list[Step]) -> Log:
        standing, done, undone = dict(self.standing), list(self.done), list(self.undone)
        for step in steps:
            left: Mapping[Subject, Standing | None]
            if step.action in (UNDO, REDO):
                source, target = (done, undone) if step.action == UNDO else (undone, done)
                original, left = source.pop()
            elif step.entries:
                original, target, undone = step, done, []
                left = {each: _after(step, each, standing.get(each)) for each in step.entries}
            else:
                continue
            target.append(Change(original, {subject: standing.pop(subject, None) for subject in left}))
            standing.update((subject, now) for subject, now in left.items() if now)
        return Log(self.moved, self.steps + tuple(steps), standing, tuple(done), tuple(undone))


def saved_subjects(database: sqlite3.Connection) -> list[tuple[int, Subject]]:
    """Each subject as it was saved, after the version of the data that it was saved on."""
    rows = database.execute("SELECT DISTINCT version, about, kind, id FROM entries JOIN steps USING (step)")
    return [(version, Subject(*subject)) for version, *subject in rows]


def append(
    database: sqlite3.Connection,
    action: str,
    version: int,
    entries: Iterable[tuple[Subject, State]] = (),
    *,
    reason: str = "",
    reviewed: bool = False,
    reverts: int | None = None,
) -> int | None:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    values = time, current_author(), action, reason, version, reviewed, reverts
    step = database.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
    rows = ((step, *subject, *state) for subject, state in entries)
    database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return step


def _after(step: Step, subject: Subject, before: Standing | None) -> Standing | None:
    state = step.entries[subject]
    judged = (
        before.judged if before and step.action != VERDICT and before.state.verdict == state.verdict else step
    )
    return Standing(state, step, judged) if any(state) else None


def current_author() -> str:
    with suppress(KeyError, OSError):  # an account may have no name
        return os.environ.get("ARC_GAD_AUTHOR") or getpass.getuser()
    return ""


def _utc(time: str) -> datetime:
    return datetime.fromisoformat(time).astimezone(UTC)
