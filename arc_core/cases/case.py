"""One saved case: a private folder with an SQLite database and copies of the data files."""

from __future__ import annotations

import re
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from arc_core.cases import storage
from arc_core.cases.data import Data, read_data, write_data
from arc_core.cases.files import Source, keep, keep_only
from arc_core.cases.identities import means_the_same, subjects_named
from arc_core.cases.log import NOTE, REDO, ROW, UNDO, VERDICT, Log, Moved, State, Subject, Verdict, append
from arc_core.cases.settings import Settings, read_settings, write_settings
from arc_core.cases.storage import OutdatedError
from arc_core.cases.verdicts import Verdicts
from arc_core.errors import InputError, WorkbenchError
from arc_core.graph import Graph

CASE_ID = re.compile(r"[0-9a-f]{16}")
_DATA_CHANGED = "The case's data was changed elsewhere meanwhile, so this was not done. Check it and repeat."

Carry = Callable[[sqlite3.Connection], Moved]

_graphs: WeakValueDictionary[tuple[Path, int], Graph] = WeakValueDictionary()  # by folder and version


class Case:
    """Every method reads or writes the disk, so any number of tabs and processes can share a case."""

    def __init__(self, case_id: str) -> None:
        if not CASE_ID.fullmatch(case_id):
            raise InputError("This link names no case. Open one on the Data page.")
        self.id = case_id
        self.folder = storage.cases_folder() / case_id
        self.database = self.folder / "case.sqlite"
        self._seen: Data | None = None
        self._data: Data | None = None
        self._known: tuple[Data, Log, Verdicts] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and other.folder == self.folder

    def __hash__(self) -> int:
        return hash(self.folder)

    @staticmethod
    @contextmanager
    def new() -> Iterator[Case]:
        """A place for a case, which is cleared again if the block fails."""
        case = Case(secrets.token_hex(8))
        try:
            yield case
        except BaseException:
            shutil.rmtree(case.folder, ignore_errors=True)
            raise

    def showing(self, data: Data, graph: Graph | None) -> Case:
        """The same case, whose verdicts are given on this data even after newer data has come in."""
        case = Case(self.id)
        case._seen = data
        if graph is not None:
            _graphs[self.folder, data.version] = graph
        return case

    @property
    def changed(self) -> datetime:
        with storage.explained_failures():
            return datetime.fromtimestamp(self.folder.stat().st_mtime, UTC)

    def delete(self) -> None:
        with storage.explained_failures():
            if self.folder.exists():
                shutil.rmtree(self.folder)

    @property
    def settings(self) -> Settings:
        with storage.transaction(self.database, as_stored=True) as database:
            return read_settings(database)

    def update(self, **changes: Any) -> None:
        """Change some fields of the settings."""
        with storage.transaction(self.database, write=True) as database:
            write_settings(database, replace(read_settings(database), **changes))

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A case needs a name. Type one.")
        self.update(name=name.strip())

    @property
    def data(self) -> Data:
        with storage.transaction(self.database) as database:
            data = self._data = read_data(database, self.folder, self._data)
        return data

    @contextmanager
    def trying(
        self, files: Iterable[tuple[str, Source]], after: Data | None
    ) -> Iterator[list[tuple[str, Path]]]:
        """Copies of the files, which stay only if the block commits data that names them.

        `after` is the data that the change was decided on; if that is no longer in force, it is refused.
        """
        with storage.exclusively(self.folder / "data.lock"):
            if after and after.version != self.data.version:
                raise OutdatedError(_DATA_CHANGED)
            try:
                copies = [(part, keep(file, self.folder / "data")) for part, file in files]
                firsts: dict[tuple[str, Path], Path] = {}  # a file given twice would count all its rows twice
                for part, path in copies:
                    firsts.setdefault((part, path.parent), path)
                yield [(part, path) for (part, _), path in firsts.items()]
            finally:
                with suppress(WorkbenchError, OSError):  # what is left goes with the next change
                    keep_only([path for _, path in self.data.paths], self.folder / "data")

    def commit(
        self, data: Data, action: str, reason: str, carry: Carry | None = None, **settings: Any
    ) -> Data:
        """Within `trying`: put the data in force, log that, and change these settings, all at once.

        `carry` takes the log's subjects over to the new data. No verdict can come in between.
        Returns the data as it is saved.
        """
        with storage.transaction(self.database, write=True) as database:
            data = replace(data, moved=carry(database) if carry else {})
            write_data(database, self.folder, data)
            write_settings(database, replace(read_settings(database), **settings))
            append(database, action, data.version, reason=reason)
        return data

    @property
    def verdicts(self) -> Verdicts:
        """The same object until the log grows. It includes nodes and rows that the data no longer has."""
        with storage.transaction(self.database) as database:
            return self._read(database)[2]

    def record(
        self,
        verdicts: Mapping[str, Verdict] | None = None,
        *,
        rows: Mapping[str, Verdict] | None = None,
        note: str | None = None,
        reason: str = "",
        reviewed: bool = False,
    ) -> int | None:
        """Save verdicts as one step, and return its number; None if all of them stood already.

        Args:
            verdicts: By node id, as `Graph.find` takes it.
            rows: By row id.
            note: A note for all of them. Without it, they keep theirs.
            reason: Why, for the log.
            reviewed: They were given in the review queue, and count towards its hit rate.
        """
        verdicts, rows = verdicts or {}, rows or {}
        given = zip(self._subjects(verdicts, rows), [*verdicts.values(), *rows.values()], strict=True)
        noted = {} if note is None else {"note": note}
        changes = {subject: {"verdict": Verdict(verdict).value} | noted for subject, verdict in given}
        return self.change(changes, VERDICT, reason=reason, reviewed=reviewed)

    def annotate(self, nodes: Iterable[str], note: str, *, rows: Iterable[str] = ()) -> int | None:
        """Give these nodes and rows the note, as one step."""
        return self.change({subject: {"note": note} for subject in self._subjects(nodes, rows)}, NOTE)

    def annotate_each(self, notes: Mapping[str, str], rows: Mapping[str, str] | None = None) -> int | None:
        """Give each node, and each of the `rows`, its own note, as one step."""
        rows = rows or {}
        given = zip(self._subjects(notes, rows), [*notes.values(), *rows.values()], strict=True)
        return self.change({subject: {"note": note} for subject, note in given}, NOTE)

    def change(
        self,
        changes: Mapping[Subject, Mapping[str, str]],
        action: str,
        *,
        reason: str = "",
        reviewed: bool = False,
    ) -> int | None:
        """Set some fields of each subject's `State`, as one step that can be undone."""
        with storage.transaction(self.database, write=True) as database:
            data, log, _ = self._read(database)
            seen, entries = self._seen or data, []
            if not all(means_the_same(subject, seen, data) for subject in changes):
                raise OutdatedError(_DATA_CHANGED)
            for subject, fields in changes.items():
                before, standing = log.state(subject), log.standing.get(subject)
                # The same verdict on later data says something new.
                renewed = standing and fields.get("verdict") and standing.judged.period < seen.period
                # The note that explained an overturned verdict must not pass for the reason of the new one.
                overturned = renewed and before.verdict not in ("", fields["verdict"])
                if standing and overturned and standing.changed.period < seen.period:
                    fields = {"note": "", **fields}
                if (after := before._replace(**fields)) != before or renewed:
                    entries.append((subject, after))
            if not entries:
                return None
            return append(database, action, seen.version, entries, reason=reason, reviewed=reviewed)

    def undo(self, step: int | None = None) -> list[str]:
        """Take back the last step, and return its nodes. With `step`, refuse unless that is its number."""
        return self._revert(UNDO, step)

    def redo(self, step: int | None = None) -> list[str]:
        """Repeat the step that was last taken back, as `undo`. Any new verdict or note ends the chance."""
        return self._revert(REDO, step)

    def _revert(self, action: str, expected: int | None) -> list[str]:
        with storage.transaction(self.database, write=True) as database:
            data, log, verdicts = self._read(database)
            changes = log.done if action == UNDO else log.undone
            if expected is not None and not (changes and changes[-1].step.number == expected):
                raise OutdatedError(
                    f"The case has moved on since, so the {action} was not done. Check the log."
                )
            if not changes:
                return []
            step, replaced = changes[-1]
            entries = [(subject, then.state if then else State()) for subject, then in replaced.items()]
            append(database, action, (self._seen or data).version, entries, reverts=step.number)
        return verdicts.nodes_of(step)

    def _subjects(self, nodes: Iterable[str], rows: Iterable[str]) -> list[Subject]:
        data = self._seen or self.data

        def read() -> Graph:
            if data.version != self.data.version:
                raise OutdatedError(_DATA_CHANGED)
            return data.read()

        named = subjects_named([*map(str, nodes)], data, _graphs.get((self.folder, data.version)), read)
        return named + [Subject(ROW, "", str(row)) for row in rows]

    def _read(self, database: sqlite3.Connection) -> tuple[Data, Log, Verdicts]:
        known = self._known
        data = read_data(database, self.folder, known[0] if known else None)
        log = (known[1] if known and known[0] is data else Log(data.moved)).caught_up(database)
        if known is None or log is not known[1]:
            known = self._known = data, log, Verdicts(log, data.shown)
        return known
